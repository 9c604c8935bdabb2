/* Commands, on both clocks. */
#include "tests/sched/common.h"

#include <glob.h>

#include "engine/host/platform/live.h"

#define FOR_BOTH_CLOCKS(live) for (int32_t live = 0; (live) < 2; (live)++)

/* Keeps a run going, whatever else happens. */
#define ENDLESS "at 1000s set dc 11\n"

static void carry_out(Run *run, const char *line)
{
    const Event answer = run_command(run, line);
    if (answer.extra == ANSWER_REFUSED)
        fail_msg("`%s` was refused: %s", line, answer.text);
}

static void carry_out_on_m(Run *run, const char *verb, int32_t m)
{
    char line[MAX_NAME];
    (void)snprintf(line, sizeof line, "%s M%d", verb, m);
    carry_out(run, line);
}

static bool a_thread_is_named(const char *wanted)
{
    glob_t files;
    bool found = glob("/proc/self/task/*/comm", 0, NULL, &files) != 0; /* not Linux */
    for (size_t i = 0; i < files.gl_pathc && !found; i++) {
        char name[MAX_NAME] = "";
        FILE *file = fopen(files.gl_pathv[i], "r");
        found = file && fgets(name, sizeof name, file) && strcmp(name, wanted) == 0;
        if (file)
            fclose(file);
    }
    globfree(&files);
    return found;
}

/* A thread names itself just after its last event, so there is no event to wait for. */
static void assert_thread_shows_as_blocked(Run *run, int32_t m)
{
    char name[MAX_NAME];
    (void)snprintf(name, sizeof name, "M%d blocked\n", m);
    for (const Nanos start = nanos_wall(); !a_thread_is_named(name); engine_idle(run->engine))
        assert_true(nanos_wall() - start < 60 * SECOND);
}

/* Takes events until some M is in that state. */
static int32_t await_m(Run *run, MState state)
{
    for (;; run_next(run))
        for (int32_t m = 0; m < run->model->m_count; m++)
            if (run->model->ms[m].state == state)
                return m;
}

/* In each scenario an M comes to the state, and stays in it. */
static const struct {
    MState state;
    const char *text;
} STATES[] = {
    {M_RUNNING, "set procs 1\n" FUNC("main", "spin 1000s")},
    {M_SYSCALL, "set procs 1\n" FUNC("main", "syscall 1000s")},
    {M_POLLING, "set procs 1\n" FUNC("main", "sleep 1000s")},
    {M_PARKED, "set procs 1\nat 0 burst 1\n" ENDLESS},
    {M_SEARCHING, "set procs 2\nset dice on\nset roll-cost 1000s\nat 0 burst 1 long on P0\n"
                  "at 0 burst 1 on P1\n" FUNC("long", "spin 1000s")},
    {M_RESTING, "set procs 2\nset dice on\nset dc 21\nset roll-cost 0\n"
                "at 0 burst 2 long on P0\n" FUNC("long", "spin 1000s")},
    {M_RETIRING, "set procs 2\nset idle retire\nat 0 burst 1 long\n" FUNC("long", "spin 1000s")},
    {M_RETIRED, "set procs 2\nset idle retire\nat 0 burst 1 long\n" FUNC("long", "spin 1000s")},
};

static void block_in_state(MState state, const char *scenario, bool live)
{
    char text[MAX_TEXT];
    (void)snprintf(text, sizeof text, "%sset preempt off\n" FUNC("probe", "print ran"), scenario);
    Run *run = START(text, .live = live, .attended = true);
    if (state == M_PARKED)
        run_to(run, EV_EXIT);
    const int32_t m = await_m(run, state);
    carry_out(run, "set steal none"); /* or its successor would search as long as it does */
    carry_out_on_m(run, "block", m);
    while (run->model->ms[m].p != NO_ID)
        run_next(run);
    if (live)
        assert_thread_shows_as_blocked(run, m);

    /* The other P, if there is one, is taken for good: this must run on the blocked M's. */
    carry_out(run, "burst 1 probe on global");
    assert_int_not_equal(run_to(run, EV_PRINT).m, m);

    carry_out_on_m(run, "unblock", m);
    assert_false(run->model->ms[m].blocked);
    while (state == M_RUNNING && model_g(run->model, 1)->place != G_RUNNING)
        run_next(run);
    run_free(run);
}

