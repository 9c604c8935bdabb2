# make test-deck and lint-deck: the HTML deck in Chromium, and its script under tsc and Biome.

.PHONY: test-deck lint-deck

IN_BROWSER := $(BUILD)/tests/deck/in_browser
BIOME := $(BUILD)/biome/bin/biome

$(IN_BROWSER): %: %.o $(BUILD)/tests/deck/browser.o $(BUILD)/tests/support.a $(BUILD)/libgmpscope.a
	$(call step,LINK,$@) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TEST_LIBS) $(LIBS)

test-deck: $(BUILD)/gmpscope $(IN_BROWSER)
	@GMPSCOPE=$(call quoted,$(abspath $<)) sh tests/run $(IN_BROWSER)

$(BIOME):
	micromamba create --quiet --yes --prefix $(call quoted,$(abspath $(BUILD)/biome)) --channel conda-forge --no-deps biome=2.4.8

lint-deck: | $(BIOME) packages
	@tsc --project app/picture/deck/jsconfig.json
	@$(BIOME) lint --error-on-warnings app/picture/deck/player.js app/picture/deck/style.css
