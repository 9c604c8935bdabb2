/* Emitting events, which are all that the rest of the program sees of the scheduler. One rule keeps
 * the stream causal: emit before making a G or a P visible to other threads, and after claiming
 * one. */
#pragma once

#include <string.h>

#include "engine/sched/sched.h"

/* Inline, and field by field, so that an event is built right in its cell. Copying a struct that
 * has just been filled in stalls the CPU for longer than a dispatch takes. */
static ALWAYS_INLINE void emit_from(M *m, const P *p, const M *subject, const Event *draft)
{
    Sched *sched = m->sched;
    const EventKind kind = draft->kind;
    const bool has_text = event_payload(kind) == PAYLOAD_TEXT && draft->text;
    const uint32_t count = has_text ? (uint32_t)strlen(draft->text) : draft->count;
    const uint64_t place =
        count == 0 ? stream_claim(&sched->stream, m->thread, 1)
                   : stream_claim_with(&sched->stream, m->thread, kind, draft->text, count);
    StreamCell *cell = stream_cell(&sched->stream, place);
    Event *event = &cell->event;
    event->t = m->now;
    event->value = draft->value;
    event->g = draft->g;
    event->other = event_needs(kind, PRODUCER_ENGINE, HAS_OTHER) ? draft->other : NO_ID;
    event->extra = draft->extra;
    event->line = draft->line;
    event->p = (int16_t)(p ? p->id : NO_ID);
    event->m = (int16_t)(subject ? subject->id : NO_ID);
    event->kind = draft->kind;
    event->how = draft->how;
    event->count = count;
    event->text = draft->text;
    if (atomic_load_explicit(&sched->stream.listened[kind], memory_order_relaxed))
        sched->stream.listener(sched->stream.listener_context, m->thread, event);
    stream_publish(cell, place);
}

/* Emits an event about the given P and M, either of which may be NULL. */
static ALWAYS_INLINE void emit_about(M *m, const P *p, const M *subject, Event event)
{
    emit_from(m, p, subject, &event);
}

/* Emits an event about m itself, and the P that it holds. */
static ALWAYS_INLINE void emit(M *m, Event event)
{
    emit_from(m, m->p, m, &event);
}

/* Emits an event that names the first `count` Gs of p's batch. */
static ALWAYS_INLINE void emit_batch(M *m, P *p, uint32_t count, Event event)
{
    for (uint32_t i = 0; i < count; i++)
        p->batch_ids[i] = p->batch[i]->id;
    event.count = count;
    event.gs = count > 0 ? p->batch_ids : NULL;
    emit_from(m, p, m, &event);
}
