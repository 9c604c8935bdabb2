/* From the command line to the variants, all loaded and checked before the first run. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "app/lessons/library.h"
#include "app/sweep/sweep.h"
#include "engine/base/memory.h"
#include "engine/scenario/cue.h"

enum { USUAL_RUNS = 100, MAX_VARIANTS = 10000, MAX_RUNS = 5000000 };

static const char *USUAL_MEASURES[] = {"elapsed", "wait.mean", "dice.rolls", "steals.succeeded"};

static bool read_axes(Sweep *sweep, const Words *varies, const Symbols *params, Problem *problem)
{
    for (size_t i = 0; i < varies->count && i < MAX_AXES; i++, sweep->axis_count++)
        if (!vary_parse(varies->items[i], params, &sweep->axes[i], problem))
            return false;
    if (varies->count > MAX_AXES)
        problem_set(problem, "a sweep varies one thing or two; fix the others with --set");
    else if (varies->count == 2 && strcasecmp(sweep->axes[0].key, sweep->axes[1].key) == 0)
        problem_set(problem, "%s is varied twice; put its values in one list", sweep->axes[0].key);
    else
        return true;
    return problem_at(problem, "--vary", 0);
}

static bool add_axis_of_parts(Sweep *sweep, const Scenario *scenario, Problem *problem)
{
    if (sweep->axis_count == MAX_AXES) {
        problem_set(problem, "%s has %zu parts, which would make a third axis; add --part %s",
                    scenario->name, scenario->part_count, scenario->parts[0]);
        return problem_at(problem, "--vary", 0);
    }
    Vary *axis = &sweep->axes[sweep->axis_count++];
    *axis = (Vary){.key = "part", .setting = SETTING_COUNT, .count = scenario->part_count};
    axis->values = memory_alloc(axis->count, sizeof *axis->values);
    for (size_t i = 0; i < axis->count; i++)
        axis->values[i] = memory_copy_text(scenario->parts[i]);
    sweep->over_parts = true;
    return true;
}

static bool read_measures(Sweep *sweep, const Words *chosen, const Scenario *scenario,
                          Problem *problem)
{
    sweep->usual_measures = chosen->count == 0;
    const Words names =
        sweep->usual_measures ? (Words){USUAL_MEASURES, COUNT_OF(USUAL_MEASURES)} : *chosen;
    if (names.count > MAX_MEASURES) {
        problem_set(problem, "the limit is %d figures", MAX_MEASURES);
        return problem_at(problem, "--measure", 0);
    }
    for (size_t i = 0; i < names.count; i++)
        if (!measure_find(&sweep->measures[sweep->measure_count++], names.items[i], scenario,
                          problem))
            return false;
    return true;
}

static bool count_runs(Sweep *sweep, int64_t wanted, Problem *problem)
{
    size_t variants = 1;
    sweep->runs = USUAL_RUNS;
    for (size_t i = 0; i < sweep->axis_count; i++) {
        variants *= sweep->axes[i].count;
        if (sweep->axes[i].setting == SETTING_SEED)
            sweep->runs = 1;
    }
    sweep->runs = wanted > 0 ? (uint64_t)wanted : sweep->runs;
    if (variants > MAX_VARIANTS)
        return problem_set(problem, "%s combinations are past the limit of %s; vary over fewer",
                           count_label(variants).text, count_label(MAX_VARIANTS).text);
    if (variants * sweep->runs > MAX_RUNS)
        return problem_set(problem, "%s runs in all are past the limit of %s; lower --runs",
                           count_label(variants * sweep->runs).text, count_label(MAX_RUNS).text);
    sweep->variant_count = variants;
    return true;
}

/* Loading it as it stands keeps the scenario's own faults apart from those of --vary. */
static bool study(Sweep *sweep, const ScenarioSource *source, const Options *options,
                  Problem *problem)
{
    Playlist plain = {0};
    const bool good = playlist_add(&plain, source, options, problem) &&
                      (plain.count == 1 || add_axis_of_parts(sweep, plain.runs[0], problem)) &&
                      read_measures(sweep, &options->measures, plain.runs[0], problem) &&
                      count_runs(sweep, options->runs, problem);
    playlist_free(&plain);
    return good;
}

