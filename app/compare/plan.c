#include "app/compare/plan.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "app/cli/vary.h"
#include "app/lessons/library.h"
#include "app/source/endless.h"
#include "engine/base/memory.h"

static bool check_vary(const Vary *vary, Problem *problem)
{
    if (vary->count >= 2 && vary->count <= MOST_SIDES)
        return true;
    problem_set(problem,
                "compare takes two to four values, as in dc=1,16, not %zu; sweep takes any number",
                vary->count);
    return problem_at(problem, "--vary", 0);
}

static bool share_seed(ComparisonPlan *plan, Problem *problem)
{
    const int64_t seed = plan_scenario(plan, 0)->settings.seed;
    for (int32_t side = 1; side < plan->count; side++) {
        Scenario **other = &plan->playlists[side].runs[0];
        if ((*other)->draw_count > 0) {
            Scenario *redrawn = scenario_redraw(*other, seed, problem);
            if (!redrawn)
                return false;
            scenario_free(*other);
            *other = redrawn;
        }
        (*other)->settings.seed = seed;
    }
    return true;
}

static bool load_variant(ComparisonPlan *plan, int32_t side, const ScenarioSource *source,
                         const Vary *vary, const Options *options, Problem *problem)
{
    char set[MAX_TEXT];
    Text text = TEXT_IN(set);
    vary_add_set(&text, vary, (size_t)side);
    const bool parts = strcasecmp(vary->key, "part") == 0;
    const char *label = parts ? vary->values[side] : set;
    text = TEXT_IN(plan->labels[side]);
    text_add_printable(&text, label, strlen(label));

    Options variant = *options;
    const char **sets = memory_alloc(options->sets.count + 1, sizeof *sets);
    for (size_t i = 0; i < options->sets.count; i++)
        sets[i] = options->sets.items[i];
    variant.sets.items = sets;
    if (parts)
        variant.part = vary->values[side];
    else
        sets[variant.sets.count++] = set;
    const bool loaded = playlist_add(&plan->playlists[side], source, &variant, problem);
    free(sets);
    return loaded;
}

/* The file is read once, since it may be a pipe. */
static bool load_variants(ComparisonPlan *plan, const Options *options, Problem *problem)
{
    Vary vary;
    ScenarioSource source;
    if (!library_open(options->operands.items[0], &source, problem))
        return false;
    Symbols params = scenario_params(&source, options->lines.items, options->lines.count);
    bool loaded =
        vary_parse(options->varies.items[0], &params, &vary, problem) && check_vary(&vary, problem);
    plan->count = loaded ? (int32_t)vary.count : 0;
    for (int32_t side = 0; loaded && side < plan->count; side++)
        loaded = load_variant(plan, side, &source, &vary, options, problem);
    symbols_free(&params);
    library_close(&source);
    if (loaded) {
        const Scenario *first = plan_scenario(plan, 0);
        loaded = vary.setting == SETTING_SEED || share_seed(plan, problem);
        text_copy(plan->title, sizeof plan->title, first->title);
        plan->one_scenario = true;
    }
    vary_free(&vary);
    return loaded;
}

static bool load_files(ComparisonPlan *plan, const Options *options, Problem *problem)
{
    plan->count = (int32_t)options->operands.count;
    bool namesakes = false;
    for (int32_t side = 0; side < plan->count; side++) {
        if (!playlist_load(&plan->playlists[side], &options->operands.items[side], 1, options,
                           problem))
            return false;
        for (int32_t earlier = 0; earlier < side; earlier++)
            namesakes |=
                strcmp(plan_scenario(plan, side)->name, plan_scenario(plan, earlier)->name) == 0;
    }
    if (!share_seed(plan, problem))
        return false;
    Text title = TEXT_IN(plan->title);
    for (int32_t side = 0; side < plan->count; side++) {
        const char *name = plan_scenario(plan, side)->name;
        Text label = TEXT_IN(plan->labels[side]);
        if (namesakes)
            text_addf(&label, "%s's ", side_letter(side));
        text_add_printable(&label, name, strlen(name));
        text_addf(&title, "%s%s", side > 0 ? " against " : "", plan->labels[side]);
    }
    return true;
}

bool plan_load(ComparisonPlan *plan, const Options *options, Problem *problem)
{
    *plan = (ComparisonPlan){.duration = options->duration};
    bool loaded = false;
    if (options->operands.count == 1 && options->varies.count == 1)
        loaded = load_variants(plan, options, problem);
    else if (options->operands.count >= 2 && options->operands.count <= MOST_SIDES &&
             options->varies.count == 0)
        loaded = load_files(plan, options, problem);
    else
        problem_set(problem, "a comparison is of one scenario with one --vary, as in "
                             "'dice --vary dc=1,16', or of two to four scenarios with none");
    if (!loaded)
        plan_free(plan);
    return loaded;
}

void plan_free(ComparisonPlan *plan)
{
    for (int32_t side = 0; side < plan->count; side++)
        playlist_free(&plan->playlists[side]);
}

bool plan_shares_seed(const ComparisonPlan *plan)
{
    return plan_scenario(plan, 0)->settings.seed == plan_scenario(plan, 1)->settings.seed;
}

void plan_bound(ComparisonPlan *plan, Nanos duration)
{
    for (int32_t side = 0; side < plan->count && plan->duration == 0; side++)
        if (endless_by_design(plan_scenario(plan, side)))
            plan->duration = duration;
}
