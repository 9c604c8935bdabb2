#include "app/sweep/scale.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MOST_STEPS = 7 };

/* From the least of one statistic to the most of another, and over every mean. */
static Scale fit(const Sweep *sweep, size_t measure, Statistic least, Statistic most)
{
    Scale scale = {INFINITY, 0, 1};
    for (size_t i = 0; i < sweep->variant_count; i++) {
        const double *of = sweep->variants[i].statistics[measure].of;
        if (sweep->variants[i].measured > 0) {
            scale.low = fmin(scale.low, fmin(of[least], of[STAT_MEAN]));
            scale.high = fmax(scale.high, fmax(of[most], of[STAT_MEAN]));
        }
    }
    scale.low = fmin(scale.low, scale.high);
    return scale;
}

Scale scale_of_means(const Sweep *sweep, size_t measure)
{
    return fit(sweep, measure, STAT_MEAN, STAT_MEAN);
}

/* A difference of a thousandth is not blown up to fill the plot. */
Scale scale_of_spread(const Sweep *sweep, size_t measure)
{
    static const double digits[] = {1, 2, 5};
    const Scale tight = fit(sweep, measure, STAT_P5, STAT_P95);
    const double margin = fmax(tight.high / 10 - (tight.high - tight.low), 0) / 2;
    const double low = tight.low - margin;
    const double high = tight.high > 0 ? tight.high + margin : 1;
    for (int32_t power = (int32_t)floor(log10((high - low) / MOST_STEPS));; power++) {
        for (size_t i = 0; i < COUNT_OF(digits); i++) {
            const double step = digits[i] * pow(10, power);
            const double steps = ceil(high / step) - floor(low / step);
            const double start = floor(low / step) * step;
            if (steps <= MOST_STEPS)
                return (Scale){start, start + steps * step, (int32_t)steps};
        }
    }
}

Label scale_label(const Scale *scale, const Measure *measure, int32_t parts, int32_t whole)
{
    const Label exact =
        measure_label(measure, scale->low + (scale->high - scale->low) * parts / whole);

    /* Ticks fall on round numbers: "50ms" and not "50.0ms". */
    const size_t digits = strcspn(exact.text, ".");
    const char *rest = exact.text[digits] ? exact.text + digits + 1 : exact.text + digits;
    rest += strspn(rest, "0");
    if (isdigit((uint8_t)*rest))
        return exact;
    Label label;
    Text text = TEXT_IN(label.text);
    text_addf(&text, "%.*s%s", (int)digits, exact.text, rest);
    return label;
}
