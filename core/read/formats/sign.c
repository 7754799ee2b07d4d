#include "core/read/formats/sign.h"

#include <string.h>

#include "core/read/text/field.h"

#define JOINTS "/,;|&"
#define DENIALS "notact* notrep* notinh* noact* norep* noinh* nonact* nonrep*"

static bool read_words(const char *field, trnd_sign_t *sign)
{
    /* The first that fits counts: "anti-activation" is not activation. */
    static const struct {
        trnd_sign_t sign;
        const char *words;
    } meanings[] = {
        {TRND_SIGN_DUAL, "dual* both mixed ambiguous activatorrepressor repressoractivator"},
        {TRND_SIGN_REPRESSES, "*antiactivat* *inactivat* *destabili*"},
        {TRND_SIGN_ACTIVATES, "*antirepress* *derepress*"},
        {TRND_SIGN_REPRESSES, "*repress* *inhibit* *negativ* neg down* minus r"},
        {TRND_SIGN_ACTIVATES,
         "*activat* *positiv* *stimulat* induc* pos up upregulat* plus a sigma*"},
        {TRND_SIGN_UNKNOWN,
         "*unknown* na nan none null regulat* interacts* controls* binds directed pd pp"},
    };
    *sign = TRND_SIGN_UNKNOWN;
    if (trnd_field_is(field, DENIALS)) {
        return false;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++) {
        if (trnd_field_is(field, meanings[i].words)) {
            *sign = meanings[i].sign;
            return true;
        }
    }
    return false;
}

/* As "activation/repression" does. "Inhibits activation" is one effect, and
 * "inactivation/repression" the same one twice. */
static bool lists_both(const char *field)
{
    if (strpbrk(field, JOINTS " ") == NULL) {
        return false;
    }
    g_autoptr(GString) list = g_string_new(field);
    g_string_replace(list, " and ", "/", 0);
    g_string_replace(list, " or ", "/", 0);
    trnd_sign_t united = TRND_SIGN_UNKNOWN;
    for (char *rest = list->str; rest != NULL;) {
        trnd_sign_t sign;
        read_words(strsep(&rest, JOINTS), &sign);
        united |= sign;
    }
    return united == TRND_SIGN_DUAL;
}

bool trnd_sign_read(const char *field, trnd_sign_t *sign)
{
    static const char *const symbols[][5] = {
        [TRND_SIGN_UNKNOWN] = {"?", "", "+?", "-?"},
        [TRND_SIGN_ACTIVATES] = {"+", "->"},
        [TRND_SIGN_REPRESSES] = {"-", "\u2212", "\u2013", "-|"},
        [TRND_SIGN_DUAL] = {"+-", "-+", "+/-", "-/+", "\u00b1"},
    };
    for (*sign = TRND_SIGN_UNKNOWN; *sign <= TRND_SIGN_DUAL; ++*sign) {
        for (size_t i = 0; i < G_N_ELEMENTS(*symbols); i++) {
            if (g_strcmp0(field, symbols[*sign][i]) == 0) {
                return true;
            }
        }
    }
    double value;
    if (trnd_field_number(field, (trnd_notation_t){'.', true}, &value) ||
        trnd_field_number(field, (trnd_notation_t){',', true}, &value)) {
        *sign = trnd_sign_of_number(value);
        return true;
    }
    const bool known = read_words(field, sign);
    if (*sign != TRND_SIGN_UNKNOWN && lists_both(field)) {
        *sign = TRND_SIGN_DUAL;
    }
    return known;
}
