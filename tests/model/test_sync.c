/* Channels and mutexes in the model: their lines, their blocked time, and deadlocks in words. */
#include "tests/support/test.h"

#include "engine/model/cycles.h"
#include "engine/model/summary.h"
#include "engine/model/wait_lines.h"
#include "engine/report/sentence.h"
#include "tests/support/run.h"
#include "tests/support/script.h"

static const char *line_of(const Model *model, const WaitLine *line)
{
    static char ids[256];
    Text text = TEXT_IN(ids);
    for (WaiterId w = line->head; w; w = model->waiters.items[w].next)
        text_addf(&text, "%s%u", text.length ? " " : "", model->gs[model->waiters.items[w].g].id);
    assert_true(wait_lines_are_sound(model));
    return ids;
}

static void park(Model *model, GId g, WaitReason reason, int32_t object, GId holder)
{
    script_run(model, 0, g);
    PLAY(model, EV_PARK, .g = g, ON(0), .how = reason, .other = object, .value = holder);
}

static void wake(Model *model, GId g, Waker waker)
{
    PLAY(model, EV_READY, .g = g, ON(0), .how = QUEUE_RUNNEXT, .other = waker);
}

static void assert_refused(const Model *model, Event event, const char *why)
{
    Model *copy = model_clone(model);
    event.t = model->now;
    assert_false(model_apply(copy, &event));
    if (!strstr(copy->violation, why))
        fail_msg("refused with: %s", copy->violation);
    model_free(copy);
}

static Nanos blocked_of(const Model *model, size_t func, Nanos now)
{
    Summary summary = summary_of(model, now);
    const Nanos blocked = summary.funcs[func].blocked;
    summary_free(&summary);
    return blocked;
}

TEST(a_channel_must_agree_with_its_past)
{
    Model *model = script_model(MODEL_FIGURES, 1);
    script_run(model, 0, 1);
    PLAY(model, EV_CHAN, .how = CHAN_OP_MAKE, .other = 0, .extra = 2);
    PLAY(model, EV_CHAN, .how = CHAN_OP_SEND, .other = 0, .value = 1, .extra = 2);
    const Event send = EVENT(EV_CHAN, .how = CHAN_OP_SEND, .other = 0, .value = 2, .extra = 2);
    assert_refused(model, EVENT(EV_CHAN, .how = CHAN_OP_SEND, .other = 0, .value = 1, .extra = 2),
                   "another number");
    assert_refused(model, EVENT(EV_CHAN, .how = CHAN_OP_SEEN, .other = 0, .value = 3, .extra = 2),
                   "cannot hold");
    assert_refused(model, EVENT(EV_CHAN, .other = 1), "there is no channel 1");
    assert_refused(model, EVENT(EV_PARK, .g = 1, ON(0), .how = WAIT_SEND, .other = 0), "not as G1");
    assert_refused(model, EVENT(EV_PARK, .g = 1, ON(0), .how = WAIT_RECV, .other = 0), "not as G1");
    PLAY(model, EV_CHAN, .how = CHAN_OP_CLOSE, .other = 0, .value = 1, .extra = 2);
    assert_refused(model, send, "jobs is closed");
    PLAY(model, EV_CHAN, .how = CHAN_OP_RECV, .other = 0, .value = 0, .extra = 2);
    model_free(model);
}

TEST(a_mutex_has_one_holder)
{
    Model *model = script_model(MODEL_FIGURES, 1);
    script_run(model, 0, 1);
    PLAY(model, EV_MUTEX, .how = MUTEX_OP_MAKE, .other = 0);
    assert_refused(model, EVENT(EV_MUTEX, .how = MUTEX_OP_UNLOCK, .other = 0), "not locked");
    PLAY(model, EV_MUTEX, .how = MUTEX_OP_LOCK, .g = 2, .other = 0);
    assert_refused(model, EVENT(EV_MUTEX, .how = MUTEX_OP_LOCK, .g = 1, .other = 0), "G2 holds mu");
    assert_refused(model, EVENT(EV_MUTEX, .how = MUTEX_OP_UNLOCK, .other = 0, .value = 1),
                   "G1 does not wait");
    assert_refused(model, EVENT(EV_PARK, .g = 1, ON(0), .how = WAIT_MUTEX, .other = 0, .value = 3),
                   "not as G1");
    model_free(model);
}

