/* Whole screens of real runs, against the files in screens/. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "tests/support/view_test.h"
#include "tests/views/scenarios.h"

static void a_roll_at_four_sizes_and_in_ascii(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(DICE_RUN);
    view_test_run_to(screen, 30 * MILLISECOND);
    view_test_run_until(screen, EV_ROLL);
    view_test_assert_matches(screen, "roll", 64, 18);
    view_test_assert_matches(screen, "roll", 80, 24);
    view_test_assert_matches(screen, "roll", 120, 36);
    view_test_assert_matches(screen, "roll", 200, 50);
    screen->grid.ascii = true;
    view_test_assert_matches(screen, "roll-ascii", 80, 24);
    view_test_close(screen);
}

static void a_steal_in_flight(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(STEAL_RUN);
    view_test_run_until(screen, EV_STEAL);
    screen->state.spotlight.progress = 300;
    view_test_assert_matches(screen, "steal", 80, 24);
    view_test_close(screen);
}

static void a_preemption_on_one_p(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(ONE_P_RUN);
    view_test_run_to(screen, 40 * MILLISECOND);
    view_test_run_until(screen, EV_PREEMPT);
    view_test_assert_matches(screen, "preempt", 80, 24);
    view_test_close(screen);
}

static void a_handoff(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(MIXED_RUN);
    view_test_run_until(screen, EV_HANDOFF);
    view_test_assert_matches(screen, "handoff", 80, 24);
    view_test_close(screen);
}

static void many_ps(void **state)
{
    (void)state;
    static const char *const counts[] = {"16", "64", "256"};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        char scenario[MAX_TEXT];
        (void)snprintf(
            scenario, sizeof scenario,
            "set procs %s\nfunc w\n cpu 2ms..9ms\nend\nfunc main\n go w x900\n wait\nend\n",
            counts[i]);
        ViewTest *screen = view_test_open(scenario);
        view_test_run_to(screen, 12 * MILLISECOND);
        char name[MAX_NAME];
        (void)snprintf(name, sizeof name, "procs-%s", counts[i]);
        view_test_assert_matches(screen, name, 80, 24);
        view_test_close(screen);
    }
}

static void the_timeline(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(MIXED_RUN);
    view_test_run_to(screen, 95 * MILLISECOND);
    view_test_command(screen, "view timeline");
    view_test_assert_matches(screen, "timeline", 80, 24);
    view_test_assert_matches(screen, "timeline", 120, 36);
    view_test_close(screen);
}

static void a_question_with_few_panes(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(STEAL_RUN);
    view_test_run_to(screen, 2 * MILLISECOND);
    screen->state.play = PLAY_ASKING;
    strcpy(screen->state.caption, "Which P will run out of work first?");
    view_test_command(screen, "panes procs global");
    view_test_command(screen, "point P1");
    view_test_assert_matches(screen, "question", 80, 24);
    view_test_close(screen);
}

static void the_end(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(DICE_RUN);
    view_test_run_to(screen, SECOND);
    view_test_assert_matches(screen, "end", 80, 24);
    view_test_close(screen);
}

static void the_help(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(DICE_RUN);
    view_test_command(screen, "help");
    view_test_assert_matches(screen, "help", 80, 24);
    view_test_close(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_roll_at_four_sizes_and_in_ascii),
        cmocka_unit_test(a_steal_in_flight),
        cmocka_unit_test(a_preemption_on_one_p),
        cmocka_unit_test(a_handoff),
        cmocka_unit_test(many_ps),
        cmocka_unit_test(the_timeline),
        cmocka_unit_test(a_question_with_few_panes),
        cmocka_unit_test(the_end),
        cmocka_unit_test(the_help),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