TEST(a_thread_can_be_blocked_in_any_state_and_its_p_goes_on_without_it)
{
    FOR_BOTH_CLOCKS(live)
        for (size_t i = 0; i < COUNT_OF(STATES); i++)
            block_in_state(STATES[i].state, STATES[i].text, live);
}

TEST(a_blocked_goroutine_keeps_the_work_that_it_had_left)
{
    assert_in_range(time_taken(FUNC("main", "cpu 8ms") "at 3ms block M0 50ms\n", ""), 58 * MS,
                    58 * MS + 10 * US);
}

TEST(blocking_the_thread_that_spins_costs_the_others_nothing)
{
    const char *text = WORKERS(16, "cpu 5ms") "when thread 2 block M1\n";
    assert_in_range(time_taken(text, ""), 20 * MS, 21 * MS);
}

TEST(a_blocked_pollers_timer_still_fires)
{
    assert_in_range(time_taken(FUNC("main", "sleep 5ms") "at 1ms block M0\nat 1ms block M1\n", ""),
                    5 * MS, 6 * MS + 10 * US);
}

TEST(commands_take_effect_while_the_clock_is_paused)
{
    FOR_BOTH_CLOCKS(live) {
        Run *run = START(FUNC("main", "spin 1000s"), .live = live, .attended = true,
                         .sets = "procs=1 preempt=off");
        run_to(run, EV_WORK);
        engine_set_speed(run->engine, 0);
        const Nanos paused = engine_now(run->engine);
        carry_out(run, "burst 5 on global");
        assert_int_equal(run->model->global.length, 5);
        carry_out(run, "block M0");
        assert_int_equal(run_to(run, EV_SYSCALL).t, paused);
        assert_int_equal(engine_now(run->engine), paused);
        run_free(run);
    }
}

TEST(a_command_is_answered_at_any_event_even_while_a_queues_lock_is_held)
{
    Run *run = START(WORKERS(20, "cpu 1us"), .attended = true, .sets = "steal=middle");
    for (uint32_t i = 0; !run->model->ended; i++) {
        const Event event = run_next(run);
        if (i % 3 == 0)
            assert_in_range(run_command(run, "set dc 3").t, event.t, event.t + 5 * US);
    }
    assert_all_done(run);
    run_free(run);
}

TEST(a_live_step_stops_the_clock_at_the_next_event)
{
    Run *run = START("at 5ms hog\n", .live = true, .paused = true, .attended = true);
    assert_int_equal(run_command(run, "roll 1").t, 0); /* a command that sets nothing going */
    engine_step(run->engine, SECOND);
    assert_true(run_to(run, EV_SPAWN).t >= 5 * MS);
    const Nanos stopped = engine_now(run->engine);
    assert_int_equal(run_command(run, "roll 1").t, stopped);
    run_free(run);
}

typedef struct {
    Clock *clock;
    Thread *thread;
    _Atomic Nanos held_for;
} Holder;

static void hold_a_lock(void *argument)
{
    Holder *holder = argument;
    const Nanos start = clock_now(holder->clock);
    thread_spend_locked(holder->thread, 2 * US);
    holder->held_for = clock_now(holder->clock) - start;
    for (;;)
        thread_park(holder->thread, NEVER);
}

TEST(a_slowed_live_thread_holds_a_queues_lock_for_all_of_its_cost)
{
    Holder holder = {.clock = live_new(0), .held_for = -1};
    live_set_speed(holder.clock, SECOND / 1000);
    const ThreadSpec spec = {.body = hold_a_lock, .argument = &holder, .name = "holder"};
    assert_true(clock_start(holder.clock, &spec, &holder.thread));
    clock_free(holder.clock); /* waits until it has parked */
    assert_true(holder.held_for >= 2 * US - 1);
}

