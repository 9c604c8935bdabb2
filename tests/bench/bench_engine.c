/* The measurements of `make bench` that need the inside of the program. Each prints one number.
 *
 *   bench_engine events SCENARIO RUNS [KEY=VALUE...]   lockstep events a second, folded
 *   bench_engine frame GOROUTINES VIEW                 microseconds to draw a frame at 120x36
 *   bench_engine play SECONDS                          plays that much of the demo; its events
 */
#include <stdlib.h>
#include <string.h>

#include "app/player/presentation.h"
#include "app/source/engine_source.h"
#include "engine/base/fatal.h"
#include "engine/engine.h"

static Playlist load(const char *name, const char **sets, size_t set_count)
{
    Playlist playlist;
    Problem problem;
    const Options options = {.sets = {sets, set_count}, .repeatable = true};
    if (!playlist_load(&playlist, &name, 1, &options, &problem))
        fatal("%s", problem.message);
    return playlist;
}

static double events_a_second(const char *name, int64_t runs, const char **sets, size_t set_count)
{
    Playlist playlist = load(name, sets, set_count);
    EngineOptions options = {.settings = playlist.runs[0]->settings, .unattended = true};
    options.settings.clock = CLOCK_LOCKSTEP;
    uint64_t events = 0;
    const Nanos start = nanos_wall();
    for (options.settings.seed = 1; options.settings.seed <= runs; options.settings.seed++) {
        Engine *engine = engine_start(playlist.runs[0], &options);
        Model *model = model_new(MODEL_FIGURES);
        for (; !model->ended; engine_pop(engine))
            REQUIRE(model_apply(model, engine_peek(engine, NEVER)));
        events += model->events;
        model_free(model);
        engine_stop(engine);
    }
    const Nanos took = nanos_wall() - start;
    playlist_free(&playlist);
    return (double)events * (double)SECOND / (double)took;
}

static Screen *play_demo(void)
{
    const char *sets[] = {"clock=lockstep", "speed=1", "pace=off"};
    ScreenOptions options = {0};
    Problem problem;
    REQUIRE(theme_load(&options.theme, "dark", &problem));
    return presentation_or_player(engine_source_start(load("demo", sets, COUNT_OF(sets)), 0, 0),
                                  &options, false);
}

static void play_until(Screen *player, Nanos *wall, Nanos end)
{
    for (; *wall < end; *wall += 50 * MILLISECOND)
        while (screen_update(player, *wall) <= *wall)
            continue;
}

static void order(Screen *player, const char *command, const char *argument)
{
    char line[MAX_TEXT];
    Problem problem;
    (void)snprintf(line, sizeof line, "%s %s", command, argument);
    if (!screen_do(player, line, &problem))
        fatal("%s", problem.message);
}

static double microseconds_a_frame(const char *goroutines, const char *view)
{
    enum { FRAMES = 1000 };
    Screen *player = play_demo();
    Nanos wall = 0;
    play_until(player, &wall, SECOND);
    order(player, "burst", goroutines);
    order(player, "view", view);
    play_until(player, &wall, wall + 100 * MILLISECOND);
    Grid grid = {0};
    const Nanos start = nanos_wall();
    for (int32_t i = 0; i < FRAMES; i++) {
        grid_resize(&grid, 120, 36);
        screen_paint(player, &grid);
    }
    const Nanos took = nanos_wall() - start;
    grid_free(&grid);
    screen_free(player);
    return (double)took / FRAMES / (double)MICROSECOND;
}

static double events_played(int64_t seconds)
{
    Screen *player = play_demo();
    Nanos wall = 0;
    play_until(player, &wall, seconds * SECOND);
    const uint64_t events = screen_source(player)->model->events;
    screen_free(player);
    return (double)events;
}

int main(int count, const char **words)
{
    double result = 0;
    if (count >= 4 && strcmp(words[1], "events") == 0)
        result =
            events_a_second(words[2], strtoll(words[3], NULL, 10), words + 4, (size_t)count - 4);
    else if (count == 4 && strcmp(words[1], "frame") == 0)
        result = microseconds_a_frame(words[2], words[3]);
    else if (count == 3 && strcmp(words[1], "play") == 0)
        result = events_played(strtoll(words[2], NULL, 10));
    else
        fatal("usage: bench_engine events SCENARIO RUNS | frame GOROUTINES VIEW | play SECONDS");
    printf("%.1f\n", result);
    return 0;
}