static bool load_variant(Sweep *sweep, size_t index, const ScenarioSource *source,
                         const Options *options, Problem *problem)
{
    Variant *variant = &sweep->variants[index];
    char sets[MAX_AXES][2 * MAX_TEXT];
    Options varied = *options;
    varied.sets.items = memory_alloc(options->sets.count + MAX_AXES, sizeof(char *));
    for (size_t i = 0; i < options->sets.count; i++)
        varied.sets.items[i] = options->sets.items[i];
    for (size_t i = sweep->axis_count; i-- > 0; index /= sweep->axes[i].count) {
        const Vary *axis = &sweep->axes[i];
        variant->values[i] = axis->values[index % axis->count];
        Text set = TEXT_IN(sets[i]);
        vary_add_set(&set, axis, index % axis->count);
        if (sweep->over_parts && i + 1 == sweep->axis_count)
            varied.part = variant->values[i];
        else
            varied.sets.items[varied.sets.count++] = sets[i];
    }
    const bool loaded = playlist_add(&sweep->playlist, source, &varied, problem);
    free(varied.sets.items);
    if (!loaded)
        return strcmp(problem->file, "--set") == 0 && problem_at(problem, "--vary", 0);
    variant->scenario = sweep->playlist.runs[sweep->playlist.count - 1];
    return true;
}

/* The line of a `repeat forever` that keeps this function from returning, or 0: its own, or that of
 * a goroutine that it waits for. */
static uint32_t endless_loop(const Scenario *scenario, uint32_t func, bool *visited, int32_t depth)
{
    if (visited[func] || depth > MAX_NESTING)
        return 0;
    visited[func] = true;
    uint32_t in_child = 0;
    for (const Op *op = &scenario->ops[scenario->funcs[func].entry]; op->kind != OP_EXIT; op++) {
        if (op->kind == OP_REPEAT && op->count == 0)
            op = &scenario->ops[op->jump - 1];
        else if (op->kind == OP_AGAIN && scenario->ops[op->jump].kind != OP_RANGE)
            return op->line;
        else if (op->kind == OP_GO && op->count > 0 && in_child == 0)
            in_child = endless_loop(scenario, op->target, visited, depth + 1);
        else if (op->kind == OP_WAIT && in_child != 0)
            return in_child;
    }
    return 0;
}

/* What can be seen in the text. The runs themselves find the rest, more slowly. */
static bool check_that_it_ends(const Scenario *scenario, Problem *problem)
{
    static const char advice[] = "give each run a length, as in --for 1s";
    for (size_t i = 0; i < scenario->cue_count; i++) {
        const Cue *cue = &scenario->cues[i];
        if (cue->kind == CUE_EVERY && cue_last_due(cue) == NEVER) {
            problem_set(problem, "an `every` with no `until` never ends; %s", advice);
            return problem_at(problem, cue->line ? scenario->file : "--do", cue->line);
        }
    }
    bool *visited = memory_alloc(scenario->func_count, sizeof *visited);
    const uint32_t line =
        scenario->main == NO_ID ? 0 : endless_loop(scenario, (uint32_t)scenario->main, visited, 0);
    free(visited);
    if (line == 0)
        return true;
    problem_set(problem, "this loop never ends; %s", advice);
    return problem_at(problem, scenario->file, line);
}

bool sweep_plan(Sweep *sweep, const Options *options, Problem *problem)
{
    *sweep = (Sweep){.duration = options->duration};
    ScenarioSource source;
    if (!library_open(options->operands.items[0], &source, problem))
        return false;
    Symbols params = scenario_params(&source, options->lines.items, options->lines.count);
    bool good = read_axes(sweep, &options->varies, &params, problem) &&
                study(sweep, &source, options, problem);
    symbols_free(&params);
    sweep->variants = memory_alloc(sweep->variant_count, sizeof *sweep->variants);
    for (size_t i = 0; good && i < sweep->variant_count; i++)
        good = load_variant(sweep, i, &source, options, problem) &&
               (sweep->duration > 0 || check_that_it_ends(sweep->variants[i].scenario, problem));
    library_close(&source);
    return good;
}

void sweep_free(Sweep *sweep)
{
    for (size_t i = 0; i < sweep->axis_count; i++)
        vary_free(&sweep->axes[i]);
    playlist_free(&sweep->playlist);
    free(sweep->variants);
    *sweep = (Sweep){0};
}
