# Installing and packaging; docs/install.md has the details.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
DOCDIR ?= $(DATADIR)/doc/gmpscope
BASHDIR ?= $(DATADIR)/bash-completion/completions
ZSHDIR ?= $(DATADIR)/zsh/site-functions

.PHONY: share install uninstall deb test-install

# ---- The man page and the completions, made from the program's own tables ----

DESCRIBE := $(BUILD)/describe
SHARE := $(patsubst app/build/%.in,$(BUILD)/share/%,$(wildcard app/build/*.in))

all share test: $(SHARE)

$(DESCRIBE): $(patsubst %.c,$(BUILD)/%.o,$(filter app/build/%.c,$(CODE))) $(BUILD)/libgmpscope.a
	$(call step,LINK,$@) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

# Without a home, so that the builder's own lessons and themes stay out.
$(SHARE): $(BUILD)/share/%: app/build/%.in $(DESCRIBE)
	$(call step,GEN,$@) HOME= XDG_CONFIG_HOME= XDG_DATA_HOME= $(LAUNCH) $(DESCRIBE) $< >$@

# ---- Installing ----

quoted = '$(subst ','\'',$1)'
PLACES = $(foreach name,DESTDIR BINDIR MANDIR DOCDIR BASHDIR ZSHDIR,$(name)=$(call quoted,$($(name))))

install: $(BUILD)/gmpscope $(SHARE)
	@$(PLACES) sh app/build/place install $(BUILD)

uninstall:
	@$(PLACES) sh app/build/place uninstall $(BUILD)

deb: $(BUILD)/gmpscope $(SHARE)
	@MAINTAINER=$(call quoted,$(MAINTAINER)) sh app/build/deb $(BUILD)

test-install:
	@sh tests/install/fresh-machine
