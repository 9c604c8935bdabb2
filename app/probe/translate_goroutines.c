/* Records of where goroutines go. A record names only the place that a G comes to: the model knows
 * where it was. */
#include <string.h>

#include "app/probe/translator.h"

enum { MAIN_G = 1, FAIRNESS_TICKS = 61 };

/* An event of a G that enters a queue. */
static Event arrival(const Translator *translator, const Record *record, EventKind kind)
{
    Event event = translate_event(translator, record, kind);
    event.p = record->how == QUEUE_GLOBAL ? NO_ID : event.p;
    return event;
}

void translate_spawn(Translator *translator, const Record *record)
{
    Name *func = record->g == MAIN_G
                     ? &translator->main
                     : &translator->funcs[record->a < PROBE_FUNCS ? record->a : PROBE_FUNCS - 1];
    Event event = arrival(translator, record, EV_SPAWN);
    event.other = translate_name(translator, NAME_FUNC, func);
    event.value = (GId)record->value;
    event.extra = ++func->started;
    event.line = func->line;
    if (record->how == NO_QUEUE) { /* a coroutine, or a thread of C that calls into Go */
        event.kind = EV_SEEN_G;
        event.how = SEEN_WAITING;
        event.value = event.other;
        event.other = NO_ID;
    }
    translator_emit(translator, event);
}

void translate_ready(Translator *translator, const Record *record)
{
    Event event = arrival(translator, record, EV_READY);
    const ModelG *g = model_g(translator->model, record->g);
    event.other = (int32_t)record->a;
    event.value = record->b;
    if (g && g->place == G_WAITING) {
        const bool by_unlock = event.other == WAKER_UNLOCK || event.other == WAKER_STARVING;
        event.other =
            by_unlock && (g->reason != WAIT_MUTEX || record->b == NO_G) ? WAKER_OTHER : event.other;
        const IdEntry *chan = g->reason == WAIT_SELECT
                                  ? id_map_find(&translator->chans.indexes, record->value)
                                  : NULL;
        event.extra = chan ? (uint32_t)chan->number + 1 : 0;
        translate_end_wait(translator, g);
    } else if (event.m != NO_ID) {
        translate_lose_p(translator, event.m);
    }
    translator_emit(translator, event);
}

void translate_yield(Translator *translator, const Record *record)
{
    Event event = translate_event(translator, record, record->a == 0 ? EV_YIELD : EV_PREEMPT);
    if (record->a != 0)
        event.how = record->how == QUEUE_RUNNEXT ? BY_PAUSE : (uint8_t)(record->a - 1);
    translator_emit(translator, event);
}

void translator_flush(Translator *translator)
{
    const Event moving = translator->moving;
    translator->moving.count = 0;
    if (moving.count > 0)
        translator_emit(translator, moving);
}

void translate_move(Translator *translator, const Record *record)
{
    const ModelG *g = model_g(translator->model, record->g);
    const bool spills = record->how == QUEUE_GLOBAL;
    if (g && g->place == G_GLOBAL && spills) /* it was held back while the collector ran */
        return;
    Event event = event_on(spills ? EV_SPILL : EV_REFILL, spills ? record->a : 0,
                           spills && g ? g->p : record->p, translate_thread(translator, record->m));
    event.extra = spills ? record->b : 0;
    event.gs = translator->moved;
    Event *moving = &translator->moving;
    if (moving->kind != event.kind || moving->p != event.p || moving->m != event.m ||
        moving->count == MOST_STOLEN)
        translator_flush(translator);
    if (moving->count == 0)
        *moving = event;
    translator->moved[moving->count++] = record->g;
}

static void set_locked(Translator *translator, const Record *record, bool locked)
{
    const ModelG *g = model_g(translator->model, record->g);
    if (!g || g->locked == locked)
        return;
    Event event = translate_event(translator, record, EV_LOCK_THREAD);
    event.how = locked ? THREAD_LOCK : THREAD_UNLOCK;
    translator_emit(translator, event);
}

void translate_lock_thread(Translator *translator, const Record *record)
{
    set_locked(translator, record, record->how == THREAD_LOCK);
}

static From origin_of(const Translator *translator, const ModelG *g, const Record *record)
{
    switch (g ? (GPlace)g->place : G_FREE) {
    case G_RUNNEXT:
        return FROM_RUNNEXT;
    case G_GLOBAL:
        return FROM_GLOBAL;
    case G_SYSCALL:
        return FROM_SYSCALL;
    case G_WAITING:
        return (From)record->how;
    case G_LOCAL:
    case G_RUNNING:
    case G_FREE:
        break;
    }
    return translator->stolen[record->p] == record->g ? FROM_STEAL : FROM_LOCAL;
}

