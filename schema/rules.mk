# The program carries the migrations and the API's description within it, each as a C string.

EMBEDDED := $(BUILD)/migrations.inc $(BUILD)/openapi.inc
$(BUILD)/migrations.inc: $(sort $(wildcard schema/*.sql))
$(BUILD)/openapi.inc: schema/openapi.json
$(EMBEDDED):
	@mkdir -p $(@D)
	@for file in $^; do \
		echo '(const char *)(const unsigned char[]){'; \
		od -An -v -tu1 $$file | sed 's/[0-9][0-9]*/&,/g'; \
		echo '0},'; \
	done > $@

$(call objects,server/store/schema.c server/http/openapi.c): $(EMBEDDED)
server/store/schema.c.tidy server/http/openapi.c.tidy: $(EMBEDDED)
