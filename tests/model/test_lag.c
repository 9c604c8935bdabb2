/* Whether a live run's figures are distorted. The runs are made up, so that no test depends on this
 * machine. */
#include "tests/sched/common.h"

#include "app/output/writers.h"
#include "tests/support/script.h"

/* 20 tasks on one P. Each ends `oversleep` late, and the next starts `dispatch` after that. */
static Model *play(ClockKind clock, Nanos task, Nanos oversleep, Nanos dispatch)
{
    Model *model = script_model(MODEL_FIGURES, 1);
    PLAY(model, EV_SET, .other = SETTING_CLOCK, .value = clock);
    script_fill(model, 0, 1, 20);
    for (GId g = 1; g <= 20; g++) {
        PLAY(model, EV_RUN, .t = model->now + dispatch, .g = g, ON(0), .how = FROM_LOCAL);
        PLAY(model, EV_WORK, .g = g, ON(0), .value = task);
        PLAY(model, EV_EXIT, .t = model->now + task + oversleep, .g = g, ON(0));
    }
    return model;
}

static bool is_distorted(Model *model)
{
    const bool distorted = model_is_distorted(model);
    model_free(model);
    return distorted;
}

TEST(only_a_clock_that_makes_the_threads_late_distorts)
{
    assert_true(is_distorted(play(CLOCK_LIVE, 5 * MS, 50 * MS, 200 * US)));      /* speed 1000 */
    assert_false(is_distorted(play(CLOCK_LIVE, 10000 * MS, 50 * MS, 200 * US))); /* long tasks */
    assert_false(is_distorted(play(CLOCK_LIVE, 5 * MS, 50 * MS, 3 * US))); /* a busy machine */
    assert_false(is_distorted(play(CLOCK_LOCKSTEP, 5 * MS, 50 * MS, 200 * US)));
}

TEST(slow_wakeups_alone_are_a_busy_machine)
{
    Model *model = script_model(MODEL_FIGURES, 1);
    for (GId g = 1; g <= 20; g++) {
        script_fill(model, 0, g, g);
        PLAY(model, EV_RUN, .t = model->now + 20 * MS, .g = g, ON(0), .how = FROM_LOCAL);
        PLAY(model, EV_EXIT, .g = g, ON(0));
        PLAY(model, EV_RELEASE, ON(0));
        PLAY(model, EV_ACQUIRE, ON(0));
    }
    assert_true(model_overdue_share(model) > 0.9);
    assert_false(is_distorted(model));
}

TEST(both_summaries_say_so_and_only_then)
{
    for (int distorted = 0; distorted <= 1; distorted++) {
        Model *model = play(CLOCK_LIVE, 5 * MS, 15 * MS, distorted ? 20 * US : US);
        char written[8192] = "";
        FILE *stream = fmemopen(written, sizeof written, "w");
        write_summary_text(stream, model, false);
        write_summary_json(stream, model);
        fclose(stream);
        assert_non_null(
            strstr(written, distorted ? "\"distorted\": true" : "\"distorted\": false"));
        assert_int_equal(strstr(written, "\nThe figures are distorted") != NULL, distorted);
        assert_int_equal(strstr(written, "late for 75% of the run") != NULL, distorted);
        model_free(model);
    }
}
