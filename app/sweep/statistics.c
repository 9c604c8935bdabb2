#include "app/sweep/statistics.h"

#include <math.h>
#include <stdlib.h>

static const struct {
    const char *name;
    size_t percent;
} STATISTICS[STAT_COUNT] = {
    [STAT_MEAN] = {"mean", 0}, [STAT_SD] = {"sd", 0},    [STAT_MIN] = {"min", 0},
    [STAT_P5] = {"p5", 5},     [STAT_P25] = {"p25", 25}, [STAT_P50] = {"p50", 50},
    [STAT_P75] = {"p75", 75},  [STAT_P95] = {"p95", 95}, [STAT_MAX] = {"max", 100},
};

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

Statistics statistics_of(double *values, size_t count)
{
    Statistics result = {{0}};
    if (count == 0)
        return result;
    qsort(values, count, sizeof *values, ascending);
    for (Statistic i = STAT_MIN; i < STAT_COUNT; i++) {
        const size_t rank = (count * STATISTICS[i].percent + 99) / 100;
        result.of[i] = values[rank > 0 ? rank - 1 : 0];
    }

    /* Summing from the least makes equal values give just that value, and no spread. */
    double above = 0;
    for (size_t i = 0; i < count; i++)
        above += values[i] - values[0];
    const double mean = values[0] + above / (double)count;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    result.of[STAT_MEAN] = mean;
    result.of[STAT_SD] = count > 1 ? sqrt(squares / (double)(count - 1)) : 0;
    return result;
}

const char *statistic_name(Statistic statistic)
{
    return STATISTICS[statistic].name;
}
