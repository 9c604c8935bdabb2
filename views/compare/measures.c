#include <math.h>
#include <string.h>

#include "engine/report/sentence.h"
#include "engine/report/summary.h"
#include "views/compare/comparison.h"

/* Differences are set against these too, so that 1 against 2, or 1µs against 3µs, is no news. */
static const double FEW = 4;
static const double SHORT_SHARE_OF_RUN = 0.02;
static const double SMALL_SHARE = 0.1;

const char *side_letter(int32_t side)
{
    static const char *const letters[MOST_SIDES] = {"A", "B", "C", "D"};
    return letters[side];
}

bool comparison_is_over(const Comparison *comparison)
{
    bool over = true;
    for (int32_t side = 0; side < comparison->count; side++)
        over = over && comparison->sides[side].model->ended;
    return over;
}

static Nanos side_now(const Comparison *comparison, int32_t side)
{
    const Model *model = comparison->sides[side].model;
    return model->ended ? model->now : nanos_max(comparison->now, model->now);
}

Nanos comparison_elapsed(const Comparison *comparison, int32_t side)
{
    return model_elapsed(comparison->sides[side].model, side_now(comparison, side));
}

bool comparison_has_failed(const Comparison *comparison, int32_t side)
{
    const Model *model = comparison->sides[side].model;
    return model->ended && (model->ending == END_DEADLOCK || model->ending == END_LIMIT ||
                            model->ending == END_PANIC);
}

/* The sides' summaries, and the measures that have been taken of them. */
typedef struct {
    Summary of[MOST_SIDES];
    int32_t count;
    Measures measures;
} Survey;

typedef struct {
    double of[MOST_SIDES];
} Values;

static double greatest(const Survey *survey, Values values)
{
    double most = 0;
    for (int32_t side = 0; side < survey->count; side++)
        most = fmax(most, values.of[side]);
    return most;
}

/* Between the greatest and the least. */
static double contrast(const Survey *survey, Values values, double small)
{
    const double most = greatest(survey, values);
    double least = most;
    for (int32_t side = 0; side < survey->count; side++)
        least = fmin(least, values.of[side]);
    return most == least ? 0 : (most - least) / (most + small);
}

/* The member of each side's Summary that has this path, as the JSON has it. */
static Values values_of(const Survey *survey, const char *path)
{
    const Figure *figure = run_figures;
    while (strcmp(figure->path, path) != 0)
        figure++;
    Values values = {0};
    for (int32_t side = 0; side < survey->count; side++) {
        const void *value = figure_in(figure, &survey->of[side]);
        values.of[side] = figure->type == FIGURE_SHARE  ? *(const double *)value
                          : figure->type == FIGURE_TIME ? (double)*(const Nanos *)value
                                                        : (double)*(const uint64_t *)value;
    }
    return values;
}

static double short_time(const Survey *survey)
{
    return fmin(greatest(survey, values_of(survey, "elapsed_ns")) * SHORT_SHARE_OF_RUN,
                (double)MILLISECOND);
}

/* A share's bar is of the whole, and any other of the greatest value. */
static void add(Survey *survey, const char *name, FigureType type, Values values)
{
    const double most = greatest(survey, values);
    if (type == FIGURE_COUNT && most == 0)
        return;
    Measure *measure = &survey->measures.items[survey->measures.count++];
    text_copy(measure->name, sizeof measure->name, name);
    measure->contrast = contrast(survey, values,
                                 type == FIGURE_SHARE  ? SMALL_SHARE
                                 : type == FIGURE_TIME ? short_time(survey)
                                                       : FEW);
    for (int32_t side = 0; side < survey->count; side++) {
        const double value = values.of[side];
        measure->shown[side] = type == FIGURE_SHARE  ? share_label(value)
                               : type == FIGURE_TIME ? nanos_label((Nanos)value)
                                                     : count_label((uint64_t)value);
        measure->shares[side] = type == FIGURE_SHARE || value == 0 ? value : value / most;
    }
}

/* The P99 wait of the function of that name on each side. False if one has no such waits. */
static bool tails_of(const Survey *survey, const char *name, Values *tails)
{
    int32_t found = 0;
    for (int32_t side = 0; side < survey->count && found == side; side++) {
        const Summary *summary = &survey->of[side];
        for (size_t i = 0; i < summary->func_count && found == side; i++)
            if (summary->funcs[i].waits > 0 && strcmp(summary->funcs[i].name, name) == 0)
                tails->of[found++] = (double)summary->funcs[i].wait.p99;
    }
    return found == survey->count;
}

/* The waits of one function can drown among those of all, as orders do among busy loops. So the
 * tail shown is that of the function for which it differs most, if that beats the overall one. */
static void add_tail(Survey *survey)
{
    enum { MOST_FUNCS_TRIED = 64, FEWEST_WAITS = 5 };
    char name[2 * MAX_NAME] = "P99 wait";
    const double small = short_time(survey);
    Values shown = values_of(survey, "wait_ns.p99");
    double best = contrast(survey, shown, small) + SMALL_SHARE;
    for (size_t i = 0; i < survey->of[0].func_count && i < MOST_FUNCS_TRIED; i++) {
        const FuncSummary *func = &survey->of[0].funcs[i];
        Values tails = {0};
        if (func->waits < FEWEST_WAITS || !tails_of(survey, func->name, &tails) ||
            contrast(survey, tails, small) <= best)
            continue;
        shown = tails;
        best = contrast(survey, tails, small);
        Text text = TEXT_IN(name);
        text_addf(&text, "P99 wait of %s", func->name);
    }
    add(survey, name, FIGURE_TIME, shown);
}

Measures comparison_measures(const Comparison *comparison)
{
    static const struct {
        const char *name, *path;
        FigureType type;
    } rows[] = {
        {"Ps busy", "utilisation", FIGURE_SHARE}, {"steals", "steals.succeeded", FIGURE_COUNT},
        {"rolls", "dice.rolls", FIGURE_COUNT},    {"threads", "threads.created", FIGURE_COUNT},
        {"P50 wait", "wait_ns.p50", FIGURE_TIME}, {"preemptions", "preemptions", FIGURE_COUNT},
        {"handoffs", "handoffs", FIGURE_COUNT},   {"lock waits", "locks.waits", FIGURE_COUNT},
        {"spills", "spills", FIGURE_COUNT},
    };
    Survey survey = {.count = comparison->count};
    for (int32_t side = 0; side < survey.count; side++)
        survey.of[side] = summary_of(comparison->sides[side].model, side_now(comparison, side));
    add_tail(&survey);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        add(&survey, rows[i].name, rows[i].type, values_of(&survey, rows[i].path));
    for (int32_t side = 0; side < survey.count; side++)
        summary_free(&survey.of[side]);
    return survey.measures;
}
