/* gmpscope check */
#include <stdlib.h>
#include <string.h>

#include "app/commands/subcommand.h"
#include "app/lessons/library.h"
#include "app/lessons/playlist.h"
#include "app/source/engine_source.h"
#include "engine/base/memory.h"

static void print_count(size_t count, const char *one, const char *many)
{
    if (count > 0)
        printf(", %zu %s", count, count == 1 ? one : many);
}

static void print_verdict(const Playlist *playlist)
{
    const Scenario *scenario = playlist->runs[0];
    size_t funcs = 0;
    for (size_t i = 0; i < scenario->func_count; i++)
        funcs += scenario->funcs[i].line > 0;
    printf("%s: ok", scenario->file);
    print_count(funcs, "function", "functions");
    print_count(scenario->chan_count, "channel", "channels");
    print_count(scenario->mutex_count, "mutex", "mutexes");
    if (playlist->count > 1)
        print_count(playlist->count, "part", "parts");
    else
        print_count(scenario->cue_count, "cue", "cues");
    puts(scenario->main == NO_ID && !scenario->is_go ? ", no main" : "");
}

/* What is drawn may be a mistake for one student in many. */
static bool check_other_seeds(const Playlist *playlist, Problem *problem)
{
    enum { SEEDS = 200, MOST_BYTES = 16 * MAX_SCENARIO_BYTES };
    const size_t bytes = playlist->count * strlen(playlist->runs[0]->text);
    for (size_t steps = 1; steps < SEEDS && steps * bytes < MOST_BYTES; steps++)
        for (size_t i = 0; i < playlist->count; i++)
            if (!scenario_check_seeds_on(playlist->runs[i], (int64_t)steps, problem))
                return false;
    return true;
}

static bool check_file(const char *name, const Options *options)
{
    Mistakes *mistakes = memory_alloc(1, sizeof *mistakes);
    Playlist playlist = {.takes_go = true, .mistakes = mistakes};
    ScenarioSource source;
    Problem problem;
    const bool good = library_open(name, &source, &problem) &&
                      playlist_add(&playlist, &source, options, &problem) &&
                      check_other_seeds(&playlist, &problem);
    if (good)
        print_verdict(&playlist);
    else if (mistakes->count == 0)
        problem_print(&problem, stderr);
    for (size_t i = 0; i < mistakes->count; i++)
        problem_print(&mistakes->items[i], stderr);
    if (mistakes->count == MAX_MISTAKES)
        (void)fprintf(stderr, "gmpscope: stopped looking after %d mistakes\n", MAX_MISTAKES);
    library_close(&source);
    playlist_free(&playlist);
    free(mistakes);
    return good;
}

Status check_main(const Options *options)
{
    Options settled = *options;
    settled.repeatable = true;
    Status status = STATUS_FINE;
    for (size_t i = 0; i < options->operands.count; i++)
        status = check_file(options->operands.items[i], &settled) ? status : STATUS_USAGE;
    return status;
}
