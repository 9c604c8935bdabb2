/* When a history is full, its newer half stays as it is and the rest is laid on a grid of equal
 * cells of time, where short pieces that start in one cell become one. Merging neighbours in pairs
 * would be simpler, but after a dozen rounds the whole distant past would be a single piece. */
#include "engine/model/lane.h"

#include <string.h>

#include "engine/base/fatal.h"
#include "engine/base/memory.h"

/* A cell keeps at most two pieces, so the old part shrinks to about a quarter of the limit. Its
 * width is a power of two, so that a later, coarser grid has its edges where this one has. */
static Nanos cell_width(Nanos duration, size_t limit)
{
    REQUIRE(limit >= MIN_PIECES);
    const Nanos least = duration / (Nanos)(limit / 8);
    Nanos width = 1;
    while (width <= least)
        width *= 2;
    return width;
}

/* Whether the piece [start, end) joins the one that began at `first`. A long one never does. */
static bool joins(Nanos first, Nanos start, Nanos end, Nanos width)
{
    return start / width == first / width && end - start < width;
}

static double busy_time(const Span *span)
{
    const double length = (double)(span[1].start - span->start);
    if (span->kind == SPAN_MANY)
        return length * span->busy / FULLY_BUSY;
    return span->kind == SPAN_RUNNING ? length : 0;
}

/* One span for those in [first, end); `end` is a span too. */
static Span merge_spans(const Span *first, const Span *end)
{
    if (end - first == 1)
        return *first;
    Span merged = {.start = first->start, .partner = NO_ID, .kind = SPAN_MANY};
    double busy = 0;
    double longest = 0;
    for (const Span *span = first; span < end; span++) {
        const double time = busy_time(span);
        merged.marks |= span->marks;
        busy += time;
        if (time > longest) {
            longest = time;
            merged.func = span->func;
            merged.home = span->home;
        }
    }
    merged.busy = (uint8_t)(busy * FULLY_BUSY / (double)(end->start - first->start) + 0.499);
    return merged;
}

static void coarsen_lane(Lane *lane, size_t limit)
{
    Span *spans = lane->spans;
    const size_t old = lane->count - limit / 2;
    const Nanos width = cell_width(spans[old].start - spans[0].start, limit);
    size_t kept = 0;
    for (size_t first = 0, end = 1; first < old; first = end++) {
        while (end < old &&
               joins(spans[first].start, spans[end].start, spans[end + 1].start, width))
            end++;
        spans[kept++] = merge_spans(&spans[first], &spans[end]);
    }
    memmove(&spans[kept], &spans[old], limit / 2 * sizeof *spans);
    lane->count = kept + limit / 2;
}

void lane_add(Lane *lane, Span span, size_t limit)
{
    if (lane->count > 0 && lane->spans[lane->count - 1].start == span.start)
        span_take_marks(&span, &lane->spans[--lane->count]); /* it lasted no time */
    if (lane->count > 0 && span.marks == 0) {
        const Span *last = &lane->spans[lane->count - 1];
        if (last->kind == span.kind && last->g == span.g && last->partner == span.partner)
            return;
    }
    if (lane->count >= limit)
        coarsen_lane(lane, limit);
    if (lane->count == lane->capacity)
        lane->spans = memory_reserve(lane->spans, &lane->capacity, lane->count + 1, sizeof span);
    span.busy = 0;
    lane->spans[lane->count++] = span;
}

/* How many of the pieces start at or before t. A Span and a Point both begin with their time. */
static size_t count_until(const void *pieces, size_t count, size_t size, Nanos t)
{
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        Nanos start = 0;
        memcpy(&start, (const char *)pieces + middle * size, sizeof start);
        if (start <= t)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

size_t lane_find(const Lane *lane, Nanos t)
{
    const size_t begun = count_until(lane->spans, lane->count, sizeof(Span), t);
    return begun == 0 ? lane->count : begun - 1;
}

static void absorb(Point *into, const Point *later)
{
    into->value = later->value;
    into->peak = later->peak > into->peak ? later->peak : into->peak;
}

static void coarsen_series(Series *series, size_t limit)
{
    Point *points = series->points;
    const size_t old = series->count - limit / 2;
    const Nanos width = cell_width(points[old].t - points[0].t, limit);
    size_t kept = 1;
    for (size_t i = 1; i < old; i++)
        if (joins(points[kept - 1].t, points[i].t, points[i + 1].t, width))
            absorb(&points[kept - 1], &points[i]);
        else
            points[kept++] = points[i];
    memmove(&points[kept], &points[old], limit / 2 * sizeof *points);
    series->count = kept + limit / 2;
}

void series_add(Series *series, Nanos t, uint32_t value, size_t limit)
{
    /* A value that lasted no time is dropped: as a peak it would colour all the time until the
     * next point. */
    if (series->count > 0 && series->points[series->count - 1].t == t)
        series->count--;
    if (series->count > 0 && series->points[series->count - 1].value == value)
        return;
    if (series->count >= limit)
        coarsen_series(series, limit);
    if (series->count == series->capacity) {
        series->points =
            memory_reserve(series->points, &series->capacity, series->count + 1, sizeof(Point));
    }
    series->points[series->count++] = (Point){t, value, value};
}

uint32_t series_peak(const Series *series, Nanos from, Nanos to)
{
    const size_t begun = count_until(series->points, series->count, sizeof(Point), from);
    uint32_t peak = 0;
    for (size_t i = begun > 0 ? begun - 1 : 0; i < series->count && series->points[i].t < to; i++)
        peak = series->points[i].peak > peak ? series->points[i].peak : peak;
    return peak;
}
