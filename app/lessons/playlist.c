#include "app/lessons/playlist.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "app/lessons/library.h"
#include "engine/base/literal.h"
#include "engine/base/memory.h"
#include "engine/base/random.h"
#include "engine/scenario/scanner.h"

enum { SEED_BOUND = 1000000 }; /* short enough to read off a projector and type again */

static int64_t draw_seed(void)
{
    Random random =
        random_stream((uint64_t)nanos_wall() + (uint64_t)time(NULL), (uint64_t)getpid());
    return random_below(&random, SEED_BOUND);
}

bool playlist_speed_is_given(const Options *options)
{
    for (size_t i = 0; i < options->sets.count; i++) {
        Scanner set = scanner_on(options->sets.items[i]);
        if (scan_accept(&set, setting_info(SETTING_SPEED)->name))
            return true;
    }
    return false;
}

static void add_act(Playlist *playlist, Scenario *act, const Options *options, int64_t seed)
{
    if (act->settings.seed == SEED_UNSET)
        act->settings.seed = seed;
    /* A scenario's own speed is meant for an audience. */
    if (options->headless && act->settings.clock == CLOCK_LIVE && !playlist_speed_is_given(options))
        act->settings.speed = SECOND;
    playlist->acts = memory_resize(playlist->acts, playlist->count + 1, sizeof(Scenario *));
    playlist->acts[playlist->count++] = act;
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

bool playlist_add(Playlist *playlist, const ScenarioSource *source, const Options *options,
                  Problem *problem)
{
    ScenarioOptions wanted = {.sets = options->sets.items,
                              .set_count = options->sets.count,
                              .mistakes = playlist->mistakes,
                              .lines = options->lines.items,
                              .line_count = options->lines.count,
                              .defaults = options->defaults};
    if (source->size == 0 && options->lines.count == 0) {
        problem_set(problem, "the file is empty; 'gmpscope show steal' prints one to start from");
        return problem_at(problem, source->file, 0);
    }
    Scenario *act = scenario_load(source, &wanted, problem);
    if (!act)
        return false;
    size_t end = act->part_count;
    if (options->part) {
        const bool found = find_part(act, options->part, &wanted.part, problem);
        scenario_free(act);
        act = found ? scenario_load(source, &wanted, problem) : NULL;
        end = wanted.part + 1;
    }

    const int64_t seed = options->repeatable ? 1 : draw_seed();
    while (act) {
        add_act(playlist, act, options, seed);
        if (++wanted.part >= end)
            return true;
        act = scenario_load(source, &wanted, problem);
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
        scenario_free(playlist->acts[i]);
    free(playlist->acts);
    *playlist = (Playlist){0};
}
