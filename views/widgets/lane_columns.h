/* A lane's history, summed up as one Span for each column of the screen. */
#pragma once

#include "views/widgets/window.h"

typedef struct {
    Span at[MOST_COLUMNS];
    int32_t count; /* those that have begun by `now` */
} LaneColumns;

/* A column is its longest span, with the marks of all that start in it; or SPAN_MANY, if no span
 * takes a good part of it. So is an idle one with a short run inside, which would else be lost. */
void lane_columns_fill(LaneColumns *columns, const Lane *lane, Window window, int32_t width,
                       Nanos now);