TEST(a_woken_waiter_that_loses_the_mutex_keeps_its_turn)
{
    Model *model = script_model(MODEL_FULL, 1);
    const ModelSync *mutex = &model->mutexes.items[0];
    for (GId g = 2; g <= 4; g++)
        park(model, g, WAIT_MUTEX, 0, 1);
    wake(model, 2, WAKER_UNLOCK);
    assert_string_equal(line_of(model, &mutex->lockers), "3 4");
    assert_int_equal(mutex->holder, NO_G);
    PLAY(model, EV_RUN, .g = 2, ON(0), .how = FROM_RUNNEXT);
    PLAY(model, EV_PARK, .g = 2, ON(0), .how = WAIT_MUTEX, .other = 0, .value = 7);
    assert_string_equal(line_of(model, &mutex->lockers), "2 3 4");
    assert_int_equal(mutex->holder, 7);
    model_free(model);
}

TEST(a_select_stands_in_several_lines_and_is_blocked_once)
{
    Model *model = script_model(MODEL_FULL, 1);
    PLAY(model, EV_NAME, .how = NAME_CHAN, .other = 1, .text = "results");
    park(model, 1, WAIT_RECV, 0, NO_G);
    assert_refused(model, EVENT(EV_CHAN, .how = CHAN_OP_SELECT_RECV, .g = 1, .other = 0), "select");
    park(model, 2, WAIT_SELECT, NO_ID, NO_G);
    PLAY(model, EV_CHAN, .how = CHAN_OP_SELECT_RECV, .g = 2, .other = 0);
    PLAY(model, EV_CHAN, .how = CHAN_OP_SELECT_SEND, .g = 2, .other = 1);
    park(model, 3, WAIT_RECV, 0, NO_G);
    assert_string_equal(line_of(model, &model->chans.items[0].receivers), "1 2 3");
    assert_string_equal(line_of(model, &model->chans.items[1].senders), "2");
    assert_int_equal(blocked_of(model, FUNC_WORKER, 10), 30);
    wake(model, 2, WAKER_CHAN);
    assert_string_equal(line_of(model, &model->chans.items[0].receivers), "1 3");
    assert_string_equal(line_of(model, &model->chans.items[1].senders), "");
    model_free(model);
}

TEST(an_index_is_named_again_only_when_no_one_waits_there)
{
    Model *model = script_model(MODEL_FULL, 1);
    const Event rename = EVENT(EV_NAME, .how = NAME_CHAN, .other = 0, .text = "main.go:12");
    PLAY(model, EV_CHAN, .how = CHAN_OP_MAKE, .other = 0, .extra = 5);
    park(model, 1, WAIT_RECV, 0, NO_G);
    assert_refused(model, rename, "still wait for jobs");
    wake(model, 1, WAKER_CHAN);
    script_play(model, rename);
    assert_true(model->chans.count == 1 && !model->chans.items[0].measured);
    assert_string_equal(model_chan_name(model, 0), "main.go:12");
    model_free(model);
}

TEST(blocked_time_is_from_each_park_to_its_wake_or_to_the_end)
{
    Run *run = RUN("chan c 1\nmutex m\n"
                   "func sender\n send c\nend\nfunc locker\n lock m\n cpu 300us\n unlock m\nend\n"
                   "func main\n go sender x4\n go locker x5\n sleep 3ms\n recv c\n sleep 2ms\nend");
    Nanos since[16] = {0}, expected[8] = {0};
    int32_t func[16] = {0};
    for (const Event *event = run->events; event < run->events + run->count; event++) {
        if (event->kind == EV_SPAWN)
            func[event->g] = event->other;
        if (event->kind == EV_PARK && event->how != WAIT_SLEEP)
            since[event->g] = event->t;
        if (event->kind == EV_READY && since[event->g]) {
            expected[func[event->g]] += event->t - since[event->g];
            since[event->g] = 0;
        }
    }
    for (GId g = 1; g <= 10; g++)
        if (since[g])
            expected[func[g]] += run->model->last_exit - since[g];
    assert_true(expected[0] > 12 * MILLISECOND && expected[1] > MILLISECOND && expected[2] == 0);
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(blocked_of(run->model, i, SECOND), expected[i]);
    run_free(run);
}

