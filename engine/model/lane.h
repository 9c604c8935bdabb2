/* The past, in bounded memory: what a P or an M was doing, and how long a queue was. Old history
 * is merged into coarser pieces instead of being dropped. A zeroed Lane or Series is empty. */
#pragma once

#include <stddef.h>

#include "engine/event/event.h"

typedef enum {
    SPAN_IDLE,
    SPAN_SEARCHING,
    SPAN_RUNNING,
    SPAN_SYSCALL,
    SPAN_BLOCKED,
    SPAN_POLLING,
    SPAN_GONE, /* retired or removed */
    SPAN_MANY, /* several spans, merged */
    SPAN_MARKING,
    SPAN_OFF_CORE,
} SpanKind;

/* What happened during a span, or began it. */
enum {
    MARK_STOLE = 1,
    MARK_ROBBED = 2,
    MARK_PREEMPTED = 4,
    MARK_HANDOFF = 8,
    MARK_FAILED = 16,
    MARK_PAUSE = 32,
};

enum { FULLY_BUSY = 255, MOST_LOOT = 255 };

/* Lasts until the next one starts; the last one until now. A mark starts a new span, so that it
 * sits at `start`. */
typedef struct {
    Nanos start;
    GId g;
    int16_t partner; /* a P's M or an M's P, or NO_ID */
    uint8_t kind;    /* a SpanKind */
    uint8_t marks;
    uint8_t busy; /* SPAN_MANY: the share of it that ran Gs, up to FULLY_BUSY */
    /* MARK_STOLE: from which P, and how many Gs, up to MOST_LOOT. With a `loot` of 0 neither is
     * known: in a merged span, and in one from the first release's keyframes. */
    uint8_t victim, loot;
    /* Of g, which the model may have forgotten; in SPAN_MANY, of the G that ran longest. */
    uint8_t home;
    int32_t func;
} Span;

/* Adds another span's marks to it. Of two steals, it keeps the larger. */
static inline void span_take_marks(Span *span, const Span *other)
{
    span->marks |= other->marks;
    if (other->loot > span->loot) {
        span->victim = other->victim;
        span->loot = other->loot;
    }
}

typedef struct {
    Span *spans; /* oldest first */
    size_t count, capacity;
} Lane;

/* The index of the span that holds t, or `count` if t is before the first. */
size_t lane_find(const Lane *lane, Nanos t);

typedef struct {
    Nanos t;
    uint32_t value; /* from t until the next point */
    uint32_t peak;  /* the most that it was in that time */
} Point;

typedef struct {
    Point *points; /* oldest first */
    size_t count, capacity;
} Series;

/* The highest value in [from, to); 0 before the first point. */
uint32_t series_peak(const Series *series, Nanos from, Nanos to);

/* For the fold. Each keeps at most `limit` pieces, which is at least MIN_PIECES, in amortised
 * constant time. Time never goes back. */
enum { MIN_PIECES = 128, MAX_PIECES = 2048 };
void lane_add(Lane *lane, Span span, size_t limit);
void series_add(Series *series, Nanos t, uint32_t value, size_t limit);
