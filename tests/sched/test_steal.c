/* Waking idle Ps, and stealing: Go's way and the naive one. */
#include "tests/sched/common.h"

TEST(a_thief_takes_the_oldest_half_and_runs_the_last_of_them)
{
    Run *run = START("at 0 burst 8\n", .sets = "procs=2");
    const Event steal = run_to(run, EV_STEAL);
    assert_moves(&steal, steal.extra == 8 ? "1,2,3,4" : "2,3,4,5");
    const Event first = run_to(run, EV_RUN);
    assert_int_equal(first.how, FROM_STEAL);
    assert_int_equal(first.g, steal.gs[3]);
    run_free(run);
}

TEST(runnext_is_stolen_only_on_the_fourth_pass_after_three_microseconds)
{
    Run *run = RUN(FUNC("main", "go task\ncpu 8ms\nwait"), .sets = "procs=2");
    const Event *steal = run_nth(run, EV_STEAL, 1);
    assert_int_equal(steal->how, LOOT_RUNNEXT);
    assert_int_equal(steal->value, 4);
    assert_int_equal(steal->t - run_nth(run, EV_SEARCH, 1)->t, 3 * US);
    run_free(run);
}

TEST(each_pass_visits_every_busy_p_once_in_a_random_order)
{
    const char *text = FUNC("main", "go hog on P1\ngo hog on P2\ngo hog on P3\ngo hog on P4\n"
                                    "go hog on P5\ngo hog on P6\ncpu 1ms\nprint idle\nwait");
    uint32_t firsts = 0;
    for (uint64_t seed = 1; seed <= 30; seed++) {
        Run *run = START(text, .sets = "procs=7", .seed = seed, .attended = true);
        const int16_t thief = run_to(run, EV_PRINT).p;
        const size_t from = run->count;
        run_until(run, 2 * MS);
        uint32_t visited[5] = {0};
        uint32_t looks = 0;
        for (const Event *look = run->events + from; look < run->events + run->count; look++) {
            if (look->kind != EV_STEAL)
                continue;
            firsts |= looks++ == 0 ? 1U << look->other : 0;
            visited[look->value] += 1U << look->other;
        }
        assert_int_equal(looks, 4 * 6);
        for (size_t pass = 1; pass <= 4; pass++)
            assert_int_equal(visited[pass], 0x7f - (1U << thief));
        run_free(run);
    }
    assert_true(__builtin_popcount(firsts) >= 6);
}

TEST(one_new_goroutine_wakes_one_thread_and_that_wakes_one_more)
{
    Run *run = RUN(FUNC("main", "go task\ncpu 8ms\nwait"), .sets = "procs=16");
    assert_int_equal(run->model->m_count, 3);
    FOR_EACH_EVENT(look, run, EV_STEAL)
        assert_in_range(look->other, 0, 2); /* idle Ps are passed over */
    run_free(run);
}

TEST(no_more_than_half_the_busy_ps_spin)
{
    /* Eight Ps run out of work together, and the dice keep each search going for a while. */
    Run *run =
        START(FUNC("task", "cpu 1ms") "at 0 burst 1 on P0\nat 0 burst 1 on P1\n"
                                      "at 0 burst 1 on P2\nat 0 burst 1 on P3\nat 0 burst 1 on P4\n"
                                      "at 0 burst 1 on P5\nat 0 burst 1 on P6\nat 0 burst 1 on "
                                      "P7\nat 9ms mark over\n",
              .sets = "procs=8 dice=on");
    run_to(run, EV_END);
    assert_int_equal(run_count(run, EV_SEARCH), 4);
    run_free(run);
}

TEST(work_spreads_over_all_ps_unless_steal_is_none)
{
    assert_in_range(time_taken(WORKERS(64, "cpu 5ms"), "procs=16"), 20 * MS, 21 * MS);
    assert_in_range(time_taken(WORKERS(16, "cpu 5ms"), "steal=none preempt=off"), 80 * MS, 81 * MS);
}

