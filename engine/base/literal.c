#include "engine/base/literal.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "engine/base/limits.h"
#include "engine/base/text.h"

static const char DIGITS[] = "0123456789";

static const struct {
    const char *name;
    Nanos length;
} UNITS[] = {
    {"ns", 1},
    {"us", MICROSECOND},
    {"\u00b5s", MICROSECOND}, /* the micro sign */
    {"\u03bcs", MICROSECOND}, /* the Greek letter, */
    {"\u039cs", MICROSECOND}, /* and the capital of both */
    {"ms", MILLISECOND},
    {"s", SECOND},
    {"m", 60 * SECOND},
    {"h", 3600 * SECOND},
};

/* Arithmetic that sticks at INT64_MAX, which is past every limit. */
static int64_t times_plus(int64_t value, int64_t factor, int64_t addend)
{
    int64_t result = 0;
    if (__builtin_mul_overflow(value, factor, &result) ||
        __builtin_add_overflow(result, addend, &result))
        return INT64_MAX;
    return result;
}

static int64_t read_digits(const char **cursor, int64_t value)
{
    for (; isdigit((uint8_t) * *cursor); (*cursor)++)
        value = times_plus(value, 10, **cursor - '0');
    return value;
}

bool literal_number(const char *text, const char *what, int64_t min, int64_t max, int64_t *value,
                    Problem *problem)
{
    enum {
        LARGEST_RULE = DIE_FACES + 1
    }; /* up to here a maximum is the die's, and not called a limit */
    const bool negative = text[0] == '-';
    const char *first = text + (negative || text[0] == '+');
    const char *cursor = first;
    int64_t number = read_digits(&cursor, 0);
    while (number > 0 && (*cursor == '_' || *cursor == ',') && strspn(cursor + 1, DIGITS) == 3) {
        cursor++;
        number = read_digits(&cursor, number);
    }
    if (cursor == first || *cursor || (negative && number > 0) || number < min || number > max)
        return problem_set(problem, "%s must be a whole number from %s to %s%s, not '%.64s'", what,
                           count_label((uint64_t)min).text,
                           number > max && max > LARGEST_RULE ? "the limit of " : "",
                           count_label((uint64_t)max).text, text);
    *value = number;
    return true;
}

/* Digits with a point or a comma, kept as digits so that no machine rounds them its own way. */
typedef struct {
    int64_t whole;
    const char *fraction;
    size_t fraction_length;
    bool ambiguous; /* 1,500 is one and a half in Berlin, and fifteen hundred in London */
} Decimal;

static bool read_decimal(const char **cursor, Decimal *decimal)
{
    const size_t whole_length = strspn(*cursor, DIGITS);
    *decimal = (Decimal){.whole = read_digits(cursor, 0)};
    const char mark = **cursor;
    if (mark == '.' || mark == ',') {
        decimal->fraction = ++*cursor;
        decimal->fraction_length = strspn(*cursor, DIGITS);
        *cursor += decimal->fraction_length;
        decimal->ambiguous = mark == ',' && decimal->fraction_length == 3 && decimal->whole > 0;
    }
    return whole_length + decimal->fraction_length > 0 &&
           (mark != ',' || decimal->fraction_length > 0);
}

static int64_t decimal_times(const Decimal *decimal, int64_t unit)
{
    int64_t part = 0;
    for (size_t i = decimal->fraction_length; i > 0; i--)
        part = (part + (decimal->fraction[i - 1] - '0') * unit) / 10;
    return times_plus(decimal->whole, unit, part);
}

static bool refuse_ambiguous(const char *text, const Decimal *decimal, Problem *problem)
{
    return problem_set(problem,
                       "'%.64s' is ambiguous: its comma may mark decimals or thousands; write "
                       "%" PRId64 ".%.3s or %" PRId64 "%.3s",
                       text, decimal->whole, decimal->fraction, decimal->whole, decimal->fraction);
}

static Nanos unit_length(const char *word, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(UNITS); i++)
        if (strlen(UNITS[i].name) == length && strncasecmp(word, UNITS[i].name, length) == 0)
            return UNITS[i].length;
    return 0;
}

