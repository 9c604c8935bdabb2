#include "tests/support/test.h"

#include "engine/base/random.h"
#include "engine/model/life.h"
#include "engine/model/wait_lines.h"
#include "engine/report/fields.h"
#include "engine/report/figures.h"
#include "engine/report/sentence.h"
#include "tests/support/script.h"

/* Mostly small, so that many events are accepted and the model gets into every state. */
static int64_t draw(Random *random, uint32_t below)
{
    static const int64_t edges[] = {-1, -2, INT64_MIN, INT64_MAX, INT32_MAX, INT16_MAX, 255};
    if (random_below(random, 16) > 0) {
        return random_below(random, below);
    }
    return random_below(random, 2) ? edges[random_below(random, COUNT_OF(edges))]
                                   : (int64_t)random_next(random);
}

static Event garbage(Random *random, const Model *model, GId *gs)
{
    Event event = {.kind = (uint8_t)draw(random, EV_KIND_COUNT)};
    while (event.kind < EV_KIND_COUNT &&
           EVENT_TRAITS[event.kind].from[PRODUCER_ENGINE].variants == 0)
        event.kind = (uint8_t)draw(random, EV_KIND_COUNT);
    if (event.kind == EV_START && random_below(random, 200) > 0) {
        event.kind = EV_RUN;
    }
    if (event.kind == EV_NAME && random_below(random, 2)) {
        event.kind = EV_SPAWN;
    }
    event.t = random_below(random, 20000) ? nanos_after(model->now, random_below(random, 2000))
                                          : draw(random, 2);
    event.how = (uint8_t)draw(random, 1 + random_below(random, 8));
    event.p = (int16_t)(draw(random, 4) % 1000 - 1);
    event.m = (int16_t)(draw(random, 6) % 2000 - 1);
    event.g = (GId)draw(random, 8);
    event.other = (int32_t)draw(random, event.kind == EV_SET ? SETTING_COUNT : 8);
    event.value = draw(random, 5);
    event.extra = (uint32_t)draw(random, 21);
    if (event.p >= 0 && event.p < model->p_count && model->ps[event.p].m != NO_ID &&
        random_below(random, 4) > 0) {
        event.m = (int16_t)model->ps[event.p].m;
        event.g = model->ps[event.p].g ? model->ps[event.p].g : event.g;
    }
    const bool on_sync = event.kind == EV_CHAN || event.kind == EV_MUTEX || event.kind == EV_PARK;
    if (on_sync && random_below(random, 2)) {
        event.other = 0;
        event.how = (uint8_t)random_below(random, WAIT_REASON_COUNT);
    }
    if (event.kind == EV_PARK && random_below(random, 4) == 0)
        event.how = random_below(random, 4) ? WAIT_SELECT : WAIT_GC;
    if (event.kind == EV_PARK && event.other == 0 && random_below(random, 4) == 0) {
        event.how = WAIT_MUTEX;
        event.value = NO_G;
    }
    if (event.kind == EV_CHAN && model->waiting[WAIT_SELECT].head) {
        event.g = model->gs[model->waiting[WAIT_SELECT].head].id;
        if (random_below(random, 2)) {
            event.how = random_below(random, 2) ? CHAN_OP_SELECT_SEND : CHAN_OP_SELECT_RECV;
            event.other = 0;
        }
    }
    if (event.kind == EV_GC && random_below(random, 2)) {
        event.how = (uint8_t)random_below(random, GC_WORKER_END + 1);
        event.extra = WORKER_IDLE;
    }
    if (event.p >= 0 && event.p < model->p_count && model->ps[event.p].state == P_MARKING)
        event = (Event){.kind = EV_GC,
                        .how = GC_WORKER_END,
                        .t = event.t,
                        .p = event.p,
                        .m = event.m,
                        .extra = WORKER_IDLE};
    const ModelG *g = model_g(model, event.g);
    if (event.kind == EV_RUN && g && g->place >= G_GLOBAL && random_below(random, 2)) {
        static const uint8_t froms[] = {
            [G_GLOBAL] = FROM_GLOBAL, [G_SYSCALL] = FROM_SYSCALL, [G_WAITING] = FROM_NET};
        event.how = froms[g->place];
        if (g->place == G_WAITING && random_below(random, 2))
            event.how = random_below(random, 2) ? FROM_COLLECTOR : FROM_WAIT;
    }
    event.count = random_below(random, 3);
    gs[0] = (GId)draw(random, 8);
    gs[1] = (GId)draw(random, 8);
    if (event_payload(event.kind) == PAYLOAD_TEXT) {
        event.text = event.count == 0 ? NULL : event.count == 1 ? "a\x1b[2J\xff" : "text";
    } else {
        event.gs = random_below(random, 50) ? gs : NULL;
    }
    return event;
}

