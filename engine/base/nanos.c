#include "engine/base/nanos.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static Label decimal_label(double value, int32_t decimals, const char *unit)
{
    Label label;
    (void)snprintf(label.text, sizeof label.text - 4, "%.*f", decimals, value);
    size_t end = strlen(label.text);
    if (decimals > 0) {
        while (label.text[end - 1] == '0')
            end--;
        if (label.text[end - 1] == '.')
            end--;
    }
    (void)snprintf(label.text + end, sizeof label.text - end, "%s", unit);
    return label;
}

Label nanos_label(Nanos duration)
{
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    double value = (double)duration;
    size_t unit = 0;
    while (unit < 3 && fabs(value) >= 999.5) {
        value /= 1000;
        unit++;
    }
    const int32_t decimals = fabs(value) < 10 ? 2 : fabs(value) < 100 ? 1 : 0;
    return decimal_label(value, decimals, units[unit]);
}

Label nanos_stamp(Nanos moment)
{
    Label label;
    (void)snprintf(label.text, sizeof label.text, "%.1fms", (double)moment / (double)MILLISECOND);
    return label;
}

Label speed_label(Speed speed)
{
    if (speed > 0 && speed < SECOND) {
        /* Several divisors give the same slow speed, and the one that was typed is the roundest. */
        int64_t divisor = (SECOND + speed / 2) / speed;
        for (int64_t unit = 10; unit <= divisor; unit *= 10) {
            const int64_t round = (divisor + unit / 2) / unit * unit;
            divisor = imaxabs(SECOND - round * speed) < round ? round : divisor;
        }
        if (imaxabs(SECOND / divisor - speed) <= 1) {
            Label label;
            (void)snprintf(label.text, sizeof label.text, "1/%" PRId64, divisor);
            return label;
        }
    }
    return decimal_label((double)speed / (double)SECOND, 9, "");
}

Label count_label(uint64_t count)
{
    char digits[24];
    const int32_t length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    Label label = {{0}};
    size_t end = 0;
    for (int32_t i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            label.text[end++] = ',';
        label.text[end++] = digits[i];
    }
    return label;
}

Nanos nanos_wall(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

Label count_label_short(uint64_t count)
{
    static const char *const units[] = {"", "k", "M", "G", "T", "P", "E"};
    size_t unit = 0;
    for (; count >= (unit == 0 ? 10000 : 1000); count /= 1000)
        unit++;
    Label label;
    (void)snprintf(label.text, sizeof label.text, "%u%s", (uint32_t)count, units[unit]);
    return label;
}
