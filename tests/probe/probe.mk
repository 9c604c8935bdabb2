# make test-go, soak-go, bench-go, ring and screenshots, which need Go: see docs/testing.md. Each takes
# GO_VERSION=1.25 from conda-forge with micromamba, unless GO=/path/to/go is given.

.PHONY: test-go soak-go bench-go ring screenshots

PROBE_TESTS := $(BUILD)/tests/probe
GO_VERSION ?= 1.26
FETCHED_GO := $(abspath $(BUILD))/go-$(GO_VERSION)/bin/go
PROBE_GO := $(if $(filter command line,$(origin GO)),$(shell command -v '$(GO)'),$(FETCHED_GO))
with_go = PATH=$(call quoted,$(dir $(PROBE_GO))):"$$PATH" GOCACHE="$$('$(PROBE_GO)' env GOCACHE)" \
    XDG_CACHE_HOME=$(call quoted,$(abspath $(BUILD))/cache) GMPSCOPE=$(call quoted,$(abspath $(BUILD))/gmpscope)

$(FETCHED_GO):
	micromamba create --quiet --yes --prefix $(call quoted,$(@:/bin/go=)) --channel conda-forge go-nocgo=$(GO_VERSION)

$(PROBE_TESTS)/test_translate $(PROBE_TESTS)/test_pretend: $(PROBE_TESTS)/ring.o

$(PROBE_TESTS)/with_go $(PROBE_TESTS)/record_ring: %: %.o $(BUILD)/tests/support.a $(BUILD)/libgmpscope.a
	$(call step,LINK,$@) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TEST_LIBS) $(LIBS)

test-go: $(BUILD)/gmpscope $(PROBE_TESTS)/with_go $(PROBE_GO)
	@$(with_go) sh tests/run $(PROBE_TESTS)/with_go
	@$(with_go) sh tests/probe/lint-go

soak-go: $(BUILD)/gmpscope $(PROBE_GO)
	@$(with_go) sh tests/probe/soak $(or $(EVENTS),50000000)

bench-go: $(BUILD)/gmpscope $(PROBE_GO)
	@$(with_go) python3 -B tests/bench/probe.py $(ROUNDS)

screenshots: $(BUILD)/gmpscope $(PROBE_GO)
	@$(with_go) sh app/build/screenshots $< screenshots

ring: $(PROBE_TESTS)/record_ring $(PROBE_GO)
	@$(with_go) $<
