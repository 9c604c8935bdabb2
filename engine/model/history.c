/* Keeps the lanes and series in step with the model. It reads the state that an event left, and
 * only of the Ps and the M that the event names. */
#include "engine/model/fold.h"

enum { ALL_PIECES = 32 * MAX_PIECES }; /* shared among the lanes, when there are many */

static const uint8_t m_spans[] = {
    [M_PARKED] = SPAN_IDLE,     [M_LOOKING] = SPAN_SEARCHING, [M_SEARCHING] = SPAN_SEARCHING,
    [M_RUNNING] = SPAN_RUNNING, [M_SYSCALL] = SPAN_SYSCALL,   [M_POLLING] = SPAN_POLLING,
    [M_RESTING] = SPAN_IDLE,    [M_RETIRING] = SPAN_IDLE,     [M_RETIRED] = SPAN_GONE,
    [M_MARKING] = SPAN_MARKING,
};

static uint8_t span_of_m(const ModelM *m)
{
    if (m->off_core && !m->blocked)
        return SPAN_OFF_CORE;
    return m->blocked && m->state != M_RUNNING ? SPAN_BLOCKED : m_spans[m->state];
}

/* A span that starts now, with the marks of the event that caused it, unless that is NULL. */
static Span span_now(const Model *model, GId id, int32_t partner, uint8_t kind, const Span *cause)
{
    const ModelG *g = id == NO_G ? NULL : model_g(model, id);
    Span span = {.start = model->now,
                 .g = id,
                 .partner = (int16_t)partner,
                 .kind = kind,
                 .home = g ? g->home : 0,
                 .func = g ? g->func : 0};
    if (cause)
        span_take_marks(&span, cause);
    return span;
}

static void record_m(Model *model, int32_t id, const Span *cause)
{
    ModelM *m = &model->ms[id];
    const Span span = span_now(model, m->g, m->p, span_of_m(m), cause);
    lane_add(&m->lane, span, model->lane_limit);
}

static void record_p(Model *model, int32_t id, const Span *cause)
{
    ModelP *p = &model->ps[id];
    Span span = span_now(model, p->g, p->m, SPAN_GONE, cause);
    if (p->m != NO_ID) {
        span.kind = span_of_m(&model->ms[p->m]);
    } else if (p->state == P_IDLE) {
        /* Before Go 1.26, a sample does not say which thread a P in a syscall belongs to. */
        const bool in_syscall = model->watched.sample.lists[LIST_STATUSES][id] == SAMPLED_SYSCALL;
        span.kind = in_syscall ? SPAN_SYSCALL : SPAN_IDLE;
    }
    lane_add(&p->lane, span, model->lane_limit);
    if (!model->watched.on)
        series_add(&p->queue, model->now, model_queued_on(p), model->lane_limit);
}

/* A span that has nothing but the event's marks. */
static Span marks_of(const Event *event)
{
    _Static_assert(MAX_PROCS - 1 <= UINT8_MAX, "Span.victim holds any P");
    switch (event->kind) {
    case EV_STEAL:
        return (Span){.marks = event->count > 0 ? MARK_STOLE : 0,
                      .victim = (uint8_t)event->other,
                      .loot = event->count < MOST_LOOT ? (uint8_t)event->count : MOST_LOOT};
    case EV_ROLL:
        return (Span){.marks = event->how == ROLL_FAILED ? MARK_FAILED : 0};
    case EV_PREEMPT:
        return (Span){.marks = MARK_PREEMPTED};
    case EV_HANDOFF:
        return (Span){.marks = MARK_HANDOFF};
    }
    return (Span){0};
}

static void share_pieces(Model *model)
{
    const size_t share = ALL_PIECES / (size_t)(model->p_count + model->m_count);
    const size_t most = share < MAX_PIECES ? share : MAX_PIECES;
    model->lane_limit = most > MIN_PIECES ? most : MIN_PIECES;
}

static void record_lanes(Model *model)
{
    share_pieces(model);
    for (int32_t p = 0; p < model->p_count; p++)
        record_p(model, p, NULL);
    for (int32_t m = 0; m < model->m_count; m++)
        record_m(model, m, NULL);
}

static void record_collector(Model *model, const Event *event)
{
    Watched *watched = &model->watched;
    const Span span = {.start = model->now,
                       .partner = NO_ID,
                       .kind = watched->paused    ? SPAN_BLOCKED
                               : watched->marking ? SPAN_RUNNING
                                                  : SPAN_IDLE,
                       .marks = event->how == GC_PAUSE_BEGIN ? MARK_PAUSE : 0};
    lane_add(&watched->collector, span, MAX_PIECES);
}

void history_record(Model *model, const Event *event)
{
    if (event->kind == EV_GC && event->how < GC_WORKER_BEGIN) {
        record_collector(model, event);
        return;
    }
    const bool new_ps =
        event->kind == EV_START || (event->kind == EV_SET && event->other == SETTING_PROCS);
    if (new_ps || event->kind == EV_THREAD)
        share_pieces(model);
    for (int32_t p = 0; new_ps && p < model->p_count; p++)
        record_p(model, p, NULL);
    if (event->kind == EV_START || event->kind == EV_WORK || event->kind == EV_PRINT ||
        event->kind == EV_CHAN || event->kind == EV_MUTEX)
        return;
    const Span cause = marks_of(event);
    if (event->p != NO_ID)
        record_p(model, event->p, &cause);
    if (event->m != NO_ID) {
        record_m(model, event->m, &cause);
        const int32_t held = model->ms[event->m].p;
        if (held != NO_ID && held != event->p)
            record_p(model, held, NULL);
    }
    if (cause.marks == MARK_STOLE)
        record_p(model, event->other, &(Span){.marks = MARK_ROBBED});
    const uint64_t alive = model->totals.created - model->totals.finished;
    series_add(&model->global_queue, model->now, model->global.length, MAX_PIECES);
    series_add(&model->threads_in_use, model->now, model->threads_held, MAX_PIECES);
    series_add(&model->alive, model->now, (uint32_t)alive, MAX_PIECES);
}

/* Every lane is brought up to date at a sample, and none in between: the lines of one sample can
 * disagree. */
static void record_sample(Model *model)
{
    const Sample *sample = &model->watched.sample;
    for (int32_t p = 0; p < model->p_count; p++) {
        series_add(&model->ps[p].queue, model->now, sample->lists[LIST_LOCAL][p],
                   model->lane_limit);
    }
    series_add(&model->global_queue, model->now, sample->figures[SAMPLE_GLOBAL], MAX_PIECES);
    series_add(&model->threads_in_use, model->now, sample->figures[SAMPLE_THREADS], MAX_PIECES);
    if (model->watched.knows & KNOWS_STATES) {
        record_lanes(model);
        const uint64_t alive = model->totals.created - model->totals.finished;
        series_add(&model->alive, model->now, (uint32_t)alive, MAX_PIECES);
    }
}

void history_record_watched(Model *model, const Event *event)
{
    if (event->kind == EV_SEEN_G)
        life_record(model, event);
    if (event->kind == EV_SAMPLE)
        record_sample(model);
    else if (event->kind == EV_GC || watched_knows(&model->watched, KNOWS_CHANGES))
        history_record(model, event);
}
