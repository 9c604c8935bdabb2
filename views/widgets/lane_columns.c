#include "views/widgets/lane_columns.h"

#include <math.h>

static int32_t busy_of(const Span *span)
{
    return span->kind == SPAN_RUNNING ? FULLY_BUSY : span->kind == SPAN_MANY ? span->busy : 0;
}

/* Sums up [from, to). No span before `first` reaches into it. */
static Span sum_up(const Lane *lane, size_t first, Nanos from, Nanos to, Nanos now)
{
    Span longest = {.kind = SPAN_GONE};
    Span many = {.kind = SPAN_MANY, .partner = NO_ID};
    Nanos most = -1;
    Nanos whole = 0;
    double busy = 0;
    double most_busy = 0;
    bool short_run = false;
    for (size_t i = first; i < lane->count && lane->spans[i].start < to; i++) {
        const Span *span = &lane->spans[i];
        const bool last = i + 1 == lane->count;
        const Nanos end = last ? now + 1 : span[1].start;
        const Nanos length = nanos_min(end, to) - nanos_max(span->start, from);
        const double span_busy = (double)length * busy_of(span);
        whole += length;
        busy += span_busy;
        if (span->start >= from) {
            span_take_marks(&many, span);
            short_run |= span->kind == SPAN_RUNNING && end <= to && !last;
        }
        if (length > most) {
            most = length;
            longest = *span;
        }
        if (span_busy > most_busy) {
            most_busy = span_busy;
            many.func = span->func;
            many.home = span->home;
        }
    }

    if (busy > 0 && (most < whole / 4 || longest.kind == SPAN_MANY ||
                     (short_run && longest.kind == SPAN_IDLE))) {
        many.busy = (uint8_t)fmin(FULLY_BUSY, ceil(busy / (double)whole));
        return many;
    }
    longest.kind = longest.kind == SPAN_MANY ? SPAN_IDLE : longest.kind;
    longest.marks = longest.loot = 0;
    span_take_marks(&longest, &many);
    return longest;
}

void lane_columns_fill(LaneColumns *columns, const Lane *lane, Window window, int32_t width,
                       Nanos now)
{
    size_t first = lane_find(lane, window.start);
    first = first == lane->count ? 0 : first;
    Nanos from = window.start;
    for (columns->count = 0; columns->count < width && from <= now; columns->count++) {
        const Nanos to = window_column(window, columns->count + 1, width);
        while (first + 1 < lane->count && lane->spans[first + 1].start <= from)
            first++;
        columns->at[columns->count] = sum_up(lane, first, from, to, now);
        from = to;
    }
}
