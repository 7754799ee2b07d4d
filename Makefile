# make            builds build/trnd, and fetches the page's libraries
# make demo       runs a simulated organism through the daemon
# make test       runs the tests; SANITIZE=address or SANITIZE=thread runs them under a sanitizer
# make lint       checks format, lint and types; `make format` mends the format
# make bench      measures speed and memory beside the peers; ONLY=name picks one part
# make install    installs under PREFIX; `make deb` makes a Debian package

VERSION := 0.1.0
PREFIX ?= /usr/local
PYTHON ?= /usr/bin/python3
BUILD ?= build$(if $(SANITIZE),/$(SANITIZE))
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif

# Flags

PACKAGES := glib-2.0 jansson libmicrohttpd sqlite3 libsodium nettle zlib icu-i18n
WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wvla -Wundef \
	$(if $(CI),-Werror)
SANITIZE_address := -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZE_thread := -fsanitize=thread

CFLAGS ?= $(if $(SANITIZE),-O1,-O3) -g
CPPFLAGS ?= $(if $(SANITIZE),,-D_FORTIFY_SOURCE=2)
LDFLAGS ?= -Wl,-z,relro,-z,now
# Deferred, because `make demo` and `make test` may first have to install the packages.
INCLUDES = -I. -I$(BUILD) -D_GNU_SOURCE -DTRND_VERSION='"$(VERSION)"' \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
# In splitting a loop, GCC 12 can zero a struct after it has set the members.
GCC_ONLY := $(shell $(CC) --version | grep -q clang || echo -fno-tree-loop-distribution)
# Without contraction into fused multiply-adds, vector code and its portable twin agree.
CODE = -pthread -fopenmp-simd -ffp-contract=off -fno-math-errno -fstack-protector-strong \
	$(GCC_ONLY) $(SANITIZE_$(SANITIZE))
# Not GSL's own flags: they bring in its slow BLAS, which would then take our calls too.
# LAPACKE's thin wrappers are linked in, since its shared form loads a second LAPACK as well.
LDLIBS = -lgsl -l:liblapacke.a -lopenblas -lcsv $(shell pkg-config --libs $(PACKAGES)) -lstdc++ -lm

# The program

objects = $(patsubst %,$(BUILD)/%.o,$(basename $(1)))
SOURCES := $(sort $(shell find core server -name '*.c' -o -name '*.cpp'))
MAIN := server/cli/main.c
LIBRARY := $(BUILD)/libtrnd.a
PROGRAM := $(BUILD)/trnd

all: $(PROGRAM) vendor

$(PROGRAM): $(call objects,$(MAIN)) $(LIBRARY)
	@echo "LD $@"
	@$(CC) $(CODE) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(LIBRARY): $(call objects,$(filter-out $(MAIN),$(SOURCES)))
	@rm -f $@
	@$(AR) rcsT $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) -std=c11 $(INCLUDES) $(CPPFLAGS) $(WARNINGS) $(CODE) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/%.o: %.cpp
	@mkdir -p $(@D)
	@echo "CXX $<"
	@$(CXX) -std=c++17 $(INCLUDES) $(CPPFLAGS) $(WARNINGS) $(CODE) $(CFLAGS) -MMD -MP -c -o $@ $<

# A job kind or a command is one file in its folder; these lists name them for C.
LISTS := $(BUILD)/kinds.inc $(BUILD)/commands.inc
$(BUILD)/kinds.inc: server/jobs/kinds
$(BUILD)/commands.inc: server/cli/commands
$(LISTS):
	@mkdir -p $(@D)
	@ls $^ | sed -n 's/^\(.*\)\.c$$/ENTRY(\1)/p' > $@
$(call objects,server/jobs/kind.c $(MAIN)): $(LISTS)

clean:
	rm -rf build

-include $(sort $(wildcard */rules.mk */*/rules.mk))
-include $(shell find $(BUILD)/core $(BUILD)/server $(BUILD)/tests -name '*.d' 2>/dev/null)

.PHONY: all clean
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
