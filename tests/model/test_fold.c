#include "tests/support/test.h"

#include "engine/model/life.h"
#include "engine/report/sentence.h"
#include "tests/support/script.h"

static void assert_list(const Model *model, const GList *list, const char *expected)
{
    char buffer[256];
    Text text = TEXT_IN(buffer);
    for (Slot s = list->head; s; s = model->gs[s].next) {
        text_addf(&text, "%s%u", text.length ? " " : "", model->gs[s].id);
    }
    assert_string_equal(buffer, expected);
}

static void assert_refused(const Model *model, Event event, const char *reason)
{
    Model *copy = model_clone(model);
    event.t = event.t == 0 ? model->now : event.t;
    assert_false(model_apply(copy, &event));
    if (!strstr(copy->violation, reason)) {
        fail_msg("expected '%s' in '%s'", reason, copy->violation);
    }
    model_free(copy);
}

TEST(a_newcomer_pushes_the_g_in_runnext_to_the_tail)
{
    Model *model = script_model(MODEL_FULL, 1);
    script_fill(model, 0, 1, 2);
    PLAY(model, EV_SPAWN, .g = 3, .p = 0, .how = QUEUE_RUNNEXT, .other = FUNC_WORKER);
    PLAY(model, EV_SPAWN, .g = 4, .p = 0, .how = QUEUE_RUNNEXT, .other = FUNC_WORKER);
    assert_list(model, &model->ps[0].local, "1 2 3");
    assert_int_equal(model->gs[model->ps[0].runnext].id, 4);
    assert_int_equal(model->last.displaced, 3);
    assert_int_equal(model->queued, 4);
    model_free(model);
}

TEST(a_thief_may_name_a_g_that_has_just_left_runnext)
{
    Model *model = script_model(MODEL_FIGURES, 2);
    PLAY(model, EV_SPAWN, .g = 1, .p = 0, .how = QUEUE_RUNNEXT, .other = FUNC_WORKER);
    PLAY(model, EV_SPAWN, .g = 2, .p = 0, .how = QUEUE_RUNNEXT, .other = FUNC_WORKER);
    PLAY(model, EV_STEAL, ON(1), .other = 0, .how = LOOT_RUNNEXT, GS(1));
    assert_list(model, &model->ps[0].local, "");
    assert_list(model, &model->ps[1].local, "1");
    model_free(model);
}

TEST(the_wait_clock_runs_on_through_spills_refills_and_steals)
{
    Model *model = script_model(MODEL_FIGURES, 3);
    script_fill(model, 0, 1, 3);
    PLAY(model, EV_SPILL, .t = 10, ON(0), GS(1, 2));
    assert_list(model, &model->global, "1 2");
    PLAY(model, EV_REFILL, .t = 20, ON(1), GS(1, 2));
    PLAY(model, EV_STEAL, .t = 25, ON(2), .other = 1);
    PLAY(model, EV_STEAL, .t = 30, ON(2), .other = 1, GS(1));
    PLAY(model, EV_RUN, .t = 40, .g = 1, ON(2), .how = FROM_STEAL);
    assert_int_equal(model->funcs[FUNC_WORKER].wait.max, 40);
    assert_int_equal(model->totals.attempts, 2);
    assert_int_equal(model->totals.steals, 1);
    assert_int_equal(model->fired[EV_STEAL], 1);
    assert_int_equal(model->ps[2].loot_from[1], 1);
    assert_int_equal(model->totals.peak_global, 2);
    model_free(model);
}

TEST(a_wait_starts_when_a_sleep_falls_due_or_a_channel_wakes)
{
    const struct {
        WaitReason reason;
        Nanos wait;
    } cases[] = {{WAIT_SLEEP, 70}, {WAIT_NET, 70}, {WAIT_RECV, 10}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Model *model = script_model(MODEL_FIGURES, 1);
        script_run(model, 0, 1);
        PLAY(model, EV_PARK, .g = 1, ON(0), .how = cases[i].reason, .other = 0, .value = 30);
        PLAY(model, EV_READY, .t = 90, .g = 1, .how = QUEUE_GLOBAL, .other = WAKER_NET);
        PLAY(model, EV_RUN, .t = 100, .g = 1, ON(0), .how = FROM_GLOBAL);
        assert_int_equal(model->funcs[FUNC_WORKER].wait.max, cases[i].wait);
        model_free(model);
    }
}

