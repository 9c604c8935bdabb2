# make                  builds build/gmpscope
# make run [ARGS=...]   builds it and runs it
# make test             runs the tests; ONLY=themes runs those under tests/themes
# make test-asan        the same under AddressSanitizer and UndefinedBehaviorSanitizer
# make test-tsan        those that start threads, under ThreadSanitizer
# make test-deck        drives the HTML deck in Chromium
# make test-go          tests `gmpscope go` on a real Go, and lints our Go; soak-go and bench-go go further
# make digests          accepts the lessons' lockstep events as they are now, which a test holds them to
# make soak             runs random scenarios in lockstep: SEEDS=N of them, or SEED=N with its log
# make soak-live        the same on real threads; soak-tsan does so under ThreadSanitizer
# make soak-teeth       plants classic bugs in a copy of the engine, and sees the soak catch each
# make fuzz             fuzzes every parser, SECONDS=N each; ONLY=theme picks one
# make abuse            mistreats the dashboard in a terminal, SEEDS=N times; monkey does so in lockstep
# make conformance      holds the engine against Go 1.26, which is `go` or GO=...: docs/conformance.md
# make bench            measures it beside Go, btop and htop: docs/performance.md
# make lint             checks layout, layers, warnings and clang-tidy; FILES='a.c b.h' checks only those
# make lint-deck        checks the deck's script with tsc and Biome; needs micromamba
# make portability      checks the syntax of the source for macOS and for musl; needs micromamba
# make format           lays the code out, and takes FILES too
# make install          puts it under PREFIX (/usr/local), in DESTDIR if given; uninstall undoes that
# make deb              builds a Debian package
# make test-install     installs it in fresh Debian chroots and tries it there; needs root
# make screenshots      makes all of screenshots/ again
# make clean
#
# Each installs the Debian packages that it lacks. V=1 shows the commands.

BUILD ?= build
CFLAGS ?= -O2 -g

# ---- Packages ----

comma := ,

# Each row is CHECK,DEBIAN-PACKAGE,HOMEBREW-FORMULA; app/build/require explains the checks. What is
# checked as lib:NAME is also compiled and linked with.
BUILD_NEEDS := \
    tool:$(firstword $(CC)),$(if $(findstring clang,$(CC)),clang$(comma)llvm,gcc$(comma)gcc) \
    header:stdio.h,libc6-dev,gcc \
    tool:pkg-config,pkg-config,pkgconf \
    lib:ncursesw,libncurses-dev,ncurses \
    lib:tickit,libtickit-dev,libtickit \
    lib:jansson,libjansson-dev,jansson \
    lib:libzstd,libzstd-dev,zstd \
    lib:zlib,zlib1g-dev,zlib \
    lib:inih,libinih-dev,inih \
    lib:libutf8proc,libutf8proc-dev,utf8proc \
    lib:freetype2,libfreetype-dev,freetype \
    lib:fontconfig,libfontconfig-dev,fontconfig \
    lib:libpng,libpng-dev,libpng \
    header:gif_lib.h,libgif-dev,giflib \
    tool:fc-list,fontconfig,fontconfig \
    font:DejaVuSansMono.ttf,fonts-dejavu-core,font-dejavu
TEST_NEEDS := \
    tool:zsh,zsh,zsh \
    tool:mandoc,mandoc,mandoc \
    lib:cmocka,libcmocka-dev,cmocka \
    lib:vterm,libvterm-dev,libvterm
DEB_NEEDS := tool:dpkg-shlibdeps,dpkg-dev,dpkg
# Without these a test is skipped, or fails if CI is set.
CI_NEEDS := $(DEB_NEEDS) tool:ffprobe,ffmpeg,ffmpeg
LINT_NEEDS := \
    tool:gcc,gcc,gcc \
    tool:clang,clang,llvm \
    tool:clang-format,clang-format,clang-format \
    tool:clang-tidy,clang-tidy,llvm

NEEDS := $(BUILD_NEEDS) \
    $(if $(filter deb,$(MAKECMDGOALS)),$(DEB_NEEDS)) \
    $(if $(filter test% ring lint fuzz abuse% monkey bench-record $(BUILD)/tests/%,$(MAKECMDGOALS)),$(TEST_NEEDS)) \
    $(if $(and $(CI),$(filter test%,$(MAKECMDGOALS))),$(CI_NEEDS)) \
    $(if $(filter test-deck,$(MAKECMDGOALS)),tool:chromium$(comma)chromium$(comma)chromium) \
    $(if $(filter lint-deck,$(MAKECMDGOALS)),tool:tsc$(comma)node-typescript$(comma)typescript) \
    $(if $(filter lint format portability,$(MAKECMDGOALS)),$(LINT_NEEDS))

libraries_of = $(patsubst lib:%,%,$(filter lib:%,$(subst $(comma), ,$1)))

# ---- Flags ----

# What glibc has and other C libraries do not: macOS keeps iconv apart, and musl has no ucontext.
TARGET := $(shell $(CC) -dumpmachine 2>/dev/null)
SYSTEM_LIBS := $(if $(findstring apple,$(TARGET)),-liconv) $(if $(findstring musl,$(TARGET)),-lucontext)

