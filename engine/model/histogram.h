/* Many durations in bounded memory. A zeroed Histogram is empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "engine/base/nanos.h"

enum { HISTOGRAM_ROWS = 57 };

typedef struct {
    uint64_t count;
    Nanos largest;
} HistogramBucket;

typedef struct {
    HistogramBucket *buckets; /* those of the rows in use, row by row */
    uint8_t used;
    uint8_t place[HISTOGRAM_ROWS]; /* of each row in `buckets`, from 1; 0 for an empty row */
} HistogramRows;

typedef struct {
    uint64_t count;
    Nanos min, max;
    double sum;
    HistogramRows rows;
} Histogram;

void histogram_add(Histogram *histogram, Nanos value);

/* The nearest-rank percentile: a value that was really added, at most 1 % above the true one.
 * 0 if the histogram is empty. */
Nanos histogram_percentile(const Histogram *histogram, double percent);

/* Counts the values, roughly, into `count` bins: bin i ends before ends[i], which rise. The last
 * bin also takes all that is larger. */
void histogram_bin(const Histogram *histogram, const Nanos *ends, uint64_t *bins, uint32_t count);

void histogram_merge(Histogram *into, const Histogram *from);
void histogram_free(Histogram *histogram);

/* For model_schema.c: the length of a HistogramRows' `buckets`, and whether a Histogram from a file
 * is safe to use. */
size_t histogram_bucket_count(const void *rows);
bool histogram_is_sound(const void *item);
