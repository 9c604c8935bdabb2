/* The target for what a terminal sends. The byte 0xff stands for a pause between two reads. */
#include <string.h>
#include <sys/time.h>

#include "app/terminal/keyboard.h"
#include "engine/base/fatal.h"
#include "tests/fuzz/target.h"

enum { PAUSE = 0xff };

static Nanos wall = SECOND;

/* libtickit times half a key by this clock. With ours in its place, a silence takes no time. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int gettimeofday(struct timeval *restrict now, void *restrict zone)
{
    (void)zone;
    *now = (struct timeval){.tv_sec = wall / SECOND};
    return 0;
}

static size_t take_inputs(Keyboard *keyboard)
{
    size_t count = 0;
    for (Input input; keyboard_next(keyboard, &input); count++) {
        const char *end = memchr(input.text, '\0', sizeof input.text);
        REQUIRE(end);
        for (const char *at = input.text; input.kind == INPUT_PASTE && at < end;)
            REQUIRE(!character_is_control(utf8_next(&at, end)));
    }
    return count;
}

/* Whatever came before, a key that is pressed after a silence must get through. */
static void require_a_key_gets_through(Keyboard *keyboard)
{
    for (int32_t round = 0; keyboard_settle(keyboard, wall += 10 * SECOND) != NEVER; round++)
        REQUIRE(round < 10000);
    take_inputs(keyboard);
    keyboard_feed(keyboard, "q", 1, wall);
    keyboard_settle(keyboard, wall += 10 * SECOND);
    Input input;
    REQUIRE(keyboard_next(keyboard, &input) && input.kind == INPUT_KEY &&
            strcmp(input.text, "q") == 0);
}

static bool run(const uint8_t *bytes, size_t size)
{
    Keyboard *keyboard = keyboard_open("xterm-256color", -1);
    REQUIRE(keyboard);
    wall = SECOND;
    size_t count = 0;
    for (size_t at = 0; at < size;) {
        const uint8_t *pause = memchr(bytes + at, PAUSE, size - at);
        const size_t length = pause ? (size_t)(pause - bytes) - at : size - at;
        keyboard_feed(keyboard, (const char *)bytes + at, length, wall);
        keyboard_settle(keyboard, wall += length % 2 ? SECOND : 0);
        count += take_inputs(keyboard);
        at += length + 1;
    }
    require_a_key_gets_through(keyboard);
    keyboard_close(keyboard);
    return count > 0;
}

static void sow(Sower *sower)
{
    sow_text(sower, ":say é漢🎲\r\t\177\033OA\033[5~\033[15~\033[1;5C\032\003");
    sow_text(sower, "\033[<0;10;5M\033[<32;11;5M\033[<0;11;5m\033[<64;1;1M\033[M !!");
    sow_text(sower, "\033[200~two\r\nlines\033[20\3771~x\033\377");
    sow_text(sower, "\033[?1;2$y\033P1$r0m\033\\\033[97;5u\033[3;4Rx");
}

const FuzzTarget FUZZ_KEYBOARD = {"keyboard", run, sow};
