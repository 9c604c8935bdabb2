/* The real binary, on the live clock, in a terminal that is mistreated at random. A seed repeats
 * the gestures, but not the races. */
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/nanos.h"
#include "tests/abuse/gesture.h"
#include "tests/abuse/trials.h"
#include "tests/support/go_output.h"
#include "tests/support/pty.h"

#include <cmocka.h>

enum { MOST_GESTURES = 50 };

static Pty *pty; /* for the teardown */

/* A sanitiser's report is there too. */
static void print_last_output(void)
{
    enum { MOST = 20000 };
    size_t size = 0;
    const char *output = pty_output(pty, &size);
    for (size_t i = size > MOST ? size - MOST : 0; i < size; i++)
        if (output[i] != '\0') /* a stall fills the terminal with them */
            (void)fputc(output[i] == '\033' ? '^' : output[i], stderr);
}

static void assert_given_back(void)
{
    if (pty_damage(pty)[0])
        print_last_output();
    assert_restored(pty);
}

static void press(Random *random)
{
    const char *key = gesture_key(random);
    if (!key[1] || key[0] & 0x80)
        pty_type(pty, key);
    else if (pty_knows_key(key))
        pty_key(pty, key);
}

static void type_command(Random *random)
{
    char buffer[MAX_TEXT];
    Text line = TEXT_IN(buffer);
    text_add(&line, ":\025"); /* Ctrl-U clears a prompt that was open already */
    gesture_command(&line, random, NULL);
    text_add(&line, "\r");
    pty_type(pty, buffer);
}

static void use_mouse(Random *random)
{
    const int32_t x = (int32_t)random_below(random, 100);
    const int32_t y = (int32_t)random_below(random, 30);
    if (random_below(random, 4) == 0)
        pty_wheel(pty, x, y, x % 2 ? 1 : -1);
    else
        pty_drag(pty, x, y, y % 3 ? x : (int32_t)random_below(random, 100), y);
}

static void paste(Random *random)
{
    pty_paste(pty, gesture_paste(random));
}

static void resize(Random *random)
{
    int32_t width = 0;
    int32_t height = 0;
    gesture_size(random, &width, &height);
    pty_resize(pty, width, height);
}

static void linger(Random *random)
{
    pty_linger(pty, random_below(random, 12) * MILLISECOND);
}

static void stop_and_continue(Random *random)
{
    const bool gently = random_below(random, 3) > 0;
    pty_signal(pty, gently ? SIGTSTP : SIGSTOP);
    if (!pty_wait_stopped_or_ended(pty))
        return;
    if (gently)
        assert_given_back();
    if (random_below(random, 2) == 0)
        resize(random);
    pty_signal(pty, SIGCONT);
}

static void stall_for_a_while(Random *random)
{
    pty_stall(pty);
    press(random);
    resize(random);
    linger(random);
    pty_unstall(pty);
}

static void make_gesture(Random *random)
{
    static const struct {
        uint32_t share;
        void (*make)(Random *random);
    } gestures[] = {
        {34, press}, {22, type_command}, {10, use_mouse},        {4, paste},
        {6, resize}, {19, linger},       {3, stop_and_continue}, {2, stall_for_a_while}};
    size_t i = 0;
    for (uint32_t left = random_below(random, 100); left >= gestures[i].share; i++)
        left -= gestures[i].share;
    gestures[i].make(random);
}

/* A Ctrl-C that comes after the program has left is echoed, and the kernel throws away whatever we
 * had not yet read. */
static bool goodbye_was_flushed(void)
{
    size_t size = 0;
    const char *output = pty_output(pty, &size);
    return size >= 2 && memcmp(output + size - 2, "^C", 2) == 0;
}

/* Gestures may have quit already, and a signal may come just as the program leaves. */
static void end(Random *random)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    const uint32_t way = random_below(random, 100);
    const int number = signals[way % COUNT_OF(signals)];
    const bool hang_up = way >= 85;
    const bool stall = way < 2;
    if (stall)
        pty_stall(pty);
    if (hang_up)
        pty_hang_up(pty);
    else if (way >= 25)
        pty_key(pty, "C-c");
    else
        pty_signal(pty, number);
    if (!hang_up && !stall && way % 5 == 0) { /* once more, in impatience */
        linger(random);
        pty_signal(pty, number);
    }
    const int32_t status = pty_wait_exit(pty);
    if (status != 0) {
        print_last_output();
        fail_msg("it ended with status %d", status);
    }
    if (!hang_up && !stall && !goodbye_was_flushed())
        assert_given_back();
}

