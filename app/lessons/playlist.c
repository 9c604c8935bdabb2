#include "app/lessons/playlist.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "app/lessons/library.h"
#include "engine/base/literal.h"
#include "engine/base/memory.h"
#include "engine/base/random.h"
#include "engine/scenario/scanner.h"
#include "views/view.h"

enum { SEED_BOUND = 1000000 }; /* short enough to read off a projector and type again */

static int64_t draw_seed(void)
{
    Random random =
        random_stream((uint64_t)nanos_wall() + (uint64_t)time(NULL), (uint64_t)getpid());
    return random_below(&random, SEED_BOUND);
}

bool playlist_is_given(const Options *options, SettingId id)
{
    for (size_t i = 0; i < options->sets.count; i++) {
        Scanner set = scanner_on(options->sets.items[i]);
        if (scan_accept(&set, setting_info(id)->name))
            return true;
    }
    return false;
}

static void add_run(Playlist *playlist, Scenario *run, const Options *options, int64_t seed)
{
    if (run->settings.seed == SEED_UNSET)
        run->settings.seed = seed;
    /* A scenario's own speed is meant for an audience. */
    if (options->headless && run->settings.clock == CLOCK_LIVE &&
        !playlist_is_given(options, SETTING_SPEED))
        run->settings.speed = SECOND;
    playlist->runs = memory_resize(playlist->runs, playlist->count + 1, sizeof(Scenario *));
    playlist->runs[playlist->count++] = run;
}

static bool find_part(const Scenario *scenario, const char *name, size_t *part, Problem *problem)
{
    if (scenario->part_count == 0)
        problem_set(problem, "%s has no parts; leave --part out", scenario->name);
    else if (literal_choice(name, "part", (const char *const *)scenario->parts,
                            scenario->part_count, part, problem))
        return true;
    return problem_at(problem, "--part", 0);
}

static bool refuse_go(const ScenarioSource *source, Problem *problem)
{
    problem_set(problem,
                "real Go never runs the same way twice, so it runs by itself, and is not swept or "
                "compared");
    return problem_at(problem, source->file, 0);
}

bool playlist_add(Playlist *playlist, const ScenarioSource *source, const Options *options,
                  Problem *problem)
{
    ScenarioOptions wanted = {.sets = options->sets.items,
                              .set_count = options->sets.count,
                              .mistakes = playlist->mistakes,
                              .lines = options->lines.items,
                              .line_count = options->lines.count,
                              .defaults = options->defaults,
                              .seed = options->repeatable ? 1 : draw_seed(),
                              .check_command = view_check_command};
    if (source->is_go && !playlist->takes_go)
        return refuse_go(source, problem);
    if (source->size == 0 && !source->is_go && options->lines.count == 0) {
        problem_set(problem, "the file is empty; 'gmpscope show steal' prints one to start from");
        return problem_at(problem, source->file, 0);
    }
    Scenario *run = scenario_load(source, &wanted, problem);
    if (!run)
        return false;
    size_t end = run->part_count;
    if (options->part) {
        const bool found = find_part(run, options->part, &wanted.part, problem);
        scenario_free(run);
        run = found ? scenario_load(source, &wanted, problem) : NULL;
        end = wanted.part + 1;
    }

    while (run) {
        add_run(playlist, run, options, wanted.seed);
        if (++wanted.part >= end)
            return true;
        run = scenario_load(source, &wanted, problem);
    }
    return false;
}

bool playlist_load(Playlist *playlist, const char *const *names, size_t count,
                   const Options *options, Problem *problem)
{
    static const char *const demo[] = {DEFAULT_LESSON};
    if (count == 0) {
        names = demo;
        count = 1;
    }
    *playlist = (Playlist){0};
    bool loaded = true;
    for (size_t i = 0; loaded && i < count; i++) {
        ScenarioSource source;
        loaded = library_open(names[i], &source, problem);
        if (loaded) {
            loaded = playlist_add(playlist, &source, options, problem);
            library_close(&source);
        }
    }
    if (!loaded)
        playlist_free(playlist);
    return loaded;
}

void playlist_free(Playlist *playlist)
{
    if (playlist->borrowed)
        return;
    for (size_t i = 0; i < playlist->count; i++)
        scenario_free(playlist->runs[i]);
    free(playlist->runs);
    *playlist = (Playlist){0};
}
