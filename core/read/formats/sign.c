#include "core/read/formats/sign.h"

#include <string.h>

#include "core/read/text/field.h"

#define UP_WORDS "*activat* *positiv* *stimulat* induc* pos up upregulat* plus a"
#define DOWN_WORDS "*repress* *inhibit* *negativ* neg down* minus r"
#define DENIALS "notact* notrep* notinh* noact* norep* noinh* nonact* nonrep*"

/* As "activation/repression" does. "Inhibits activation" is one effect. */
static bool lists_both(const char *field)
{
    return (strpbrk(field, "/,;|&") != NULL || strstr(field, " and ") != NULL ||
            strstr(field, " or ") != NULL) &&
           trnd_field_is(field, UP_WORDS) && trnd_field_is(field, DOWN_WORDS);
}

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
        {TRND_SIGN_REPRESSES, DOWN_WORDS},
        {TRND_SIGN_ACTIVATES, UP_WORDS " sigma*"},
        {TRND_SIGN_UNKNOWN,
         "*unknown* na nan none null regulat* interacts* controls* binds directed pd pp"},
    };
    *sign = TRND_SIGN_UNKNOWN;
    if (trnd_field_is(field, DENIALS)) {
        return false;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++) {
        if (trnd_field_is(field, meanings[i].words)) {
            *sign = lists_both(field) ? TRND_SIGN_DUAL : meanings[i].sign;
            return true;
        }
    }
    return false;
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
    return read_words(field, sign);
}
