# Tests, lint and benchmarks. Tests of real data read it from TRND_DATA, and skip without it.

export TRND := $(abspath $(PROGRAM))
export TRND_DATA ?= $(abspath ../shared/data)
export PYTHONDONTWRITEBYTECODE := 1
# GLib's own allocator would hide its blocks from the sanitizers.
export G_SLICE := always-malloc
# An idle thread may outlive main by a moment, and TSan would then wait a second in each process.
export TSAN_OPTIONS := atexit_sleep_ms=0

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
UNIT_SUPPORT := $(call objects,$(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c)))

$(UNIT_TESTS): %: %.o $(UNIT_SUPPORT) $(LIBRARY)
	@$(CC) $(CODE) $(LDFLAGS) -o $@ $^ $(LDLIBS) $(shell pkg-config --libs check)

test:
	deploy/install-packages build test
	$(MAKE) test-unit
	$(MAKE) test-program
	$(if $(SANITIZE),,$(MAKE) test-browser)

test-unit: $(UNIT_TESTS:=.run)
%.run: %
	@$<

test-program: $(PROGRAM)
	$(PYTHON) -m pytest -n $(shell nproc) $(TESTS)

# The tests that run threads against each other, for SANITIZE=thread.
test-threads:
	$(MAKE) test-unit
	$(MAKE) test-program TESTS='-k "api or thread"'

# FILES narrows these to some files.
FILES ?= $(shell find core server tests docs deploy -type f)
C_FILES = $(filter %.c %.h %.cpp,$(FILES))
PYTHON_FILES = $(filter %.py,$(FILES))

format:
	$(if $(C_FILES),@clang-format -i $(C_FILES))
	$(if $(PYTHON_FILES),@$(PYTHON) -m black -q -l 100 $(PYTHON_FILES))

lint: lint-c lint-python
lint-c: $(addsuffix .tidy,$(filter %.c %.cpp,$(FILES)))
	$(if $(C_FILES),@clang-format --dry-run -Werror $(C_FILES))
%.tidy: $(LISTS)
	@clang-tidy --quiet $* -- $(if $(filter %.c,$*),-std=c11,-std=c++17) $(INCLUDES) \
		-fno-caret-diagnostics
lint-python:
	$(if $(PYTHON_FILES),@$(PYTHON) -m black -q -l 100 --check --diff $(PYTHON_FILES))
	$(if $(PYTHON_FILES),@$(PYTHON) -m flake8 $(PYTHON_FILES))
	$(PYTHON) -m mypy --explicit-package-bases tests/bench docs/examples

bench:
	deploy/install-packages build test bench
	$(MAKE) bench-run
bench-run: $(PROGRAM)
	$(PYTHON) tests/bench/main.py $(ONLY)

.PHONY: test test-threads test-unit test-program test-browser format lint lint-c lint-python bench bench-run