TEST(every_setting_that_may_change_can_change_in_a_busy_run)
{
    static const char *const changes[] = {"procs 7",
                                          "procs 1",
                                          "procs 3",
                                          "steal middle",
                                          "steal none",
                                          "steal half",
                                          "idle retire",
                                          "idle park",
                                          "search steal-first",
                                          "runnext off",
                                          "global-check 2",
                                          "preempt off",
                                          "preempt cooperative",
                                          "slice 100us",
                                          "handoff off",
                                          "handoff immediate",
                                          "dice on",
                                          "dc 4",
                                          "crit on",
                                          "fumble on",
                                          "advantage on",
                                          "roll-cost 1us",
                                          "op-cost 1us",
                                          "cores 2",
                                          "quota 1.5",
                                          "victim richest",
                                          "look-cost 1us",
                                          "inspiration 0",
                                          "work burn",
                                          "work wait"};
    FOR_BOTH_CLOCKS(live) {
        Run *run =
            START(WORKERS(30, "repeat 8\ncpu 50us\nsyscall 50us\nsleep 50us\nnet 50us\nyield\nend"),
                  .live = live, .attended = true);
        uint32_t changed = 0;
        for (size_t i = 0; i < COUNT_OF(changes); i++) {
            for (int32_t events = 0; events < 40; events++) {
                if (run->model->ended)
                    carry_out(run, "burst 30 worker");
                run_next(run);
            }
            char line[MAX_NAME];
            (void)snprintf(line, sizeof line, "set %s", changes[i]);
            carry_out(run, line);
            const Event *set = run_nth(run, EV_SET, i + 1);
            assert_non_null(strstr(line, setting_info((SettingId)set->other)->name));
            changed |= 1U << set->other;
        }
        for (SettingId id = 0; id < SETTING_COUNT; id++)
            assert_int_equal(changed >> id & 1,
                             !setting_info(id)->fixed && !setting_info(id)->screen);
        while (!run->model->ended)
            run_next(run);
        assert_all_done(run);
        run_free(run);
    }
}

TEST(removed_ps_give_their_work_to_the_global_queue_and_new_ones_join_in)
{
    Run *run = START(WORKERS(40, "cpu 5ms") "at 1ms set procs 1\nat 2ms set procs 6\n");
    run_until(run, 1900 * US);
    assert_int_equal(run->model->running, 1);
    assert_int_equal(run->model->global.length + run->model->ps[0].local.length +
                         (run->model->ps[0].runnext != 0),
                     39);
    for (int32_t p = 1; p < 4; p++)
        assert_int_equal(run->model->ps[p].state, P_REMOVED);
    run_until(run, 2900 * US);
    assert_int_equal(run->model->running, 6);
    run_free(run);
}

TEST(a_command_that_cannot_be_done_is_refused_with_the_reason)
{
    static const char *const cases[][2] = {{"block M9", "there is no M9"},
                                           {"unblock M0", "not blocked"},
                                           {"burst 1 on P4", "there is no P4"},
                                           {"set ring 8", "cannot change"},
                                           {"set op-cost 0", "op-cost"},
                                           {"pause", "not for the engine"},
                                           {"brust 1", "burst"}};
    Run *run = START(FUNC("main", "cpu 1s"), .attended = true);
    run_to(run, EV_RUN);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Event answer = run_command(run, cases[i][0]);
        assert_int_equal(answer.extra, ANSWER_REFUSED);
        assert_non_null(strstr(answer.text, cases[i][1]));
    }
    run_free(run);
}

TEST(cues_fire_at_their_times_and_on_their_events)
{
    Run *run = RUN("every 10ms until 30ms burst 1\nwhen exit 2 burst 5\n");
    assert_int_equal(run_count(run, EV_BURST), 4);
    assert_int_equal(run_nth(run, EV_BURST, 2)->t, 20 * MS);
    assert_int_equal(run_nth(run, EV_BURST, 3)->t, run_nth(run, EV_EXIT, 2)->t);
    assert_int_equal(run->model->totals.finished, 8);
    run_free(run);
}
