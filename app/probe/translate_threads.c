/* Records of threads and their Ps. Go takes a P from a thread in a syscall in several places, some
 * of which have no record, so a HANDOFF is given out when a record shows where the P went. */
#include "app/probe/translator.h"

/* Threads are numbered in the order in which they first take a P. Past this many, a new one has the
 * number of one that has ended. */
enum { THREADS_BEFORE_REUSE = 32 };

int32_t translate_thread(const Translator *translator, int32_t id)
{
    const IdEntry *entry = id_map_find(&translator->threads, (uint32_t)id);
    return entry ? (int32_t)entry->number : NO_ID;
}

int32_t translator_thread_id(const Translator *translator, int32_t m)
{
    return translator->thread_ids[m];
}

int32_t translate_new_thread(Translator *translator, int32_t id)
{
    int32_t m = translator->model->m_count;
    if (m >= THREADS_BEFORE_REUSE && translator->retired_count > 0)
        m = translator->retired[--translator->retired_count];
    else if (m < MAX_THREADS)
        translator_emit(translator, event_on(EV_THREAD, 0, NO_ID, m));
    else
        translate_refuse(translator, "the program has more than the limit of %d threads",
                         MAX_THREADS);
    if (translator->fault[0])
        return NO_ID;
    id_map_add(&translator->threads, (uint32_t)id)->number = (uint64_t)m;
    translator->thread_ids[m] = id;
    return m;
}

/* `by` is what to say if no record has said who took the P. */
static void hand_off(Translator *translator, int32_t p, int32_t to, Handoff by)
{
    const Model *model = translator->model;
    if (model->ps[p].state != P_SYSCALL)
        return;
    if (translator->taken[p] != NOT_TAKEN)
        by = (Handoff)translator->taken[p];
    else if (model->watched.paused)
        by = TAKEN_BY_RUNTIME;
    Event event = event_on(EV_HANDOFF, by, p, model->ps[p].m);
    event.other = to;
    translator->taken[p] = NOT_TAKEN;
    translator_emit(translator, event);
}

void translate_lose_p(Translator *translator, int32_t m)
{
    if (m != NO_ID && translator->model->ms[m].p != NO_ID)
        hand_off(translator, translator->model->ms[m].p, NO_ID, TAKEN_BY_SYSMON);
}

void translate_hold(Translator *translator, int32_t m, int16_t p, AcquireReason why)
{
    const Model *model = translator->model;
    if (m == NO_ID || model->ps[p].m == m)
        return;
    translate_lose_p(translator, m);
    if (model->ms[m].g != NO_G)
        why = ACQUIRE_AFTER_SYSCALL;
    else if (model->ps[p].state == P_SYSCALL)
        why = ACQUIRE_BY_HANDOFF;
    hand_off(translator, p, m, why == ACQUIRE_AFTER_SYSCALL ? TAKEN_BY_RETURN : TAKEN_BY_SYSMON);
    translator_emit(translator, event_on(EV_ACQUIRE, why, p, m));
}

/* The goroutine that lowers GOMAXPROCS goes on running, on P0 if its own P is removed. */
static void change_p(Translator *translator, int32_t m, int16_t p)
{
    const ModelM *thread = &translator->model->ms[m];
    Event event = event_on(EV_PARK, WAIT_NAMED, thread->p, m);
    event.g = thread->g;
    translator_emit(translator, event);
    translator_emit(translator, event_on(EV_RELEASE, RELEASE_REMOVED, event.p, m));
    translate_hold(translator, m, p, ACQUIRE_FOR_WORK);
    event.kind = EV_RUN;
    event.how = FROM_WAIT;
    event.p = p;
    event.value = translator->model->ps[p].tick;
    translator_emit(translator, event);
}

void translate_acquire(Translator *translator, const Record *record)
{
    const Model *model = translator->model;
    const int32_t known = translate_thread(translator, record->m);
    const int32_t m = known != NO_ID ? known : translate_new_thread(translator, record->m);
    if (m != NO_ID && model->ms[m].state == M_RUNNING && model->ms[m].p >= model->settings.procs)
        change_p(translator, m, record->p);
    else
        translate_hold(translator, m, record->p, (AcquireReason)record->how);
}

void translate_release(Translator *translator, const Record *record)
{
    if (translator->model->ps[record->p].state == P_SYSCALL)
        translator->taken[record->p] = TAKEN_AT_ONCE;
    else
        translator_emit(translator, translate_event(translator, record, EV_RELEASE));
}

void translate_take(Translator *translator, const Record *record)
{
    translator->taken[record->p] = record->how;
}

void translate_leave_idle(Translator *translator, const Record *record)
{
    hand_off(translator, record->p, NO_ID, TAKEN_BY_SYSMON);
}

void translate_sleep(Translator *translator, const Record *record)
{
    Event event = translate_event(translator, record, EV_SLEEP);
    if (event.m == NO_ID)
        return;
    event.value = translator_event_time(translator, (Nanos)record->value);
    translator_emit(translator, event);
    if (record->how == SLEEP_EXITED) {
        id_map_remove(&translator->threads, id_map_find(&translator->threads, (uint32_t)record->m));
        translator->retired[translator->retired_count++] = event.m;
    }
}

void translate_procs(Translator *translator, const Record *record)
{
    if (record->a > MAX_PROCS)
        translate_refuse(translator, "the program set GOMAXPROCS to %u, past the limit of %d",
                         record->a, MAX_PROCS);
    Event event = event_saying(EV_SET, SET_CHANGE, SETTING_PROCS, NULL);
    event.value = record->a;
    translator_emit(translator, event);
}

void translate_collector(Translator *translator, const Record *record)
{
    const Model *model = translator->model;
    if (record->how == WORLD_HAS_STOPPED) {
        for (int32_t p = 0; p < model->p_count; p++)
            hand_off(translator, p, NO_ID, TAKEN_BY_RUNTIME);
        return;
    }
    for (int32_t p = model->settings.procs; record->how == GC_PAUSE_END && p < model->p_count; p++)
        if (model->ps[p].state != P_REMOVED)
            translator_emit(translator, event_on(EV_RELEASE, RELEASE_REMOVED, p, NO_ID));
    const char *purpose =
        record->how == GC_PAUSE_BEGIN ? translator->pauses[record->a % PROBE_PAUSES].text : NULL;
    Event event = translate_event(translator, record, EV_GC);
    event.text = purpose ? purpose : "";
    translator_emit(translator, event);
}

void translate_block(Translator *translator, const Record *record)
{
    Event event = event_on(record->how ? EV_BLOCK : EV_UNBLOCK, 0, NO_ID,
                           translate_thread(translator, (int32_t)record->a));
    event.value = record->how ? translator_event_time(translator, (Nanos)record->value) : 0;
    if (event.m != NO_ID)
        translator_emit(translator, event);
}