TEST(a_handoff_leaves_the_g_with_its_thread_until_it_returns)
{
    Model *model = script_model(MODEL_FULL, 1);
    script_run(model, 0, 1);
    PLAY(model, EV_SYSCALL, .t = 10, .g = 1, ON(0), .value = 90);
    PLAY(model, EV_THREAD, .m = 1);
    PLAY(model, EV_HANDOFF, .t = 30, ON(0), .other = 1);
    assert_int_equal(model->last.duration, 20);
    assert_int_equal(model->ps[0].m, NO_ID);
    PLAY(model, EV_ACQUIRE, .p = 0, .m = 1, .how = ACQUIRE_BY_HANDOFF);
    assert_int_equal(model->ms[0].g, 1);
    assert_int_equal(model->ms[0].state, M_SYSCALL);
    assert_int_equal(model->ps[0].lost_m, 0);
    assert_int_equal(model->totals.peak_threads, 2);
    PLAY(model, EV_READY, .t = 90, .g = 1, .m = 0, .how = QUEUE_GLOBAL, .other = WAKER_SYSCALL);
    assert_int_equal(model->ms[0].g, NO_G);
    assert_int_equal(model->ps[0].lost_m, NO_ID);
    assert_list(model, &model->global, "1");
    model_free(model);
}

TEST(a_return_from_a_syscall_is_a_run_but_no_wait)
{
    Model *model = script_model(MODEL_FIGURES, 1);
    script_run(model, 0, 1);
    PLAY(model, EV_SYSCALL, .t = 10, .g = 1, ON(0), .value = 90);
    PLAY(model, EV_RUN, .t = 90, .g = 1, ON(0), .how = FROM_SYSCALL);
    assert_int_equal(model->funcs[FUNC_WORKER].runs, 2);
    assert_int_equal(model->funcs[FUNC_WORKER].wait.count, 1);
    assert_int_equal(model_busy(model, 0, 95), 15);
    model_free(model);
}

TEST(time_is_wasted_only_by_ps_without_a_g_while_one_is_queued)
{
    Model *model = script_model(MODEL_FIGURES, 3);
    script_run(model, 0, 1);
    PLAY(model, EV_SYSMON, .t = 100);
    script_fill(model, 0, 2, 2);
    assert_int_equal(model_wasted(model, 110), 20);
    PLAY(model, EV_STEAL, .t = 130, ON(1), .other = 0, GS(2));
    PLAY(model, EV_RUN, .g = 2, ON(1), .how = FROM_STEAL);
    assert_int_equal(model_wasted(model, 1000), 60);
    model_free(model);
}

TEST(the_end_stops_the_clocks_and_a_spawn_starts_them_again)
{
    Model *model = script_model(MODEL_FIGURES, 2);
    script_run(model, 0, 1);
    script_run(model, 1, 2);
    PLAY(model, EV_EXIT, .t = 40, .g = 1, ON(0));
    PLAY(model, EV_END, .t = 50, .how = END_DONE);
    assert_int_equal(model_elapsed(model, 999), 40);
    assert_int_equal(model_busy(model, 1, 999), 50);
    PLAY(model, EV_SPAWN, .t = 80, .g = 3, .how = QUEUE_GLOBAL, .other = FUNC_WORKER);
    assert_false(model->ended);
    assert_int_equal(model_busy(model, 1, 100), 70);
    model_free(model);
}

TEST(a_removed_p_comes_back_idle_when_procs_rises)
{
    Model *model = script_model(MODEL_FULL, 2);
    PLAY(model, EV_SET, .how = SET_CHANGE, .other = SETTING_PROCS, .value = 1);
    PLAY(model, EV_RELEASE, ON(1), .how = RELEASE_REMOVED);
    assert_refused(model, EVENT(EV_ACQUIRE, ON(1)), "P1 has been removed");
    PLAY(model, EV_SET, .how = SET_CHANGE, .other = SETTING_PROCS, .value = 3);
    assert_int_equal(model->ps[1].state, P_IDLE);
    assert_int_equal(model->ps[2].state, P_IDLE);
    assert_int_equal(model->ps[0].state, P_LOOKING);
    model_free(model);
}

TEST(each_broken_invariant_is_named)
{
    Model *model = script_model(MODEL_FULL, 3);
    script_run(model, 0, 1);
    script_fill(model, 0, 2, 3);
    PLAY(model, EV_RELEASE, .t = 10, ON(2));
    assert_refused(model, EVENT(EV_SYSMON, .t = 9), "time went back");
    assert_refused(model, EVENT(EV_RUN, .g = 1, ON(1), .how = FROM_LOCAL), "it is running");
    assert_refused(model, EVENT(EV_RUN, .g = 2, ON(1), .how = FROM_LOCAL), "in a local queue");
    assert_refused(model, EVENT(EV_RUN, .g = 2, ON(1), .how = FROM_GLOBAL), "in a local queue");
    assert_refused(model, EVENT(EV_RUN, .g = 9, ON(1), .how = FROM_LOCAL), "not alive");
    assert_refused(model, EVENT(EV_RUN, .g = 2, ON(0), .how = FROM_LOCAL), "M0 has G1");
    assert_refused(model, EVENT(EV_STEAL, ON(1), .other = 0, GS(2, 2)), "G2 is not where");
    assert_refused(model, EVENT(EV_EXIT, .g = 2, ON(0)), "G2 is not running on P0");
    assert_refused(model, EVENT(EV_READY, .g = 2, .p = 0, .other = WAKER_CHAN), "G2 is not where");
    assert_refused(model, EVENT(EV_SPAWN, .g = 2, .p = 0, .other = 0), "its id is taken");
    assert_refused(model, EVENT(EV_ACQUIRE, .p = 0, .m = 2), "P0 is already held by M0");
    assert_refused(model, EVENT(EV_ACQUIRE, .p = 2, .m = 1), "M1 already holds P1");
    assert_refused(model, EVENT(EV_SEARCH, ON(2)), "M2 does not hold P2");
    assert_refused(model, EVENT(EV_HANDOFF, ON(0)), "still running G1");
    assert_refused(model, EVENT(EV_SLEEP, .m = 1), "M1 cannot sleep");
    model_free(model);
}

