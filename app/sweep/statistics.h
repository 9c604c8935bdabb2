/* What many values of one figure have in common. */
#pragma once

#include <stddef.h>

typedef enum {
    STAT_MEAN,
    STAT_SD, /* of a sample: 0 for one value */
    STAT_MIN,
    STAT_P5, /* percentiles go by nearest rank, so each is a value that occurred */
    STAT_P25,
    STAT_P50,
    STAT_P75,
    STAT_P95,
    STAT_MAX,
    STAT_COUNT
} Statistic;

typedef struct {
    double of[STAT_COUNT];
} Statistics;

/* Sorts the values. With none, all is 0. */
Statistics statistics_of(double *values, size_t count);

/* "mean", "p95". */
const char *statistic_name(Statistic statistic);
