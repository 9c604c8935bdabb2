/* The range of values that a plot or a chart of one measure shows. */
#pragma once

#include "app/sweep/sweep.h"

typedef struct {
    double low, high;
    int32_t steps; /* between its ticks */
} Scale;

/* From the least mean to the most. */
Scale scale_of_means(const Sweep *sweep, size_t measure);

/* It holds every mean and nine runs in ten, in a few equal, round steps. */
Scale scale_of_spread(const Sweep *sweep, size_t measure);

/* The value that is so many parts of the whole up the scale. */
Label scale_label(const Scale *scale, const Measure *measure, int32_t parts, int32_t whole);
