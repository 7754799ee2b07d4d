# make fuzz        fuzzes the readers for FUZZ_SECONDS, and keeps what it learns in build/fuzz/corpus
# make fuzz-short  a brief run from a fixed seed

FUZZ_SECONDS ?= 600
FUZZ_BUILD := build/fuzz
FUZZ_SOURCES := tests/fuzz/fuzz_input.c core/read/input.c core/read/recognise.c \
	$(wildcard core/read/*/*.c) core/base/number.cpp \
	$(patsubst %,core/base/%.c,arena buffer context cpu crew error matrix names report table)

# The workbook's zip directory is fuzzed, but not xlsx2csv: it is not on this PATH.
FUZZ = PATH=$(FUZZ_BUILD) ASAN_SYMBOLIZER_PATH=$$(command -v llvm-symbolizer || echo) \
	$(FUZZ_BUILD)/fuzz_input -max_len=4096 -timeout=10 -artifact_prefix=$(FUZZ_BUILD)/

$(BUILD)/fuzz_input: $(call objects,$(FUZZ_SOURCES))
	@$(CXX) $(CODE) -fsanitize=fuzzer -o $@ $^ $(LDLIBS)

fuzz-build:
	@$(MAKE) BUILD=$(FUZZ_BUILD) SANITIZE=address CC=clang CXX=clang++ \
		WARNINGS=-w CFLAGS='-O1 -g -fsanitize=fuzzer-no-link' $(FUZZ_BUILD)/fuzz_input
	@rm -rf $(FUZZ_BUILD)/seeds
	@$(PYTHON) tests/fuzz/seeds.py $(FUZZ_BUILD)/seeds

fuzz: fuzz-build
	@mkdir -p $(FUZZ_BUILD)/corpus
	$(FUZZ) -max_total_time=$(FUZZ_SECONDS) $(FUZZ_BUILD)/corpus $(FUZZ_BUILD)/seeds

fuzz-short: fuzz-build
	$(FUZZ) -seed=1 -runs=5000 -max_total_time=20 -verbosity=0 -print_funcs=0 $(FUZZ_BUILD)/seeds

.PHONY: fuzz fuzz-build fuzz-short
