/* Telling the world. One rule keeps the stream causal: emit before making a G or a P visible to
 * other threads, and after claiming one. */
#pragma once

#include <string.h>

#include "engine/sched/sched.h"

#define KIND_BIT(kind) (UINT64_C(1) << (kind))

/* Emits an event about the given P and M, either of which may be NULL. */
static inline void emit_about(M *m, const P *p, const M *subject, Event event)
{
    const uint64_t kinds_with_other =
        KIND_BIT(EV_START) | KIND_BIT(EV_NAME) | KIND_BIT(EV_SET) | KIND_BIT(EV_SPAWN) |
        KIND_BIT(EV_PARK) | KIND_BIT(EV_READY) | KIND_BIT(EV_ROLL) | KIND_BIT(EV_STEAL) |
        KIND_BIT(EV_CONTEND) | KIND_BIT(EV_ASK_ROLL) | KIND_BIT(EV_HANDOFF) | KIND_BIT(EV_BURST);
    Sched *sched = m->sched;
    event.t = m->now;
    event.p = (int16_t)(p ? p->id : NO_ID);
    event.m = (int16_t)(subject ? subject->id : NO_ID);
    if (!(kinds_with_other & KIND_BIT(event.kind)))
        event.other = NO_ID;
    if (event_payload(event.kind) == PAYLOAD_TEXT)
        event.count = (uint32_t)strlen(event.text);
    stream_put(&sched->stream, m->thread, &event);
    if (atomic_load_explicit(&sched->listened_kinds, memory_order_relaxed) & KIND_BIT(event.kind))
        sched->listener(sched->listener_context, m, &event);
}

/* Emits an event about m itself, and the P that it holds. */
static inline void emit(M *m, Event event)
{
    emit_about(m, m->p, m, event);
}

/* Emits an event that names the first `count` Gs of p's batch. */
static inline void emit_batch(M *m, P *p, uint32_t count, Event event)
{
    for (uint32_t i = 0; i < count; i++)
        p->batch_ids[i] = p->batch[i]->id;
    event.count = count;
    event.gs = p->batch_ids;
    emit_about(m, p, m, event);
}