TEST(a_clone_lives_on_by_itself_and_slots_are_used_again)
{
    Model *model = script_model(MODEL_FULL, 1);
    script_fill(model, 0, 1, 1000);
    Model *copy = model_clone(model);
    model_free(model);
    for (GId g = 1; g <= 5000; g++) {
        script_fill(copy, 0, g + 1000, g + 1000);
        PLAY(copy, EV_RUN, .t = g, .g = g, ON(0), .how = FROM_LOCAL);
        PLAY(copy, EV_EXIT, .g = g, ON(0));
    }
    assert_null(model_g(copy, 5000));
    assert_int_equal(model_g(copy, 5001)->n, 5001);
    assert_int_equal(copy->g_capacity, 1002);
    assert_int_equal(copy->totals.peak_alive, 1001);
    model_free(copy);
}

static void assert_sentence(const Model *model, const Note *note, const char *expected)
{
    char buffer[256];
    Text text = TEXT_IN(buffer);
    sentence_write(&text, note, model);
    assert_string_equal(buffer, expected);
}

TEST(interleaved_failures_are_one_note_and_a_lucky_roll_joins_its_steal)
{
    Model *model = script_model(MODEL_FULL, 3);
    script_fill(model, 0, 2, 7);
    for (int16_t i = 0; i < 10; i++) {
        PLAY(model, EV_ROLL, ON(1 + i % 2), .other = 0, .extra = roll_pack(7, 0, 11, 0));
        PLAY(model, EV_ROLL, ON(1), .other = 2, .how = ROLL_EMPTY,
             .extra = roll_pack(12, 0, 11, 0));
        PLAY(model, EV_STEAL, ON(1), .other = 2);
    }
    assert_int_equal(model->story.count, 2);
    assert_int_equal(notes_recent(&model->story, 1)->repeats, 10);
    PLAY(model, EV_ROLL, ON(1), .other = 0, .how = ROLL_STOLE, .extra = roll_pack(20, 0, 11, 0));
    PLAY(model, EV_ROLL, ON(2), .other = 0, .extra = roll_pack(3, 0, 11, 0));
    PLAY(model, EV_STEAL, ON(1), .other = 0, .extra = 6, GS(2, 3, 4));
    assert_int_equal(model->story.count, 4);
    assert_sentence(model, notes_recent(&model->story, 0),
                    "P1 rolled 20 against P0 and stole G2, G3 and G4.");
    assert_int_equal(model->ps[2].worst_streak, -6);
    model_free(model);
}

TEST(a_flood_of_syscalls_is_one_note_but_separate_ones_are_not)
{
    Model *model = script_model(MODEL_FULL, 4);
    for (int16_t p = 0; p < 4; p++) {
        script_run(model, p, (GId)p + 1);
        PLAY(model, EV_SYSCALL, .t = p < 3 ? p : SECOND, .g = (GId)p + 1, ON(p));
    }
    assert_int_equal(model->story.count, 2);
    assert_int_equal(notes_recent(&model->story, 1)->repeats, 3);
    model_free(model);
}

TEST(a_finished_g_still_has_its_life_story)
{
    Model *model = script_model(MODEL_FULL, 2);
    script_fill(model, 0, 1, 4);
    PLAY(model, EV_STEAL, ON(1), .other = 0, .extra = 4, GS(1, 2));
    PLAY(model, EV_RUN, .t = 500, .g = 2, ON(1), .how = FROM_STEAL);
    PLAY(model, EV_EXIT, .g = 2, ON(1));
    script_fill(model, 0, 5, 5);
    assert_int_equal(model_find_g(model, FUNC_WORKER, 2), 2);
    assert_int_equal(model_find_g(model, FUNC_MAIN, 2), NO_G);
    Note notes[8];
    assert_int_equal(model_life(model, 2, notes, 8), 4);
    assert_sentence(model, &notes[1], "P1 had no work and stole G2 from P0's queue.");
    assert_int_equal(model_life(model, 2, notes, 1), 1);
    assert_sentence(model, &notes[0], "G2 (worker) finished on P1.");
    model_free(model);
}
