/* Cues and endless runs, through the real binary: every output treats them alike. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include <stdio.h>
#include <string.h>

#include "tests/support/capture.h"
#include "tests/support/imported.h"

/* Each kind of cue, with figures of the run and of its event, in two parts. */
#define CUED                                                                                       \
    "printf '%s\\n' 'set procs 3' 'set seed 1' 'func w' 'cpu 2ms' 'end' 'func main' 'go w x6' "    \
    "'wait' 'end' "                                                                                \
    "'when start say CUE start: {procs} Ps' 'before steal 1 say CUE before: {steals.goroutines} "  \
    "taken' "                                                                                      \
    "'when steal 1 say CUE when: P{p} took {count}' 'at 3ms say CUE at: {goroutines.finished} "    \
    "done' "                                                                                       \
    "'when end say CUE end: {ended} on {procs}' 'part a' 'part b procs=2' >c.gmp; "

static void a_caption_says_the_same_in_every_output(void **state)
{
    (void)state;
    static const char *const outputs[] = {
        "gmpscope c.gmp --lockstep --format text",
        "gmpscope c.gmp --lockstep --format log",
        "gmpscope c.gmp --lockstep --record r.gmprec >/dev/null; gmpscope replay r.gmprec",
        "gmpscope export c.gmp -o t.json >/dev/null; cat t.json",
        "gmpscope export c.gmp -o t.cast >/dev/null; grep '\"m\"' t.cast",
        "gmpscope export c.gmp --cues -o s.txt >/dev/null; cat s-*.txt",
        "gmpscope c.gmp --lockstep --record r.gmprec >/dev/null; "
        "gmpscope export r.gmprec --cues -o s.txt >/dev/null; cat s-*.txt",
        "gmpscope c.gmp --lockstep --record r.gmprec >/dev/null; "
        "gmpscope export r.gmprec -o t.json >/dev/null; cat t.json",
    };
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        char command[2048];
        (void)snprintf(command, sizeof command, "%s(%s) | grep -o 'CUE[a-zA-Z0-9: ]*[a-z0-9]'",
                       CUED, outputs[i]);
        assert_string_equal(output_of(command),
                            "CUE start: 3 Ps\nCUE before: 0 taken\nCUE when: P1 took 3\n"
                            "CUE at: 3 done\nCUE end: done on 3\n"
                            "CUE start: 2 Ps\nCUE before: 0 taken\nCUE when: P1 took 3\n"
                            "CUE at: 2 done\nCUE end: done on 2\n");
    }
}

static void a_hundred_cues_on_one_event_are_all_given(void **state)
{
    (void)state;
    assert_string_equal(
        output_of(
            "(printf 'func main\\ncpu 1ms\\nend\\n'; seq 100 | sed 's/^/when end say /') >c.gmp; "
            "gmpscope export c.gmp -o t.json >/dev/null; grep -c '\"caption\"' t.json"),
        "100\n");
}

static void a_cue_that_restarts_at_once_is_stopped_and_named(void **state)
{
    (void)state;
    static const char *const cues[] = {"when start restart", "when run reseed", "at 1us restart"};
    for (size_t i = 0; i < sizeof cues / sizeof *cues; i++) {
        char command[256];
        (void)snprintf(command, sizeof command,
                       "printf 'func main\\ncpu 1ms\\nend\\n%s\\n' >c.gmp; gmpscope export c.gmp "
                       "-o x.cast --length 1s",
                       cues[i]);
        const Result *result = shell(command);
        assert_int_equal(result->status, 2);
        assert_holds(result->err, "c.gmp:4: this cue starts the run again");
    }
}

static void a_lesson_that_loops_when_it_ends_is_left_to(void **state)
{
    (void)state;
    assert_holds(output_of("printf 'func main\\ncpu 1ms\\nend\\nwhen end restart\\n' >c.gmp; "
                           "gmpscope export c.gmp -o x.cast --length 20s"),
                 "x.cast");
}

static void two_lessons_are_summed_up_apart_whatever_part_is_played(void **state)
{
    (void)state;
    assert_string_equal(
        output_of("printf 'func main\\ncpu 1ms\\nend\\npart x\\npart y\\n' >a.gmp; "
                  "printf 'func main\\ncpu 1ms\\nend\\npart w\\npart x\\n' >b.gmp; "
                  "gmpscope a.gmp b.gmp --lockstep --part x --format json | while read -r line; do "
                  "echo \"$line\" | grep -o '\"scenario\": \".\"' | sort -u | cut -c14; done"),
        "a\nb\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_caption_says_the_same_in_every_output),
        cmocka_unit_test(a_hundred_cues_on_one_event_are_all_given),
        cmocka_unit_test(a_cue_that_restarts_at_once_is_stopped_and_named),
        cmocka_unit_test(a_lesson_that_loops_when_it_ends_is_left_to),
        cmocka_unit_test(two_lessons_are_summed_up_apart_whatever_part_is_played),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
