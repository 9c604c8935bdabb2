#include "app/cli/vary.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "engine/base/literal.h"
#include "engine/base/memory.h"
#include "engine/base/seed.h"

/* With no step given, a range of whole numbers this short has them all. Any other is cut into at
 * most USUAL_STEPS. */
enum { LONGEST_PLAIN_RANGE = 100, USUAL_STEPS = 20 };

static const int64_t LARGEST_NUMBER = INT64_C(1) << 53;

typedef struct {
    bool durations;
    int64_t first, last;
    int64_t step, factor; /* one of them is 0 */
} Range;

static char *trim(char *text)
{
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length > 0 && strchr(" \t", text[length - 1]))
        text[--length] = '\0';
    return text;
}

static bool add_value(Vary *vary, const char *value, Problem *problem)
{
    const SettingId id = vary->setting;
    Label usual;
    if (id != SETTING_COUNT) {
        int64_t parsed = 0;
        if (!setting_parse(id, value, &parsed, problem))
            return false;
        usual = setting_label(id, parsed);
        value = id == SETTING_SEED && seed_is_word(value) ? value : usual.text;
    }
    for (size_t i = 0; i < vary->count; i++)
        if ((id == SETTING_SEED ? strcasecmp : strcmp)(vary->values[i], value) == 0)
            return problem_set(problem, "%s=%s comes twice; give each value once", vary->key,
                               value);
    if (vary->count == MAX_VARY_VALUES)
        return problem_set(problem, "the limit is %d values; give a longer step, as in 0..5000:100",
                           MAX_VARY_VALUES);
    vary->values = memory_resize(vary->values, vary->count + 1, sizeof *vary->values);
    vary->values[vary->count++] = memory_copy_text(value);
    return true;
}

static const char *unit_of(const char *text)
{
    return text + strspn(text, "0123456789._-+ ");
}

/* A bare number borrows the unit of the range's end, so that 8..12ms is 8ms..12ms. */
static bool read_amount(const char *text, const char *unit, const Range *range, int64_t *amount,
                        Problem *problem)
{
    if (!range->durations)
        return literal_number(text, "each number of a range", 0, LARGEST_NUMBER, amount, problem);
    char whole[MAX_TEXT];
    const bool borrows = text[0] && !unit_of(text)[0] && literal_is_unit(unit);
    (void)snprintf(whole, sizeof whole, "%s%s", text, borrows ? unit : "");
    return literal_duration(whole, amount, problem);
}

/* The least of 1, 2, 5, 10, 20... that crosses the span in USUAL_STEPS. */
static int64_t round_step(int64_t span)
{
    static const int64_t digits[] = {1, 2, 5};
    for (int64_t power = 1;; power *= 10)
        for (size_t i = 0; i < COUNT_OF(digits); i++)
            if (digits[i] * power * USUAL_STEPS >= span)
                return digits[i] * power;
}

static bool read_step(const char *text, const char *unit, Range *range, Problem *problem)
{
    if (text[0] == 'x' || text[0] == 'X')
        return literal_number(text + 1, "the factor", 2, 1000, &range->factor, problem) &&
               (range->first > 0 ||
                problem_set(problem, "a range with a factor must start above 0"));
    return read_amount(text, unit, range, &range->step, problem) &&
           (range->step > 0 || problem_set(problem, "the step must be more than 0"));
}

static bool add_amount(Vary *vary, const Range *range, int64_t amount, Problem *problem)
{
    Label label = nanos_exact_label(amount);
    if (!range->durations)
        (void)snprintf(label.text, sizeof label.text, "%" PRId64, amount);
    return add_value(vary, label.text, problem);
}

/* With no step given: both ends, and the round values between them. */
static bool add_round_values(Vary *vary, const Range *range, Problem *problem)
{
    const int64_t span = range->last - range->first;
    const int64_t step = !range->durations && span <= LONGEST_PLAIN_RANGE ? 1 : round_step(span);
    for (int64_t at = range->first; at < range->last; at += step - at % step)
        if (!add_amount(vary, range, at, problem))
            return false;
    return add_amount(vary, range, range->last, problem);
}

static bool add_stepped_values(Vary *vary, const Range *range, Problem *problem)
{
    for (int64_t at = range->first; at <= range->last;) {
        if (!add_amount(vary, range, at, problem))
            return false;
        if (range->factor != 0 && at > range->last / range->factor)
            break;
        at = range->factor != 0 ? at * range->factor : at + range->step;
    }
    return true;
}

