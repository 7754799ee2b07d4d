# The demo, installing and packaging.

SHARE = $(DESTDIR)$(PREFIX)/share

demo:
	deploy/install-packages build demo
	$(MAKE) all
	@deploy/demo $(PROGRAM) $(BUILD)/demo

demo-stop:
	@deploy/demo $(PROGRAM) $(BUILD)/demo stop

install: $(PROGRAM)
	install -D $(PROGRAM) $(DESTDIR)$(PREFIX)/bin/trnd
	install -D -m 644 -t $(SHARE)/man/man1 deploy/trnd.1
	install -D -m 644 -t $(SHARE)/doc/trnd README.md CHANGELOG.md LICENSE
	install -D -m 644 -t $(SHARE)/doc/trnd/docs $(wildcard docs/*.*)
	install -D -m 644 -t $(SHARE)/doc/trnd/docs/examples docs/examples/*.*
	install -D -m 644 -t $(SHARE)/doc/trnd/config config/trnd.conf
	install -D -m 644 -t $(SHARE)/doc/trnd/deploy deploy/nginx.conf deploy/trnd.service

deb:
	deploy/install-packages build deb
	rm -rf $(BUILD)/deb $(BUILD)/trnd_*.deb
	$(MAKE) install DESTDIR=$(BUILD)/deb PREFIX=/usr
	deploy/debian/build $(BUILD)/deb $(VERSION) $(BUILD)

test-deploy: deb
	deploy/install-packages test deploy
	$(PYTHON) -m pytest tests/deploy
	$(MAKE) test-arm

# Compiles for 64-bit Arm, against this machine's headers for the libraries.
test-arm: $(addsuffix .arm,$(filter %.c,$(SOURCES)))
%.arm: $(LISTS)
	@aarch64-linux-gnu-gcc -std=c11 $(INCLUDES) $(WARNINGS) $(CODE) -c -o /dev/null $* \
		-idirafter /usr/include -idirafter /usr/include/$(shell $(CC) -print-multiarch)

lint: lint-shell
lint-shell:
	@shellcheck .ci/run $(shell grep -rlx '\#!/bin/sh' deploy)

.PHONY: demo demo-stop install deb test-deploy test-arm lint-shell
