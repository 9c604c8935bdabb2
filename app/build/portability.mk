# make portability: clang reads the source with the C library headers of other systems, which come
# with zig. Our libraries' headers are this machine's, found only after those.

.PHONY: portability portability-macos portability-musl

LIBC := $(BUILD)/zig/lib/zig/libc/include

# Apple's WIFEXITED and its like cast const away.
FOREIGN_macos := --target=arm64-apple-macos12 -isystem $(LIBC)/any-macos-any -Wno-cast-qual
FOREIGN_musl := --target=x86_64-linux-musl \
    $(patsubst %,-isystem $(LIBC)/%,x86_64-linux-musl generic-musl x86-linux-any any-linux-any)
foreign = clang $(BASE) $(STRICT) -Werror -fsyntax-only -nostdlibinc -idirafter /usr/include $(FOREIGN_$*)

$(LIBC):
	micromamba create --quiet --yes --prefix $(call quoted,$(abspath $(BUILD)/zig)) --channel conda-forge --no-deps zig=0.13.0

portability: portability-macos portability-musl

# The first command shows that the check can fail.
portability-macos portability-musl: portability-%: | $(LIBC) packages
	@echo 'int main(void) { return !&canonicalize_file_name; }' | \
	    $(foreign) -include stdlib.h -x c - 2>&1 | grep -q 'undeclared identifier' || \
	    { echo "The check for $* let a function through that only glibc has." >&2; exit 1; }
	@$(foreign) $(filter-out tests/%,$(filter %.c,$(FILES))) && echo '  ok    $*'
