# make abuse, abuse-asan, abuse-tsan or monkey [SEEDS=N] [FIRST=N]: see docs/testing.md

ABUSE := $(BUILD)/tests/abuse

$(ABUSE)/test_abuse $(ABUSE)/test_monkey: $(ABUSE)/gesture.o $(ABUSE)/trials.o

.PHONY: abuse abuse-asan abuse-tsan monkey

abuse: $(ABUSE)/test_abuse $(BUILD)/gmpscope
	@GMPSCOPE=$(BUILD)/gmpscope FIRST=$(FIRST) SEEDS=$(or $(SEEDS),2000) $(LAUNCH) $<

abuse-asan abuse-tsan: abuse-%: | packages
	@$(MAKE) abuse $(call sanitised,$*) SEEDS=$(or $(SEEDS),300)

monkey: $(ABUSE)/test_monkey
	@FIRST=$(FIRST) SEEDS=$(or $(SEEDS),2000) $<
