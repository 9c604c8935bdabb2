/* Lockstep runs repeat exactly. */
#include "tests/sched/common.h"

#include "engine/base/random.h"
#include "tests/support/capture.h"

#define BUSY                                                                                       \
    "set dice on\nmutex m\nat 3ms block M1 2ms\nwhen steal 2 burst 3\n" WORKERS(                   \
        24, "cpu 100us..2ms\nsyscall 0..300us\nlock m\nsleep 0..50us\nunlock m\nnet 0..1ms")

static const char *const RULES[] = {"", "steal=middle", "ring=4 procs=7"};

TEST(how_the_reader_slices_its_calls_makes_no_difference)
{
    for (size_t i = 0; i < COUNT_OF(RULES); i++) {
        Run *whole = RUN(BUSY, .sets = RULES[i]);
        Run *sliced = START(BUSY, .sets = RULES[i], .attended = true);
        Random random = random_stream(1, i);
        while (!sliced->model->ended)
            run_take(sliced, engine_now(sliced->engine) + (1 << random_below(&random, 20)) - 1);
        assert_same_events(whole, sliced);
        run_free(whole);
        run_free(sliced);
    }
}

TEST(cues_for_the_screen_make_no_difference)
{
    Run *plain = RUN(BUSY);
    Run *captioned = RUN(BUSY "at 1ms say Hello\nevery 100us until 5ms mark here\n"
                              "before steal ask Who?\nwhen roll speed 1/100\nwhen end say Bye\n");
    assert_same_events(plain, captioned);
    run_free(plain);
    run_free(captioned);
}

TEST(two_engines_at_once_do_not_disturb_each_other)
{
    Run *a = START(BUSY, .attended = true);
    Run *b = START(BUSY, .attended = true);
    while (!a->model->ended) {
        run_next(a);
        run_next(b);
    }
    assert_same_events(a, b);
    run_free(a);
    run_free(b);
}

TEST(other_seeds_give_other_runs)
{
    Nanos ends[10];
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        Run *run = RUN(BUSY, .seed = i + 1);
        ends[i] = run->model->ended_at;
        for (size_t j = 0; j < i; j++)
            assert_int_not_equal(ends[i], ends[j]);
        run_free(run);
    }
}

TEST(two_settings_get_the_same_tasks_from_one_seed)
{
    Run *a = RUN(WORKERS(20, "cpu 1ms..5ms"), .sets = "procs=1");
    Run *b = RUN(WORKERS(20, "cpu 1ms..5ms"), .sets = "procs=5 dice=on");
    for (GId g = 2; g <= 21; g++) {
        assert_in_range(run_first_of(a, EV_WORK, g)->value, MS, 5 * MS);
        assert_int_equal(run_first_of(a, EV_WORK, g)->value, run_first_of(b, EV_WORK, g)->value);
    }
    assert_int_not_equal(run_first_of(a, EV_WORK, 2)->value, run_first_of(a, EV_WORK, 3)->value);
    run_free(a);
    run_free(b);
}

static void assert_typed_commands_replay(const char *sets, uint64_t seed)
{
    static const char *const lines[] = {"burst 9", "block M99", "set dc 3", "block M0 1ms",
                                        "set procs 2"};
    PastCommand past[COUNT_OF(lines)];
    Random random = random_stream(seed, 0);
    Run *first = START(BUSY, .sets = sets, .seed = seed, .attended = true);
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        for (uint32_t events = random_below(&random, 60); events > 0; events--)
            run_take(first, engine_now(first->engine) + random_below(&random, 100000));
        const Event answer = run_command(first, lines[i]);
        past[i] = (PastCommand){(uint64_t)answer.value, answer.t, lines[i]};
    }
    run_to(first, EV_END);
    Run *again = RUN(BUSY, .sets = sets, .seed = seed, .past = past, .past_count = COUNT_OF(past));
    assert_same_events(first, again);
    run_free(first);
    run_free(again);
}

TEST(typed_commands_replay_exactly)
{
    for (size_t i = 0; i < COUNT_OF(RULES); i++)
        for (uint64_t seed = 1; seed <= 20; seed++)
            assert_typed_commands_replay(RULES[i], seed);
}

/* After a change to the engine or to a lesson that is meant to alter its events: make digests. */
TEST(every_lesson_gives_the_events_whose_digests_are_kept)
{
    char *folder = realpath("tests/sched", NULL);
    assert_int_equal(setenv("FOLDER", folder, 1), 0);
    free(folder);
    const Result *result =
        shell("sh \"$FOLDER/digest-lessons\" \"$binary\" | diff \"$FOLDER/lessons.digests\" -");
    assert_string_equal(result->out, "");
    assert_int_equal(result->status, 0);
}