static Run *philosophers(uint32_t count)
{
    static char scenario[1 << 16];
    Text text = TEXT_IN(scenario);
    for (uint32_t i = 0; i < count; i++)
        text_addf(&text, "mutex f%u\n", i);
    for (uint32_t i = 0; i < count; i++)
        text_addf(&text, "func p%u\n lock f%u\n sleep 5ms\n lock f%u\nend\n", i, i,
                  (i + 1) % count);
    text_add(&text, "func main\n");
    for (uint32_t i = 0; i < count; i++)
        text_addf(&text, " go p%u\n", i);
    text_add(&text, " wait\nend\n");
    return RUN(scenario, .sets = "procs=1");
}

static const char *ending_in(const Model *model, size_t size)
{
    static char buffer[MAX_TEXT];
    Text text = text_in(buffer, size);
    sentence_ending(&text, model);
    return strchr(buffer, ':') + 2;
}

TEST(a_cycle_is_told_whole_in_the_fullest_form_that_fits)
{
    Run *run = philosophers(3);
#define CYCLE                                                                                      \
    "all goroutines are asleep. There is a cycle: G2 (p0) holds f0 and waits for f1; G3 (p1) "     \
    "holds f1 and waits for f2; G4 (p2) holds f2 and waits for f0."
    assert_string_equal(ending_in(run->model, MAX_TEXT),
                        CYCLE " G1 (main) waits for the goroutines it started.");
    assert_string_equal(ending_in(run->model, 200), CYCLE);
    assert_string_equal(ending_in(run->model, 100), "G2 waits for G3, G3 for G4, and G4 for G2.");
    run_free(run);
}

TEST(a_cycle_of_any_length_can_be_told_in_full)
{
    Run *run = philosophers(300);
    char *whole = sentence_ending_whole(run->model);
    for (uint32_t i = 0; i < 300; i++) {
        char link[MAX_NAME];
        snprintf(link, sizeof link, "(p%u) holds f%u and waits for f%u", i, i, (i + 1) % 300);
        assert_non_null(strstr(whole, link));
    }
    assert_string_equal(ending_in(run->model, MAX_TEXT),
                        "300 goroutines wait for each other; view sync shows how.");
    free(whole);
    run_free(run);
}

TEST(a_deadlock_with_no_cycle_names_the_holder)
{
    Run *run =
        RUN("mutex m\nfunc forgets\n lock m\nend\nfunc main\n go forgets\n wait\n lock m\nend");
    assert_string_equal(ending_in(run->model, MAX_TEXT),
                        "all goroutines are asleep. G1 (main) "
                        "waits to lock m, which G2 never unlocked.");
    run_free(run);
    run = RUN("mutex m\nfunc main\n lock m\n lock m\nend");
    assert_non_null(strstr(ending_in(run->model, MAX_TEXT), "holds m and waits for it again."));
    run_free(run);
}

TEST(handing_over_a_starving_mutex_is_no_cycle)
{
    Run *run = START("mutex m\nfunc w\n repeat 5\n lock m\n cpu 2ms\n unlock m\n end\nend\n"
                     "func main\n go w x3\n wait\nend");
    uint32_t handed = 0;
    while (!run->model->ended) {
        const Event event = run_next(run);
        handed += event.kind == EV_MUTEX && event.value != NO_G;
        assert_int_equal(cycles_find(run->model).count, 0);
    }
    assert_true(handed > 0);
    run_free(run);
}

TEST(the_latest_printed_lines_are_kept_in_order)
{
    Model *model = script_model(MODEL_FULL, 1);
    script_run(model, 0, 5);
    for (uint32_t i = 0; i < OUTPUT_KEPT + 7; i++)
        PLAY(model, EV_PRINT, .g = 5, ON(0), .text = number_label(i).text);
    assert_int_equal(output_oldest(&model->output), 7);
    for (uint64_t i = 7; i < model->output.count; i++)
        assert_string_equal(output_line(&model->output, i)->text, number_label((int64_t)i).text);
    assert_int_equal(output_line(&model->output, 7)->g, 5);
    model_free(model);
}
