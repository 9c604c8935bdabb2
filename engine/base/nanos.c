#include "engine/base/nanos.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "engine/base/text.h"

#define HOUR (3600 * SECOND)

/* value / unit, rounded to that many decimals. */
static Label rounded_label(int64_t value, int64_t unit, int32_t decimals, const char *suffix)
{
    Label label;
    Text text = TEXT_IN(label.text);
    text_addf(&text, "%.*f%s", decimals, (double)value / (double)unit, suffix);
    return label;
}

/* value / unit with all its decimals; the unit is a power of ten. */
static Label exact_label(int64_t value, int64_t unit, const char *suffix)
{
    Label label;
    Text text = TEXT_IN(label.text);
    text_addf(&text, "%" PRId64 "%s", value / unit, value % unit ? "." : "");
    for (int64_t rest = value % unit; rest > 0; rest = rest * 10 % unit)
        text_addf(&text, "%" PRId64, rest * 10 / unit);
    text_add(&text, suffix);
    return label;
}

Label nanos_label(Nanos duration)
{
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    double value = (double)duration;
    size_t unit = 0;
    for (; unit < 3 && fabs(value) >= 999.5; unit++)
        value /= 1000;
    Label label;
    Text text = TEXT_IN(label.text);
    if (fabs(value) < 100)
        text_addf(&text, "%.3g%s", value, units[unit]);
    else /* %g would write 1,000 seconds with an exponent */
        text_addf(&text, "%.0f%s", value, units[unit]);
    return label;
}

Label nanos_exact_label(Nanos duration)
{
    if (duration > 0 && duration % HOUR == 0)
        return exact_label(duration / HOUR, 1, "h");
    if (duration >= SECOND)
        return exact_label(duration, SECOND, "s");
    if (duration >= MILLISECOND)
        return exact_label(duration, MILLISECOND, "ms");
    if (duration >= MICROSECOND)
        return exact_label(duration, MICROSECOND, "us");
    return exact_label(duration, 1, duration == 0 ? "" : "ns");
}

/* A log has one on each line, so the usual case avoids printf's slow rounding. */
Label nanos_stamp(Nanos moment)
{
    const Nanos tenth = MILLISECOND / 10;
    if (moment < 0 || moment % tenth == tenth / 2)
        return rounded_label(moment, MILLISECOND, 1, "ms");
    const int64_t tenths = moment / tenth + (moment % tenth > tenth / 2);
    Label label = number_label(tenths / 10);
    memcpy(strchr(label.text, '\0'), (char[]){'.', (char)('0' + tenths % 10), 'm', 's'}, 4);
    return label;
}

Label nanos_stamp_at_speed(Nanos moment, Speed speed)
{
    if (speed > SECOND && moment >= 100 * SECOND)
        return rounded_label(moment, SECOND, 1, "s");
    const bool fine = speed > 0 && speed <= SECOND / 5000 && moment < 10 * MILLISECOND;
    return fine ? rounded_label(moment, MICROSECOND, 1, "µs") : nanos_stamp(moment);
}

Label nanos_tick_label(Nanos moment, Nanos step)
{
    const Nanos unit = step >= SECOND ? SECOND : MILLISECOND;
    int32_t decimals = 0;
    for (Nanos fine = step; fine < unit; fine *= 10)
        decimals++;
    return rounded_label(moment, unit, decimals, unit == SECOND ? "s" : "ms");
}

Label speed_decimal_label(Speed speed)
{
    return exact_label(speed, SECOND, "");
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
    return speed_decimal_label(speed);
}

static Label digits_label(uint64_t magnitude, bool negative, bool commas)
{
    char backwards[sizeof(Label)];
    size_t length = 0;
    do {
        if (commas && length % 4 == 3)
            backwards[length++] = ',';
        backwards[length++] = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude > 0);
    Label label = {{negative ? '-' : '\0'}};
    for (size_t i = 0; i < length; i++)
        label.text[negative + i] = backwards[length - 1 - i];
    return label;
}

Label number_label(int64_t number)
{
    return digits_label(number < 0 ? 0 - (uint64_t)number : (uint64_t)number, number < 0, false);
}

Label count_label(uint64_t count)
{
    return digits_label(count, false, true);
}

Label share_label(double share)
{
    const double tenths = round(share * 1000);
    Label label;
    Text text = TEXT_IN(label.text);
    text_addf(&text, "%.*f%%", fmod(tenths, 10) != 0, tenths / 10);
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
