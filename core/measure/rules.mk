# The benchmark times APMI's plain twin, which is the one that the unit tests use.
export PLAIN_APMI := $(abspath $(BUILD)/tests/bench/peers/plain_apmi)

$(PLAIN_APMI): $(call objects,tests/bench/peers/plain_apmi.c tests/unit/plain_apmi.c) $(LIBRARY)
	@$(CC) $(CODE) $(LDFLAGS) -o $@ $^ $(LDLIBS)

bench-run: $(PLAIN_APMI)
