# The page. Its libraries are pinned in package-lock.json; `make vendor` copies them to
# static/vendor, which is not committed.

NPM_BIN := node_modules/.bin
NPM_INSTALLED := node_modules/.package-lock.json
VENDOR_LICENCES := static/vendor/licences.txt
VENDOR_FILES := \
	d3/dist/d3.min.js \
	@observablehq/plot/dist/plot.umd.min.js \
	swagger-ui-dist/swagger-ui-bundle.js \
	swagger-ui-dist/swagger-ui.css \
	@fontsource-variable/ibm-plex-sans/files/ibm-plex-sans-latin-wght-normal.woff2 \
	@fontsource/ibm-plex-serif/files/ibm-plex-serif-latin-400-normal.woff2
VENDOR_NOTICES := \
	d3/LICENSE \
	@observablehq/plot/LICENSE \
	swagger-ui-dist/LICENSE \
	swagger-ui-dist/NOTICE \
	swagger-ui-dist/swagger-ui-bundle.js.LICENSE.txt \
	@fontsource-variable/ibm-plex-sans/LICENSE \
	@fontsource/ibm-plex-serif/LICENSE

$(NPM_INSTALLED): package-lock.json
	npm ci --ignore-scripts

vendor: $(VENDOR_LICENCES)
$(VENDOR_LICENCES): $(NPM_INSTALLED) static/rules.mk
	@rm -rf $(@D) && mkdir $(@D)
	@cp $(addprefix node_modules/,$(VENDOR_FILES)) $(@D)
	@cd node_modules && tail -n +1 $(VENDOR_NOTICES) > ../$@

install: install-page
install-page: vendor
	find static -type f ! -name rules.mk \
		-exec install -D -m 644 {} $(DESTDIR)$(PREFIX)/share/trnd/{} \;

PAGE_SOURCES := static/*.html static/css static/js tests/browser eslint.config.js

# When FILES is given, it says whether the page is among them.
ifneq ($(if $(filter command,$(origin FILES)),$(filter static% tests/browser%,$(FILES)),all),)
format: format-page
lint: lint-page
endif

format-page: $(NPM_INSTALLED)
	@$(NPM_BIN)/prettier --log-level warn --write $(PAGE_SOURCES)

lint-page: $(NPM_INSTALLED)
	@$(NPM_BIN)/prettier --log-level warn --check $(PAGE_SOURCES)
	@$(NPM_BIN)/eslint static/js tests/browser
	@$(NPM_BIN)/tsc -p jsconfig.json

# One file at a time, since each starts a browser.
test-browser: $(PROGRAM) vendor
	@for file in $(or $(TESTS),tests/browser/*.test.js); do node $$file || exit; done

.PHONY: vendor install-page format-page lint-page
