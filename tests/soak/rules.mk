# make soak       kills and loads the daemon for a few minutes; soak-short does so for seconds

soak soak-short: $(PROGRAM)
	PYTHONPATH=tests $(PYTHON) tests/soak/main.py $@

lint: lint-soak
lint-soak:
	MYPYPATH=tests $(PYTHON) -m mypy --cache-dir $(BUILD)/mypy-soak tests/soak

.PHONY: soak soak-short lint-soak