# pkg-config may only just have been installed, so it is asked from within recipes.
includes_of = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $(call libraries_of,$1)))
LIBS = $(shell pkg-config --libs $(call libraries_of,$(BUILD_NEEDS))) -lgif -lm -pthread $(SYSTEM_LIBS)
TEST_LIBS = $(shell pkg-config --libs $(call libraries_of,$(TEST_NEEDS)))

BASE = -std=c11 -D_GNU_SOURCE -I. -pthread $(call includes_of,$(NEEDS)) $(CPPFLAGS)
STRICT := -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wstrict-prototypes \
          -Wmissing-prototypes -Wold-style-definition -Wcast-qual -Wwrite-strings -Wvla -Wformat=2 \
          -Werror=switch
WARNINGS = $(if $(filter tests/%,$<),-Wall,$(STRICT))

SANITIZE_asan := -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZE_tsan := -fsanitize=thread

# On kernels that randomise addresses with more than 28 bits, older sanitisers fail at start-up.
UNRANDOMISED = $(shell setarch -R true 2>/dev/null && echo setarch -R)

# What follows $(MAKE) to run a target under asan or tsan.
sanitised = BUILD=$(BUILD)/$1 CFLAGS='-O1 -g -fno-omit-frame-pointer $(SANITIZE_$1)' \
    LAUNCH='$(UNRANDOMISED)' UBSAN_OPTIONS=print_stacktrace=1 TSAN_OPTIONS=halt_on_error=1

