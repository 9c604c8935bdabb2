# make bench [ROUNDS=7] [ONLY='scheduler screen'] [GO=/path/to/go]: see docs/performance.md
# make bench-record, bench-export or bench-watch [TRACE=FILE] [GO=/path/to/go]: likewise

ROUNDS ?= 7
GO ?= go

.PHONY: bench
bench: $(BUILD)/gmpscope $(BUILD)/tests/bench/bench_engine
	@if command -v $(GO) >/dev/null; then \
	    $(GO) build -o $(BUILD)/tests/bench/go-sched tests/bench/go/sched/main.go; fi
	@python3 -B tests/bench/bench.py $(BUILD) $(ROUNDS) $(ONLY)

$(BUILD)/tests/bench/bench_engine: %: %.o $(BUILD)/libgmpscope.a
	$(call step,LINK,$@) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

.PHONY: bench-export
bench-export: $(BUILD)/gmpscope
	@python3 -B tests/bench/export.py $< $(ROUNDS)

.PHONY: bench-record
bench-record: $(BUILD)/tests/bench/bench_record
	@$<

$(BUILD)/tests/bench/bench_record: %: %.o $(BUILD)/tests/support/folder.o $(BUILD)/libgmpscope.a
	$(call step,LINK,$@) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TEST_LIBS) $(LIBS)

.PHONY: bench-watch
bench-watch: $(BUILD)/gmpscope
	@sh app/build/require tool:time,time,gnu-time
	@GMPSCOPE=$< GO='$(GO)' sh tests/bench/watch-trace $(TRACE)
