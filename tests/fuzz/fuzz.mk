# make fuzz [SECONDS=60] [ONLY='scenario theme']: see docs/testing.md

FUZZ := $(BUILD)/tests/fuzz
FUZZ_TARGETS := $(patsubst %,$(FUZZ)/%.o,exercise go keyboard language recording script target) \
    $(BUILD)/tests/abuse/gesture.o $(BUILD)/tests/soak/generate.o
FUZZ_CFLAGS := -O1 -gline-tables-only -fno-omit-frame-pointer $(SANITIZE_asan) -fsanitize=fuzzer-no-link

$(FUZZ)/test_findings: $(FUZZ_TARGETS)

$(FUZZ)/fuzz: %: %.o $(FUZZ_TARGETS) $(BUILD)/tests/support.a $(BUILD)/libgmpscope.a
	$(call step,LINK,$@) $(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(TEST_LIBS) $(LIBS)

.PHONY: fuzz
fuzz: | packages
	@sh app/build/require tool:clang,clang,llvm
	@$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_CFLAGS)' $(BUILD)/fuzz/tests/fuzz/fuzz
	@LAUNCH='$(UNRANDOMISED)' sh tests/fuzz/run $(BUILD)/fuzz/tests/fuzz/fuzz $(or $(SECONDS),60) $(ONLY)
