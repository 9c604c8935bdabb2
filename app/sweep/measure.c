#include "app/sweep/measure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "engine/base/memory.h"
#include "engine/report/figures.h"

static const struct {
    const char *path, *title;
} TITLES[] = {
    {"elapsed_ns", "finish time"},
    {"wait_ns.mean", "wait"},
    {"dice.rolls", "rolls"},
    {"steals.succeeded", "steals"},
};

static void add_without_unit(Text *out, const char *path)
{
    const char *unit = strstr(path, "_ns");
    text_add_bytes(out, path, unit ? (size_t)(unit - path) : strlen(path));
    text_add(out, unit ? unit + strlen("_ns") : "");
}

static bool find_in(Measure *measure, const char *name, const Figure *table, const char *func)
{
    text_copy(measure->func, sizeof measure->func, func);
    for (measure->figure = table; measure->figure->path; measure->figure++) {
        Text path = TEXT_IN(measure->path);
        Text title = TEXT_IN(measure->title);
        if (func[0])
            text_addf(&path, "funcs.%s.", func);
        text_add(&title, measure->path);
        text_add(&path, measure->figure->path);
        add_without_unit(&title, measure->figure->path);
        if (strcasecmp(name, measure->path) == 0 || strcasecmp(name, measure->title) == 0)
            return true;
    }
    return false;
}

static bool refuse(const char *name, const Scenario *scenario, Problem *problem)
{
    const char **funcs = memory_alloc(scenario->func_count, sizeof *funcs);
    for (size_t i = 0; i < scenario->func_count; i++)
        funcs[i] = scenario->funcs[i].name;
    const FigureScope scope = {
        .event = EV_KIND_COUNT, .funcs = funcs, .func_count = scenario->func_count};
    if (figure_check(name, &scope, problem))
        problem_set(problem, "'%s' is no count, time or share; try threads.created", name);
    free(funcs);
    return problem_at(problem, "--measure", 0);
}

bool measure_find(Measure *measure, const char *name, const Scenario *scenario, Problem *problem)
{
    bool found = find_in(measure, name, run_figures, "");
    for (size_t i = 0; !found && i < scenario->func_count; i++)
        found = find_in(measure, name, func_figures, scenario->funcs[i].name);
    const FigureType type = found ? measure->figure->type : FIGURE_WORD;
    if (type != FIGURE_COUNT && type != FIGURE_TIME && type != FIGURE_SHARE)
        return refuse(name, scenario, problem);
    for (size_t i = 0; i < COUNT_OF(TITLES); i++)
        if (strcmp(measure->path, TITLES[i].path) == 0)
            text_copy(measure->title, sizeof measure->title, TITLES[i].title);
    return true;
}

double measure_take(const Measure *measure, const Summary *summary)
{
    const void *record = measure->func[0] ? NULL : summary;
    for (size_t i = 0; measure->func[0] && i < summary->func_count; i++)
        if (strcasecmp(summary->funcs[i].name, measure->func) == 0)
            record = &summary->funcs[i];
    if (!record)
        return 0;
    const void *value = figure_in(measure->figure, record);
    return measure->figure->type == FIGURE_SHARE  ? *(const double *)value
           : measure->figure->type == FIGURE_TIME ? (double)*(const Nanos *)value
                                                  : (double)*(const uint64_t *)value;
}

Label measure_label(const Measure *measure, double value)
{
    static const char *const time_units[] = {"ns", "µs", "ms", "s"};
    const char *unit = "";
    if (measure->figure->type == FIGURE_SHARE) {
        value *= 100;
        unit = "%";
    } else if (measure->figure->type == FIGURE_TIME) {
        size_t i = 0;
        for (; i + 1 < COUNT_OF(time_units) && value >= 999.5; i++)
            value /= 1000;
        unit = time_units[i];
    } else if (value >= 99.95) {
        return count_label((uint64_t)llround(value));
    }
    Label label = {"0"};
    const int32_t decimals = value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    if (value > 0)
        (void)snprintf(label.text, sizeof label.text, "%.*f%s", decimals, value, unit);
    return label;
}