JOBS := $(shell getconf _NPROCESSORS_ONLN)
ifeq ($(MAKELEVEL)$(filter clean format,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(JOBS)
endif
MAKEFLAGS += --no-print-directory --no-builtin-rules

# Starts a recipe's line: makes the target's folder, and prints a word and a file in its place.
step = $(if $(V),,@printf '  %-5s %s\n' $1 $2 &&) mkdir -p $(@D) &&

# Ends a line that wrote $@.new, and leaves the target's date alone unless it differs.
keep_if_same = if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

# ---- The program ----

CODE := $(sort $(shell find app engine views themes tests -name '*.[ch]'))
SOURCES := $(filter-out app/main.c app/build/% tests/%,$(filter %.c,$(CODE)))
EMBEDDED := $(BUILD)/embedded/deck.o $(BUILD)/embedded/lessons.o $(BUILD)/embedded/themes.o $(BUILD)/embedded/probe.o
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(EMBEDDED)

.PHONY: all run test test-asan test-tsan lint lint-layout lint-layers format clean packages FORCE
.DELETE_ON_ERROR:

all: $(BUILD)/gmpscope

run: $(BUILD)/gmpscope
	@$< $(ARGS)

.PHONY: digests
digests: $(BUILD)/gmpscope
	@sh tests/sched/digest-lessons $< >tests/sched/lessons.digests

packages:
	@CC='$(CC)' sh app/build/require $(NEEDS)

$(BUILD)/gmpscope: $(BUILD)/app/main.o $(BUILD)/libgmpscope.a
	$(call step,LINK,$@) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/libgmpscope.a: $(OBJECTS) $(BUILD)/sources.list
	@rm -f $@ && $(AR) rcs $@ $(OBJECTS)

# A file that is removed changes no date, so the archives depend on the list.
$(BUILD)/sources.list: FORCE
	@mkdir -p $(@D) && echo $(SOURCES) $(SUPPORT) >$@.new && $(keep_if_same)

$(BUILD)/%.o: %.c | packages
	$(call step,CC,$<) $(CC) $(BASE) $(WARNINGS) $(CFLAGS) -MMD -MP -c -o $@ $<

EMBEDDED_deck := $(addprefix app/picture/deck/,page.html player.js style.css)
EMBEDDED_lessons := $(sort $(wildcard app/lessons/*.gmp app/lessons/*.go app/lessons/*.txt))
EMBEDDED_probe := $(sort $(wildcard app/probe/go/*/*.go))
EMBEDDED_themes := $(sort $(wildcard themes/*.ini))

$(EMBEDDED:.o=.c): $(BUILD)/embedded/%.c: FORCE
	@mkdir -p $(@D) && sh app/build/embed embedded_$* $(EMBEDDED_$*) >$@.new && $(keep_if_same)

$(EMBEDDED): %.o: %.c engine/base/embedded.h | packages
	$(call step,EMBED,$(*F)) $(CC) $(BASE) $(STRICT) $(CFLAGS) -c -o $@ $<

# ---- Tests ----

SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(filter tests/support/%.c,$(CODE)))
TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(shell find tests -name 'test_*.c')))
CHOSEN_TESTS := $(if $(ONLY),$(filter $(foreach area,$(ONLY),$(BUILD)/tests/$(area)%),$(TESTS)),$(TESTS))

$(BUILD)/tests/support.a: $(SUPPORT) $(BUILD)/sources.list
	@mkdir -p $(@D) && rm -f $@ && $(AR) rcs $@ $(SUPPORT)

$(TESTS): %: %.o $(BUILD)/tests/support.a $(BUILD)/libgmpscope.a
	$(call step,LINK,$@) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) \
	    $(TEST_LIBS) $(LIBS)

test: $(BUILD)/gmpscope $(CHOSEN_TESTS)
	@GMPSCOPE=$(call quoted,$(abspath $<)) $(LAUNCH) sh tests/run $(CHOSEN_TESTS)

# The tests that start threads. The rest run in lockstep, where ThreadSanitizer only costs time.
THREADED_TESTS := abuse/test_abuse cli compare export/test_terminal limits output player probe \
    record/test_replay sched soak sweep talk/test_stage terminal watch

test-asan: | packages
	@$(MAKE) test $(call sanitised,asan)

test-tsan: | packages
	@$(MAKE) test ONLY='$(or $(ONLY),$(THREADED_TESTS))' $(call sanitised,tsan)

include app/build/install.mk

# ---- Soak ----

.PHONY: soak soak-live soak-tsan soak-teeth

SOAK := $(BUILD)/tests/soak/soak
TRIAL := $(patsubst %,$(BUILD)/tests/soak/%.o,generate inspect trial)
ENGINE := $(filter $(BUILD)/engine/%,$(OBJECTS))
soak_range = $(if $(SEED),--log $(SEED) 1,$(or $(FIRST),1) $(or $(SEEDS),$1))

$(BUILD)/tests/soak/test_soak: $(TRIAL)

$(SOAK): $(SOAK).o $(TRIAL) $(ENGINE)
	$(call step,LINK,$@) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

soak: $(SOAK)
	@$< $(call soak_range,100000)

soak-live: $(SOAK)
	@$(LAUNCH) $< --live $(call soak_range,5000)

soak-tsan: | packages
	@$(MAKE) soak-live $(call sanitised,tsan)

soak-teeth: $(SOAK)
	@CC='$(CC)' FLAGS='$(BASE) $(CFLAGS)' LIBS='$(LDFLAGS) $(LIBS)' sh tests/soak/teeth $(BUILD) \
	    $(SOAK).o $(TRIAL) $(ENGINE)

# ---- Conformance ----

.PHONY: conformance

GO ?= go
CONFORMANCE := $(BUILD)/tests/conformance
CASES := $(patsubst %,$(CONFORMANCE)/%.o,cases generate log)

$(CONFORMANCE)/test_orders: $(CASES)

$(CONFORMANCE)/conformance: $(patsubst %,$(CONFORMANCE)/%.o,conformance orders timings translate go_binary) $(CASES) \
    $(ENGINE)
	$(call step,LINK,$@) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

conformance: $(CONFORMANCE)/conformance $(BUILD)/gmpscope
	@'$(GO)' version 2>/dev/null || { echo "This needs Go 1.26, and '$(GO)' does not run. Get it" \
	    "from https://go.dev/dl or as conda-forge's go-nocgo; then put it on PATH, or give" \
	    "GO=/path/to/go." >&2; exit 1; }
	@rm -rf $(CONFORMANCE)/go && cp -R tests/conformance/go $(CONFORMANCE)/go
	@$< '$(GO)' $(CONFORMANCE)/go '$(or $(SEEDS),700)' '$(or $(RUNS),10)' '$(CASE)' '$(RECORD)'
	@[ -n '$(CASE)' ] || [ '$(RUNS)' = 0 ] || PATH="$$(dirname "$$(command -v '$(GO)')"):$$PATH" \
	    python3 -B tests/conformance/steals/compare.py $(BUILD)/gmpscope '$(or $(RUNS),10)'

# ---- Lint ----

FILES ?= $(CODE)

lint: lint-layout lint-layers $(patsubst %.c,$(BUILD)/lint/%.ok,$(filter %.c,$(FILES)))

lint-layout: | packages
	@clang-format --dry-run --Werror $(FILES)

lint-layers:
	@sh tests/layers/check tests/layers/layers.txt $(CODE)

# gcc finds some faults only while it optimises. Without carets, clang-tidy does not print its count
# of the warnings that it hid in system headers.
$(BUILD)/lint/%.ok: %.c .clang-tidy Makefile | packages
	$(call step,LINT,$<) gcc $(BASE) $(WARNINGS) -Werror -MMD -MP -MT $@ -MF $(@:.ok=.d) \
	    $(if $(filter tests/%,$<),-fsyntax-only,-O2 -S -o /dev/null) $<
	@clang $(BASE) $(WARNINGS) -Werror -fsyntax-only $<
	@clang-tidy --quiet $< -- $(BASE) -fno-caret-diagnostics
	@touch $@

format: | packages
	@clang-format -i $(FILES)

include app/build/portability.mk
include tests/abuse/abuse.mk
include tests/bench/bench.mk
include tests/deck/deck.mk
include tests/fuzz/fuzz.mk
include tests/probe/probe.mk

clean:
	rm -rf $(BUILD)

DEPENDENCIES := $(patsubst %.c,%.d,$(filter %.c,$(CODE)))
-include $(wildcard $(DEPENDENCIES:%=$(BUILD)/%) $(DEPENDENCIES:%=$(BUILD)/lint/%))
