# `make` builds build/gmpscope; `make run` and `make test` are all that a fresh machine needs.

BUILD ?= build
CFLAGS ?= -O2 -g
PACKAGES := ncursesw tickit jansson inih
TEST_PACKAGES := cmocka vterm

STRICT := -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wstrict-prototypes \
          -Wmissing-prototypes -Wold-style-definition -Wcast-qual -Wwrite-strings -Wvla -Wformat=2
BASE := -std=c11 -D_GNU_SOURCE -I. -pthread -MMD -MP
LIBS = $(shell pkg-config --libs $(PACKAGES)) -lm -pthread

SOURCES := $(filter-out app/main.c,$(shell find app engine views themes -name '*.c'))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded/lessons.o $(BUILD)/embedded/themes.o
SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
TESTS := $(patsubst %.c,$(BUILD)/%,$(shell find tests -name 'test_*.c'))

.PHONY: all test clean FORCE
.SECONDARY:
all: $(BUILD)/gmpscope

$(BUILD)/gmpscope: $(BUILD)/app/main.o $(BUILD)/libgmpscope.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/libgmpscope.a: $(OBJECTS)
	@rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/tests/support.a: $(SUPPORT)
	@mkdir -p $(@D) && rm -f $@
	$(AR) rcs $@ $^

EMBEDDED_lessons := $(sort $(wildcard app/lessons/*))
EMBEDDED_themes := $(sort $(wildcard themes/*.ini))

$(BUILD)/embedded/lessons.c $(BUILD)/embedded/themes.c: $(BUILD)/embedded/%.c: FORCE
	@mkdir -p $(@D) && sh app/build/embed embedded_$* $(EMBEDDED_$*) >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(BUILD)/embedded/%.o: $(BUILD)/embedded/%.c
	$(CC) $(BASE) $(STRICT) $(CFLAGS) -c -o $@ $<

$(BUILD)/tests/%.o: tests/%.c
	@mkdir -p $(@D)
	$(CC) $(BASE) -Wall $(CFLAGS) -c -o $@ $<

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(BASE) $(STRICT) $(CFLAGS) -c -o $@ $<

$(TESTS): %: %.o $(BUILD)/tests/support.a $(BUILD)/libgmpscope.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(shell pkg-config --libs $(TEST_PACKAGES)) $(LIBS)

test: $(TESTS)
	@set -e; for test in $^; do $$test; done

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