bool literal_is_unit(const char *word)
{
    return unit_length(word, strlen(word)) > 0;
}

static bool read_duration(const char *text, const char *likely_unit, Nanos *duration,
                          Problem *problem)
{
    if (text[0] == '-')
        return problem_set(problem, "a duration cannot be negative, and '%.64s' is", text);
    const char *cursor = text + (text[0] == '+');
    Nanos total = 0;
    do {
        Decimal decimal;
        if (!read_decimal(&cursor, &decimal))
            return problem_set(problem, "'%.64s' is not a duration; write one like 10ms or 1.5s",
                               text);
        if (decimal.ambiguous)
            return refuse_ambiguous(text, &decimal, problem);
        cursor += strspn(cursor, " ");
        const size_t length = strcspn(cursor, "0123456789., ");
        if (length == 0 && !*cursor && total == 0 && decimal_times(&decimal, SECOND) == 0)
            break;
        if (length == 0 && !*cursor)
            return problem_set(
                problem, "'%.64s' has no unit; write %.64s%s, or use any of ns, us, ms, s, m and h",
                text, text, likely_unit);
        const Nanos unit = unit_length(cursor, length);
        if (unit == 0)
            return problem_set(
                problem, "'%.64s' is not a duration: the units are ns, us, ms, s, m and h", text);
        total = nanos_after(total, decimal_times(&decimal, unit));
        cursor += length;
    } while (*cursor);
    if (total > MAX_DURATION)
        return problem_set(problem, "'%.64s' is longer than the limit of %s", text,
                           nanos_exact_label(MAX_DURATION).text);
    *duration = total;
    return true;
}

bool literal_duration(const char *text, Nanos *duration, Problem *problem)
{
    return read_duration(text, "ms", duration, problem);
}

bool literal_playing_time(const char *text, Nanos *duration, Problem *problem)
{
    return read_duration(text, "s", duration, problem);
}

bool literal_speed(const char *text, Speed *speed, Problem *problem)
{
    const char *cursor = text;
    Decimal decimal;
    bool valid = read_decimal(&cursor, &decimal);
    if (valid && decimal.ambiguous)
        return refuse_ambiguous(text, &decimal, problem);
    Speed value = decimal_times(&decimal, SECOND);
    cursor += strspn(cursor, " ");
    if (*cursor == '/') {
        cursor += 1 + strspn(cursor + 1, " ");
        const int64_t divisor = read_digits(&cursor, 0);
        valid = valid && divisor > 0 && value < INT64_MAX;
        value = valid ? value / divisor : 0;
    }
    if (!valid || (*cursor && strcasecmp(cursor, "x") != 0))
        return problem_set(problem, "'%.64s' is not a speed; write one like 1/50, 0.5 or 2", text);
    if (value < MIN_SPEED || value > MAX_SPEED)
        return problem_set(problem, "speed must be from %s to %s, not '%.64s'",
                           speed_label(MIN_SPEED).text, speed_label(MAX_SPEED).text, text);
    *speed = value;
    return true;
}

bool literal_cpus(const char *text, Nanos *cpus, Problem *problem)
{
    const char *cursor = text;
    Decimal decimal;
    if (!read_decimal(&cursor, &decimal) || decimal.ambiguous ||
        (*cursor && strcmp(cursor, "m") != 0))
        return problem_set(problem, "'%.64s' is not a number of CPUs; write one like 0.5 or 2",
                           text);
    *cpus = decimal_times(&decimal, *cursor ? MILLISECOND : SECOND);
    return true;
}

bool literal_choice(const char *text, const char *what, const char *const *valid, size_t count,
                    size_t *index, Problem *problem)
{
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(text, valid[i]) == 0) {
            *index = i;
            return true;
        }
    }
    problem_unknown(problem, what, text, valid, count);
    return false;
}

Label literal_speed_label(Speed speed)
{
    /* The label for people may be a fraction that is a nanosecond out. */
    const Label label = speed_label(speed);
    Speed parsed = 0;
    Problem problem;
    if (literal_speed(label.text, &parsed, &problem) && parsed == speed)
        return label;
    return speed_decimal_label(speed);
}