/* They start on one M and end on others, so their memory must be passed back. */
TEST(goroutines_that_finish_on_other_ps_each_run_once)
{
    for (int32_t live = 0; live < 2; live++) {
        Run *run = RUN(FUNC("worker", "print {n}")
                           FUNC("main", "repeat 10\ngo worker x500 on global\nwait\nend"),
                       .live = live, .sets = live ? "op-cost=0" : "");
        assert_all_done(run);
        uint64_t sum = 0;
        FOR_EACH_EVENT(print, run, EV_PRINT)
            sum += strtoull(print->text, NULL, 10);
        assert_int_equal(sum, 5000 * 5001 / 2);
        run_free(run);
    }
}

static From third_task_comes_from(const char *sets)
{
    Run *run = START("at 0 hog P0\nat 0 burst 1 on P1\nat 1ms burst 4 on P0\n"
                     "at 1ms burst 1 on global\n",
                     .sets = sets);
    run_to(run, EV_EXIT);
    const From from = run_to(run, EV_RUN).how;
    run_free(run);
    return from;
}

TEST(the_global_queue_comes_before_stealing_unless_search_says_otherwise)
{
    assert_int_equal(third_task_comes_from("procs=2"), FROM_GLOBAL);
    assert_int_equal(third_task_comes_from("procs=2 search=steal-first"), FROM_STEAL);
}

#define TEXTBOOK                                                                                   \
    "set steal middle\nset idle retire\nset preempt off\nset runnext off\n" FUNC(                  \
        "task", "cpu 100ms") FUNC("main", "repeat 10\ngo task on P0\ngo task on P1\nend\nwait")

TEST(the_naive_scheduler_takes_500_or_600ms_and_1000_without_stealing)
{
    for (uint64_t seed = 1; seed <= 50; seed++) {
        Run *run = RUN(TEXTBOOK, .seed = seed);
        assert_all_done(run);
        assert_in_range(run->model->last_exit / (100 * MS), 5, 6);
        assert_in_range(run->model->last_exit % (100 * MS), 0, MS);
        run_free(run);
    }
    assert_in_range(time_taken(TEXTBOOK, "steal=none"), 1000 * MS, 1001 * MS);
}

TEST(a_naive_thief_takes_the_middle_task_of_the_first_queue_with_two)
{
    Run *run = START(TEXTBOOK);
    run_until(run, 50 * MS);
    for (int32_t steals = 0; steals < 4;) {
        const Event *next = engine_peek(run->engine, NEVER);
        if (next->kind == EV_STEAL && next->count > 0) {
            const Model *model = run->model;
            const GList *queue = &model->ps[next->other].local;
            Slot middle = queue->head;
            for (uint32_t i = 0; i < queue->length / 2; i++)
                middle = model->gs[middle].next;
            assert_int_equal(next->count, 1);
            assert_int_equal(next->gs[0], model->gs[middle].id);
            assert_true(next->other == 0 || model->ps[0].local.length < 2);
            steals++;
        }
        run_next(run);
    }
    run_free(run);
}

TEST(waits_for_a_queues_lock_are_counted_and_gos_rings_have_none)
{
    Run *locked = RUN(WORKERS(200, "cpu 1us"), .sets = "procs=8 steal=middle");
    Run *lock_free = RUN(WORKERS(200, "cpu 1us"), .sets = "procs=8");
    assert_true(locked->model->totals.lock_waits > 0);
    assert_int_equal(lock_free->model->totals.lock_waits, 0);
    run_free(locked);
    run_free(lock_free);
}

TEST(a_worker_retires_after_50ms_and_a_burst_brings_it_back)
{
    Run *run = START("at 0 hog\n", .sets = "procs=2 idle=retire preempt=off");
    run_until(run, 49 * MS);
    assert_int_not_equal(run->model->ps[0].state + run->model->ps[1].state, P_RUNNING + P_RETIRED);
    run_until(run, 51 * MS);
    assert_int_equal(run->model->ps[0].state + run->model->ps[1].state, P_RUNNING + P_RETIRED);
    run_command(run, "burst 4");
    run_until(run, 52 * MS);
    assert_int_equal(run->model->running, 2);
    run_free(run);
}

TEST(the_last_worker_stays_for_those_who_wait)
{
    assert_in_range(time_taken(WORKERS(4, "net 200ms\nsyscall 200ms\nsleep 200ms"), "idle=retire"),
                    600 * MS, 750 * MS);
}