/* Cuts the text at the separator, and returns what followed it, or NULL if there is none. */
static char *cut_at(char *text, const char *separator)
{
    char *found = strstr(text, separator);
    if (!found)
        return NULL;
    *found = '\0';
    return trim(found + strlen(separator));
}

static bool add_range(Vary *vary, char *item, Problem *problem)
{
    const SettingId id = vary->setting;
    const SettingInfo *info = id == SETTING_COUNT ? NULL : setting_info(id);
    if (info && info->kind == VALUE_CHOICE)
        return problem_set(problem, "%s has no range; list its values, as in %s=%s,%s", vary->key,
                           vary->key, info->choices[0], info->choices[1]);
    if (info && info->kind == VALUE_CPUS && strchr(item, '.') != strstr(item, ".."))
        return problem_set(problem, "a range has whole numbers; list the values, as in %s=0.5,1,2",
                           vary->key);
    char *last = cut_at(item, "..");
    const char *step = cut_at(last, ":");
    const char *first = trim(item);
    const char *unit = unit_of(trim(last));
    if (!first[0] || !last[0])
        return problem_set(problem, "a range needs both ends, as in dc=1..20");
    Range range = {.durations = info ? info->kind == VALUE_DURATION : unit[0] || unit_of(first)[0]};
    if (!read_amount(last, "", &range, &range.last, problem) ||
        !read_amount(first, unit, &range, &range.first, problem) ||
        (step && !read_step(step, unit, &range, problem)))
        return false;
    if (range.first > range.last)
        return problem_set(problem, "the range %s..%s runs backwards; put the smaller end first",
                           first, last);
    if (!step && id == SETTING_RING && range.first > 0)
        range.factor = 2;
    if (!step && id == SETTING_SEED && range.last - range.first < MAX_VARY_VALUES)
        range.step = 1; /* no seed lies between two others, so none can stand for the rest */
    return range.step != 0 || range.factor != 0 ? add_stepped_values(vary, &range, problem)
                                                : add_round_values(vary, &range, problem);
}

static bool add_item(Vary *vary, char *item, Problem *problem)
{
    const size_t length = strlen(item);
    const bool quoted = length >= 2 && strchr("\"'", item[0]) && item[length - 1] == item[0];
    if (quoted) {
        item[length - 1] = '\0';
        item++;
    }
    if (!item[0])
        return problem_set(problem, "a value is missing; write: %s=A,B,C or %s=A..B", vary->key,
                           vary->key);
    return !quoted && strstr(item, "..") ? add_range(vary, item, problem)
                                         : add_value(vary, item, problem);
}

static bool add_items(Vary *vary, char *list, Problem *problem)
{
    for (bool more = true; more;) {
        list += strspn(list, " \t");
        char *closing = list[0] && strchr("\"'", list[0]) ? strchr(list + 1, list[0]) : NULL;
        char *end = closing ? closing : list;
        end += strcspn(end, ",");
        more = *end == ',';
        *end = '\0';
        if (!add_item(vary, trim(list), problem))
            return false;
        list = end + 1;
    }
    return true;
}

static bool take_key(Vary *vary, const char *key, const Symbols *params, Problem *problem)
{
    if (strlen(key) >= sizeof vary->key)
        return problem_set(problem, "the name is longer than the limit of %d bytes", MAX_NAME - 1);
    text_copy(vary->key, sizeof vary->key, key);
    const SettingId id = vary->setting = scenario_setting_of_key(params, key);
    if (id == SETTING_COUNT)
        return true;
    text_copy(vary->key, sizeof vary->key, setting_info(id)->name);
    if (setting_info(id)->screen || id == SETTING_CLOCK || id == SETTING_WORK)
        return problem_set(problem, "%s cannot be varied: these runs are all in virtual time",
                           vary->key);
    return true;
}

bool vary_parse(const char *text, const Symbols *params, Vary *vary, Problem *problem)
{
    *vary = (Vary){0};
    char *copy = memory_copy_text(text);
    char *list = cut_at(copy, "=");
    const char *key = trim(copy);
    const bool parsed =
        list && key[0] ? take_key(vary, key, params, problem) && add_items(vary, list, problem)
                       : problem_set(problem, "expected KEY=A..B or KEY=A,B,C, not '%s'", text);
    free(copy);
    if (!parsed)
        vary_free(vary);
    return parsed || problem_at(problem, "--vary", 0);
}

void vary_free(Vary *vary)
{
    for (size_t i = 0; i < vary->count; i++)
        free(vary->values[i]);
    free(vary->values);
    *vary = (Vary){0};
}

void vary_add_set(Text *out, const Vary *vary, size_t index)
{
    text_addf(out, "%s=%s", vary->key, vary->values[index]);
}