static bool has_drawn(Pty *drawn, const void *context)
{
    (void)context;
    const char *screen = pty_screen(drawn);
    return screen[strspn(screen, "\n")] != '\0';
}

static void mistreat(Random *random, const char *const *args)
{
    static const char *const terms[] = {"xterm-256color", "xterm-256color", "tmux-256color",
                                        "screen",         "linux",          "vt100"};
    pty =
        pty_start((PtyOptions){.args = args, .term = terms[random_below(random, COUNT_OF(terms))]});
    pty_wait_until(pty, has_drawn, NULL, "the first frame");
    for (uint32_t left = random_below(random, MOST_GESTURES); left > 0; left--)
        make_gesture(random);
    end(random);
    pty_free(pty);
    pty = NULL;
}

static void type_line(Random *random)
{
    char buffer[MAX_TEXT];
    Text line = TEXT_IN(buffer);
    const uint32_t kind = random_below(random, 10);
    if (kind < 5)
        gesture_command(&line, random, NULL);
    else if (kind == 5)
        text_add(&line, gesture_key(random));
    else if (kind == 6)
        text_add(&line, gesture_paste(random));
    text_add(&line, "\r");
    pty_type(pty, buffer);
}

/* --plain leaves the terminal as it is, so only whole lines reach it. */
static void mistreat_plain(Random *random, const char *const *args)
{
    pty = pty_start((PtyOptions){.args = args, .term = "dumb"});
    pty_wait_until(pty, has_drawn, NULL, "the first line");
    for (uint32_t left = random_below(random, MOST_GESTURES); left > 0; left--) {
        const uint32_t way = random_below(random, 20);
        (way < 14 ? type_line : way < 19 ? linger : stop_and_continue)(random);
    }
    end(random);
    pty_free(pty);
    pty = NULL;
}

static void write_samples(const char *path)
{
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(DETAILED_SAMPLES, file) >= 0 && fclose(file) == 0);
}

/* Every seed has a live run, and some go on to one of the other screens. */
static void trial(Random *random)
{
    static const char *const speeds[] = {"1/50", "1/5", "1"};
    char name[MAX_NAME];
    char seed[16];
    (void)snprintf(seed, sizeof seed, "%u", random_below(random, 1000));
    const char *lesson = gesture_lesson(random, name);
    const char *speed = speeds[random_below(random, COUNT_OF(speeds))];
    const char *pace = random_below(random, 3) ? "pace=off" : "pace=on";
    mistreat(random, WORDS("run", lesson, "--live", "--seed", seed, "--speed", speed, "--set", pace,
                           "--record", "run.gmprec"));
    if (!assert_replays_whole("run.gmprec"))
        return;

    const uint32_t sequel = random_below(random, 12);
    if (sequel < 2) {
        mistreat(random, WORDS("replay", "run.gmprec"));
    } else if (sequel == 2) {
        mistreat(random, WORDS("compare", lesson, "--vary", "steal=half,none", "--seed", seed));
    } else if (sequel == 3) {
        write_samples("go.log");
        mistreat(random, WORDS("watch", "go.log", "--record", "go.gmprec"));
        assert_replays_whole("go.gmprec");
    } else if (sequel == 4) {
        mistreat_plain(random, WORDS("replay", "run.gmprec", "--plain"));
    } else if (sequel < 7) {
        mistreat_plain(random, WORDS("run", lesson, sequel == 5 ? "--live" : "--lockstep", "--seed",
                                     lesson, "--plain", "--record", "plain.gmprec"));
        assert_replays_whole("plain.gmprec");
    }
}

static void the_dashboard_ends_cleanly_however_it_was_treated(void **state)
{
    (void)state;
    trials_run(trial, "abuse", 20);
}

static int teardown(void **state)
{
    pty_free(pty);
    return trials_teardown(state);
}

int main(void)
{
    /* The trials leave this directory. */
    char *binary = realpath(getenv("GMPSCOPE") ? getenv("GMPSCOPE") : "build/gmpscope", NULL);
    if (binary)
        setenv("GMPSCOPE", binary, 1);
    free(binary);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_dashboard_ends_cleanly_however_it_was_treated, teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