void translate_run(Translator *translator, const Record *record)
{
    Event event = translate_event(translator, record, EV_RUN);
    if (event.m == NO_ID)
        event.m = (int16_t)translate_new_thread(translator, record->m);
    const ModelG *g = model_g(translator->model, record->g);
    event.how = (uint8_t)origin_of(translator, g, record);
    if (event.how == FROM_SYSCALL) /* Go takes a P back from a syscall without a word */
        translate_hold(translator, event.m, record->p, ACQUIRE_AFTER_SYSCALL);
    else if (g && g->place == G_WAITING)
        translate_end_wait(translator, g);
    const ModelP *p = &translator->model->ps[record->p];
    event.value = record->a;
    event.extra =
        event.how == FROM_GLOBAL && (record->a - 1) % FAIRNESS_TICKS == 0 && !p->look.stealing
            ? RUN_FOR_FAIRNESS
            : RUN_IN_TURN;
    translator->stolen[record->p] = NO_G;

    const bool own =
        event.how == FROM_RUNNEXT || event.how == FROM_LOCAL || event.how == FROM_STEAL;
    if (model_queued_on(p) - own != record->b)
        translate_refuse(translator,
                         "the program contradicts itself: P%d has %u goroutines queued beside G%u, "
                         "and its events add up to %d",
                         record->p, record->b, record->g, (int32_t)model_queued_on(p) - own);
    translator_emit(translator, event);
    if (record->value != 0)
        set_locked(translator, record, true);
}

void translate_park(Translator *translator, const Record *record)
{
    if (record->b != 0)
        set_locked(translator, record, false);
    Event event = translate_event(translator, record, EV_PARK);
    if (event.how == WAIT_SEND || event.how == WAIT_RECV || event.how == WAIT_MUTEX) {
        event.other = translate_begin_wait(translator, record);
        event.how = event.other == NO_ID ? WAIT_NAMED : event.how;
    }
    if (event.how == WAIT_NAMED)
        event.other = translate_name(translator, NAME_REASON,
                                     &translator->reasons[record->a % PROBE_REASONS]);
    else if (event.how == WAIT_SLEEP)
        event.value = translator_event_time(translator, (Nanos)record->value);
    else if (event.how == WAIT_NET || event.how == WAIT_SELECT)
        event.value = NEVER;
    else if (event.how == WAIT_MUTEX && (size_t)event.other < translator->model->mutexes.count)
        event.value = translator->model->mutexes.items[event.other].holder;
    translator_emit(translator, event);
}

void translate_exit(Translator *translator, const Record *record)
{
    if (record->b != 0)
        set_locked(translator, record, false);
    translator_emit(translator, translate_event(translator, record, EV_EXIT));
}

void translate_signal(Translator *translator, const Record *record)
{
    Event event = event_on(EV_SIGNAL, record->how, record->p, translator->model->ps[record->p].m);
    event.value = nanos_max((Nanos)record->value, 0);
    if (event.m != NO_ID)
        translator_emit(translator, event);
}

void translate_syscall(Translator *translator, const Record *record)
{
    const ModelG *g = model_g(translator->model, record->g);
    Event event = translate_event(translator, record, EV_SYSCALL);
    event.how = g && strcmp(model_func_name(translator->model, g->func), BLOCKER_NAME) == 0
                    ? SYSCALL_BY_BLOCK
                    : SYSCALL_BY_PROGRAM;
    event.value = NEVER;
    translator->taken[record->p] = NOT_TAKEN;
    translator_emit(translator, event);
}

void translate_search(Translator *translator, const Record *record)
{
    translator_emit(translator, event_on(EV_SEARCH, SEARCH_SPINNING, record->p,
                                         translate_thread(translator, record->m)));
}

void translate_ask_roll(Translator *translator, const Record *record)
{
    Event event = event_on(EV_ASK_ROLL, 0, record->p, translate_thread(translator, record->m));
    event.other = (int32_t)record->a;
    event.value = record->b;
    translator_emit(translator, event);
}

void translate_steal(Translator *translator, const Record *record)
{
    const bool failed = record->kind == RECORD_FAILED_ROLL;
    Event event = event_on(EV_ROLL,
                           failed          ? ROLL_FAILED
                           : record->b > 0 ? ROLL_STOLE
                                           : ROLL_EMPTY,
                           record->p, translate_thread(translator, record->m));
    event.other = (int32_t)record->a;
    event.value = (int64_t)(record->value >> 32);
    event.extra = (uint32_t)record->value;
    if (failed || event.extra != 0)
        translator_emit(translator, event);
    if (failed)
        return;
    GId gs[LONGEST_PAYLOAD / sizeof(GId)];
    memcpy(gs, record + 1, record->b * sizeof(GId));
    event.kind = EV_STEAL;
    event.how = record->how;
    event.extra = record->g;
    event.count = record->b;
    event.gs = record->b > 0 ? gs : NULL;
    translator->stolen[record->p] = record->b > 0 ? gs[record->b - 1] : NO_G;
    translator_emit(translator, event);
}
