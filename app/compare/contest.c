#include "app/compare/contest.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "app/lessons/library.h"
#include "app/cli/vary.h"
#include "engine/base/memory.h"

static bool check_vary(const Vary *vary, Problem *problem)
{
    if (vary->count == SIDES)
        return true;
    problem_set(problem, "compare takes two values, as in dc=1,16, not %zu; sweep takes any number",
                vary->count);
    return problem_at(problem, "--vary", 0);
}

static bool load_variant(Contest *contest, int32_t side, const ScenarioSource *source,
                         const Vary *vary, const Options *options, Problem *problem)
{
    char set[MAX_TEXT];
    Text text = TEXT_IN(set);
    vary_add_set(&text, vary, (size_t)side);
    const bool parts = strcasecmp(vary->key, "part") == 0;
    const char *label = parts ? vary->values[side] : set;
    text = TEXT_IN(contest->labels[side]);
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
    const bool loaded = playlist_add(&contest->playlists[side], source, &variant, problem);
    free(sets);
    return loaded;
}

/* The file is read once, since it may be a pipe. */
static bool load_variants(Contest *contest, const Options *options, Problem *problem)
{
    Vary vary;
    ScenarioSource source;
    if (!vary_parse(options->varies.items[0], &vary, problem))
        return false;
    bool loaded =
        check_vary(&vary, problem) && library_open(options->operands.items[0], &source, problem);
    if (loaded) {
        for (int32_t side = 0; loaded && side < SIDES; side++)
            loaded = load_variant(contest, side, &source, &vary, options, problem);
        library_close(&source);
    }
    if (loaded) {
        const Scenario *first = contest_scenario(contest, 0);
        if (strcasecmp(vary.key, setting_info(SETTING_SEED)->name) != 0)
            contest->playlists[1].acts[0]->settings.seed = first->settings.seed;
        text_copy(contest->title, sizeof contest->title, first->title);
        contest->one_scenario = true;
    }
    vary_free(&vary);
    return loaded;
}

static bool load_pair(Contest *contest, const Options *options, Problem *problem)
{
    for (int32_t side = 0; side < SIDES; side++)
        if (!playlist_load(&contest->playlists[side], &options->operands.items[side], 1, options,
                           problem))
            return false;
    const Scenario *first = contest_scenario(contest, 0);
    contest->playlists[1].acts[0]->settings.seed = first->settings.seed;
    const bool namesakes = strcmp(first->name, contest_scenario(contest, 1)->name) == 0;
    for (int32_t side = 0; side < SIDES; side++) {
        const char *name = contest_scenario(contest, side)->name;
        Text label = TEXT_IN(contest->labels[side]);
        if (namesakes)
            text_addf(&label, "%s's ", side_letter(side));
        text_add_printable(&label, name, strlen(name));
    }
    Text title = TEXT_IN(contest->title);
    text_addf(&title, "%s against %s", contest->labels[0], contest->labels[1]);
    return true;
}

bool contest_load(Contest *contest, const Options *options, Problem *problem)
{
    *contest = (Contest){.duration = options->duration};
    bool loaded = false;
    if (options->operands.count == 1 && options->varies.count == 1)
        loaded = load_variants(contest, options, problem);
    else if (options->operands.count == SIDES && options->varies.count == 0)
        loaded = load_pair(contest, options, problem);
    else
        problem_set(problem, "a comparison is of one scenario with one --vary, as in "
                             "'dice --vary dc=1,16', or of two scenarios with none");
    if (!loaded)
        contest_free(contest);
    return loaded;
}

void contest_free(Contest *contest)
{
    for (int32_t side = 0; side < SIDES; side++)
        playlist_free(&contest->playlists[side]);
}

bool contest_shares_seed(const Contest *contest)
{
    return contest_scenario(contest, 0)->settings.seed ==
           contest_scenario(contest, 1)->settings.seed;
}

static bool may_never_end(const Scenario *scenario)
{
    for (size_t i = 0; i < scenario->op_count; i++) {
        const Op *op = &scenario->ops[i];
        const Op *head = op->kind == OP_AGAIN ? &scenario->ops[op->jump] : NULL;
        if (head && !(head->kind == OP_RANGE && head->jump == i + 1))
            return true;
    }
    for (size_t i = 0; i < scenario->cue_count; i++) {
        const Cue *cue = &scenario->cues[i];
        if (cue->kind == CUE_EVERY && cue->until == NEVER && cue->for_engine)
            return true;
    }
    return false;
}

void contest_bound(Contest *contest, Nanos duration)
{
    for (int32_t side = 0; side < SIDES && contest->duration == 0; side++)
        if (may_never_end(contest_scenario(contest, side)))
            contest->duration = duration;
}
