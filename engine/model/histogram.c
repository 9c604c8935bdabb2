/* Each power of two is a row of 128 equal buckets, so a bucket is under 1 % wide. A bucket
 * remembers its largest value, which lets a percentile be a time that really occurred: ten waits
 * of exactly 300ms give 300ms, not a bucket's edge. Only rows in use take memory. */
#include "engine/model/histogram.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/limits.h"
#include "engine/base/memory.h"

enum { COLUMN_BITS = 7, COLUMNS = 1 << COLUMN_BITS, ROWS = 64 - COLUMN_BITS };
_Static_assert((int)ROWS == (int)HISTOGRAM_ROWS, "a row for each power of two");

size_t histogram_bucket_count(const void *rows)
{
    return (size_t)((const HistogramRows *)rows)->used * COLUMNS;
}

static NEVER_INLINE void add_row(HistogramRows *rows, uint32_t row)
{
    const size_t before = histogram_bucket_count(rows);
    rows->buckets = memory_resize(rows->buckets, before + COLUMNS, sizeof(HistogramBucket));
    memset(&rows->buckets[before], 0, COLUMNS * sizeof(HistogramBucket));
    rows->place[row] = ++rows->used;
}

static inline void add_to_bucket(Histogram *histogram, Nanos value, uint64_t count)
{
    const uint64_t bits = (uint64_t)value;
    const uint32_t row = bits < COLUMNS ? 0 : ROWS - (uint32_t)__builtin_clzll(bits);
    const uint64_t column = (row == 0 ? bits : bits >> (row - 1)) % COLUMNS;
    HistogramRows *rows = &histogram->rows;
    if (rows->place[row] == 0)
        add_row(rows, row);
    HistogramBucket *bucket = &rows->buckets[(size_t)(rows->place[row] - 1) * COLUMNS + column];
    bucket->count += count;
    bucket->largest = nanos_max(bucket->largest, value);
}

/* Walks the buckets that hold something, in rising order; *cursor starts at 0. */
static const HistogramBucket *next_bucket(const Histogram *histogram, uint32_t *cursor)
{
    const HistogramRows *rows = &histogram->rows;
    uint32_t column = *cursor % COLUMNS;
    for (uint32_t row = *cursor / COLUMNS; rows->used > 0 && row < ROWS; row++, column = 0) {
        if (rows->place[row] == 0)
            continue;
        const HistogramBucket *buckets = &rows->buckets[(size_t)(rows->place[row] - 1) * COLUMNS];
        while (column < COLUMNS && buckets[column].count == 0)
            column++;
        if (column < COLUMNS) {
            *cursor = row * COLUMNS + column + 1;
            return &buckets[column];
        }
    }
    return NULL;
}

void histogram_add(Histogram *histogram, Nanos value)
{
    value = nanos_max(value, 0);
    histogram->min = histogram->count == 0 ? value : nanos_min(histogram->min, value);
    histogram->max = nanos_max(histogram->max, value);
    histogram->count++;
    histogram->sum += (double)value;
    add_to_bucket(histogram, value, 1);
}

Nanos histogram_percentile(const Histogram *histogram, double percent)
{
    const double rank = ceil(percent * (double)histogram->count / 100);
    if (rank <= 1)
        return histogram->min;
    uint64_t seen = 0;
    uint32_t cursor = 0;
    for (const HistogramBucket *bucket; (bucket = next_bucket(histogram, &cursor)) != NULL;) {
        seen += bucket->count;
        if ((double)seen >= rank)
            return bucket->largest;
    }
    return histogram->max;
}

void histogram_bin(const Histogram *histogram, const Nanos *ends, uint64_t *bins, uint32_t count)
{
    memset(bins, 0, count * sizeof *bins);
    uint32_t cursor = 0;
    uint32_t bin = 0;
    for (const HistogramBucket *bucket;
         count > 0 && (bucket = next_bucket(histogram, &cursor)) != NULL;) {
        while (bin + 1 < count && bucket->largest >= ends[bin])
            bin++;
        bins[bin] += bucket->count;
    }
}

void histogram_merge(Histogram *into, const Histogram *from)
{
    if (from->count == 0)
        return;
    into->min = into->count == 0 ? from->min : nanos_min(into->min, from->min);
    into->max = nanos_max(into->max, from->max);
    into->count += from->count;
    into->sum += from->sum;
    uint32_t cursor = 0;
    for (const HistogramBucket *bucket; (bucket = next_bucket(from, &cursor)) != NULL;)
        add_to_bucket(into, bucket->largest, bucket->count);
}

bool histogram_is_sound(const void *item)
{
    const Histogram *histogram = item;
    const HistogramRows *rows = &histogram->rows;
    bool sound = histogram->max >= histogram->min && histogram->sum >= 0;
    uint32_t used = 0;
    for (uint32_t row = 0; sound && row < ROWS; row++) {
        sound = rows->place[row] <= rows->used;
        used += rows->place[row] != 0;
    }
    uint32_t cursor = 0;
    for (const HistogramBucket *bucket;
         sound && (bucket = next_bucket(histogram, &cursor)) != NULL;)
        sound = bucket->largest <= histogram->max;
    return sound && used == rows->used;
}

void histogram_free(Histogram *histogram)
{
    free(histogram->rows.buckets);
    *histogram = (Histogram){0};
}
