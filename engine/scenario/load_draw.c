/* The value of a `draw`: one of a range or of a list. It depends only on the seed and the name, so
 * adding a draw leaves the others as they were. */
#include "engine/scenario/loader.h"

#include <ctype.h>
#include <string.h>

#include "engine/base/literal.h"
#include "engine/base/random.h"
#include "engine/base/seed.h"

static const char USAGE[] = "draw NAME A..B[:STEP], or draw NAME A,B,C";

static int64_t pick(uint64_t bits, int64_t first, int64_t last, int64_t step)
{
    return first + step * (int64_t)(bits % (uint64_t)((last - first) / step + 1));
}

static bool draw_number(Scanner scanner, uint64_t bits, Text *value, Problem *problem)
{
    static const char what[] = "each number of a range";
    int64_t first = 0;
    int64_t last = 0;
    int64_t step = 1;
    Scanner stepping = scan_split_step(&scanner);
    if (!literal_number(scan_word(&scanner).text, what, 0, MAX_SEED, &first, problem))
        return false;
    if (!scan_accept(&scanner, ".."))
        return scan_finish(&scanner, USAGE, problem);
    if (!literal_number(scan_word(&scanner).text, what, 0, MAX_SEED, &last, problem) ||
        (!scan_is_done(&stepping) &&
         !literal_number(scan_word(&stepping).text, "the step", 1, MAX_SEED, &step, problem)) ||
        !scan_finish(&scanner, USAGE, problem) || !scan_finish(&stepping, USAGE, problem))
        return false;
    if (first > last)
        return problem_set(problem, "the range runs backwards; write %s..%s",
                           number_label(last).text, number_label(first).text);
    text_add(value, number_label(pick(bits, first, last, step)).text);
    return true;
}

/* With no step given, it is the largest unit of which both ends are whole numbers. */
static bool draw_duration(Scanner scanner, uint64_t bits, Text *value, Problem *problem)
{
    Nanos first = 0;
    Nanos last = 0;
    Nanos step = 0;
    if (!scan_stepped_durations(&scanner, &first, &last, &step, problem) ||
        !scan_finish(&scanner, USAGE, problem))
        return false;
    for (Nanos unit = SECOND; step == 0; unit /= 1000)
        step = first % unit == 0 && last % unit == 0 ? unit : 0;
    text_add(value, nanos_exact_label(pick(bits, first, last, step)).text);
    return true;
}

static bool draw_from_list(const char *list, uint64_t bits, Text *value, Problem *problem)
{
    uint64_t count = 0;
    for (const char *item = list; item; item = strchr(item + 1, ','))
        count++;
    const char *item = list;
    for (uint64_t i = 0; i < count; i++) {
        Scanner scanner = {.next = item, .end = item + strcspn(item, ",")};
        if (count == 1 || scan_is_done(&scanner))
            return problem_set(problem, "there is %s to draw from in '%.64s'; write: %s",
                               count == 1 ? "only one value" : "an empty value", list, USAGE);
        item = scanner.end + (*scanner.end == ',');
        if (i == bits % count)
            scan_phrase(&scanner, value);
    }
    return true;
}

bool draw_value(const Loader *loader, const char *name, const char *choices, Text *value)
{
    const uint64_t bits = seed_mix_word(random_mix(0, (uint64_t)loader->seed), name);
    const Scanner scanner = scanner_on(choices);
    if (!loader_check_filled(loader, scanner))
        return loader_advise(loader, "a draw can use only the parameters above it");
    bool is_range = false;
    for (Scanner ahead = scanner; !is_range && !scan_is_done(&ahead);)
        is_range = strcmp(scan_word(&ahead).text, "..") == 0;
    if (!is_range)
        return draw_from_list(choices, bits, value, loader->problem);
    const bool has_unit = strpbrk(choices, "smhSMH") && isdigit((uint8_t)choices[0]);
    return (has_unit ? draw_duration : draw_number)(scanner, bits, value, loader->problem);
}