static uint64_t count_list(const Model *model, const GList *list, GPlace place)
{
    uint64_t length = 0;
    for (Slot s = list->head; s; s = model->gs[s].next, length++) {
        assert_int_equal(model->gs[s].place, place);
        assert_ptr_equal(model_g(model, model->gs[s].id), &model->gs[s]);
    }
    assert_int_equal(length, list->length);
    return length;
}

/* Walks the whole model, as a view would, and recounts what the fold keeps by the way. */
static void assert_sound(const Model *model)
{
    uint64_t found = count_list(model, &model->global, G_GLOBAL);
    int32_t running = 0;
    for (int32_t id = 0; id < model->p_count; id++) {
        const ModelP *p = &model->ps[id];
        found += count_list(model, &p->local, G_LOCAL) + (p->runnext != 0);
        running += p->state == P_RUNNING;
        assert_true(p->m == NO_ID || model->ms[p->m].p == id);
        assert_true(p->g == NO_G || model->ms[p->m].g == p->g);
    }
    assert_true(wait_lines_are_sound(model));
    assert_int_equal(found, model->queued);
    assert_int_equal(running, model->running);
    for (int32_t id = 0; id < model->m_count; id++) {
        const ModelM *m = &model->ms[id];
        assert_true(m->p == NO_ID || model->ps[m->p].m == id);
        assert_true(m->g == NO_G || model_g(model, m->g) != NULL);
        found += m->g != NO_G;
    }
    for (size_t reason = 0; reason < WAIT_REASON_COUNT; reason++) {
        found += count_list(model, &model->waiting[reason], G_WAITING);
    }
    assert_int_equal(model->totals.created, model->totals.finished + found);
}

static void read_everything(const Model *model)
{
    char buffer[MAX_TEXT];
    Text text = TEXT_IN(buffer);
    Note notes[4];
    sentence_ending(&text, model);
    assert_true(figure_of_run(&text, "utilisation", model, model->now));
    for (size_t i = model_life(model, 3, notes, COUNT_OF(notes)); i > 0; i--) {
        sentence_write(&text, &notes[i - 1], model);
    }
    for (size_t slot = 0; slot < model->g_capacity; slot++) {
        sentence_state(&text, &model->gs[slot], model, model->now);
    }
}

/* A refused event may be any kind; one that is accepted must have a sentence. */
static bool fold_and_describe(Model *model, const Event *event)
{
    Field fields[MAX_FIELDS];
    assert_true(event_fields(event, model, fields) > 0 || event->kind >= EV_KIND_COUNT);
    if (!model_apply(model, event)) {
        assert_string_not_equal(model->violation, "");
        return false;
    }
    char buffer[MAX_TEXT];
    Text text = TEXT_IN(buffer);
    sentence_write(&text, &model->last, model);
    assert_true(text.length >= strlen("Command: "));
    assert_null(strchr(buffer, '\x1b'));
    return true;
}

TEST(the_model_stays_sound_and_every_variant_has_a_sentence_whatever_comes)
{
    uint32_t accepted[EV_KIND_COUNT] = {0};
    for (uint64_t seed = 0; seed < 60; seed++) {
        Random random = random_stream(seed, 0);
        Model *model = script_model(MODEL_FULL, 3);
        for (uint32_t i = 1; i <= 5000; i++) {
            GId gs[2];
            const Event event = garbage(&random, model, gs);
            if (fold_and_describe(model, &event)) {
                accepted[event.kind] |= 1U << event.how;
            }
            assert_sound(model);
            if (i % 500 == 0) {
                Model *copy = model_clone(model);
                model_free(model);
                model = copy;
                read_everything(model);
            }
        }
        model_free(model);
    }
    for (size_t kind = 0; kind < EV_KIND_COUNT; kind++) {
        const uint32_t all = (1U << EVENT_TRAITS[kind].from[PRODUCER_ENGINE].variants) - 1;
        if (accepted[kind] != (kind == EV_SEEN_G ? 1U << SEEN_WAITING : all)) {
            fail_msg("%s: variants %#x were told", event_name((EventKind)kind), accepted[kind]);
        }
    }
}
