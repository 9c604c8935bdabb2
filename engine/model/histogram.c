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

typedef struct {
    uint64_t count;
    Nanos largest;
} Bucket;

struct HistogramRows {
    uint8_t used;
    uint8_t place[ROWS]; /* of each row in `buckets`, from 1; 0 for an empty row */
    Bucket buckets[][COLUMNS];
};

static size_t size_for(size_t rows)
{
    return sizeof(HistogramRows) + rows * sizeof(Bucket[COLUMNS]);
}

static NEVER_INLINE void add_row(Histogram *histogram, uint32_t row)
{
    HistogramRows *rows = histogram->rows ? histogram->rows : memory_alloc(1, size_for(0));
    rows = memory_resize(rows, 1, size_for(rows->used + 1U));
    memset(rows->buckets[rows->used], 0, sizeof rows->buckets[0]);
    rows->place[row] = ++rows->used;
    histogram->rows = rows;
}

static inline void add_to_bucket(Histogram *histogram, Nanos value, uint64_t count)
{
    const uint64_t bits = (uint64_t)value;
    const uint32_t row = bits < COLUMNS ? 0 : ROWS - (uint32_t)__builtin_clzll(bits);
    const uint64_t column = (row == 0 ? bits : bits >> (row - 1)) % COLUMNS;
    if (!histogram->rows || histogram->rows->place[row] == 0) {
        add_row(histogram, row);
    }
    Bucket *bucket = &histogram->rows->buckets[histogram->rows->place[row] - 1][column];
    bucket->count += count;
    bucket->largest = nanos_max(bucket->largest, value);
}

/* Walks the buckets that hold something, in rising order; *cursor starts at 0. */
static const Bucket *next_bucket(const Histogram *histogram, uint32_t *cursor)
{
    while (histogram->rows && *cursor < ROWS * COLUMNS) {
        const uint8_t place = histogram->rows->place[*cursor / COLUMNS];
        if (place == 0) {
            *cursor += COLUMNS;
            continue;
        }
        const Bucket *bucket = &histogram->rows->buckets[place - 1][(*cursor)++ % COLUMNS];
        if (bucket->count > 0) {
            return bucket;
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
    if (rank <= 1) {
        return histogram->min;
    }
    uint64_t seen = 0;
    uint32_t cursor = 0;
    for (const Bucket *bucket; (bucket = next_bucket(histogram, &cursor)) != NULL;) {
        seen += bucket->count;
        if ((double)seen >= rank) {
            return bucket->largest;
        }
    }
    return histogram->max;
}

uint64_t histogram_between(const Histogram *histogram, Nanos from, Nanos to)
{
    uint64_t count = 0;
    uint32_t cursor = 0;
    for (const Bucket *bucket;
         (bucket = next_bucket(histogram, &cursor)) != NULL && bucket->largest < to;) {
        count += bucket->largest >= from ? bucket->count : 0;
    }
    return count;
}

void histogram_bin(const Histogram *histogram, const Nanos *ends, uint64_t *bins, uint32_t count)
{
    memset(bins, 0, count * sizeof *bins);
    uint32_t cursor = 0;
    uint32_t bin = 0;
    for (const Bucket *bucket; count > 0 && (bucket = next_bucket(histogram, &cursor)) != NULL;) {
        while (bin + 1 < count && bucket->largest >= ends[bin]) {
            bin++;
        }
        bins[bin] += bucket->count;
    }
}

void histogram_merge(Histogram *into, const Histogram *from)
{
    if (from->count == 0) {
        return;
    }
    into->min = into->count == 0 ? from->min : nanos_min(into->min, from->min);
    into->max = nanos_max(into->max, from->max);
    into->count += from->count;
    into->sum += from->sum;
    uint32_t cursor = 0;
    for (const Bucket *bucket; (bucket = next_bucket(from, &cursor)) != NULL;) {
        add_to_bucket(into, bucket->largest, bucket->count);
    }
}

size_t histogram_rows_size(const void *rows)
{
    return size_for(((const HistogramRows *)rows)->used);
}

bool histogram_is_sound(const Histogram *histogram)
{
    const HistogramRows *rows = histogram->rows;
    bool sound = histogram->min >= 0 && histogram->max >= histogram->min && histogram->sum >= 0 &&
                 (!rows || rows->used <= ROWS);
    uint32_t used = 0;
    for (uint32_t row = 0; sound && rows && row < ROWS; row++) {
        sound = rows->place[row] <= rows->used;
        used += rows->place[row] != 0;
    }
    uint32_t cursor = 0;
    for (const Bucket *bucket; sound && (bucket = next_bucket(histogram, &cursor)) != NULL;) {
        sound = bucket->largest >= 0 && bucket->largest <= histogram->max;
    }
    return sound && (!rows || used == rows->used);
}

void histogram_free(Histogram *histogram)
{
    free(histogram->rows);
    *histogram = (Histogram){0};
}
