#include "tests/support/seat.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "app/source/engine_source.h"
#include "engine/base/memory.h"

enum { SCREEN_BYTES = 16384 };

Seat *seat_for_source(Source *source, PlayerOptions options)
{
    Problem problem;
    assert_true(theme_load(&options.theme, "dark", &problem));
    Seat *seat = memory_alloc(1, sizeof *seat);
    seat->wall = SECOND;
    seat->screen = memory_alloc(SCREEN_BYTES, 1);
    seat->player = player_new(source, &options, seat->wall);
    seat_wait(seat, 0);
    return seat;
}

Source *seat_source(const char *text, const char *set)
{
    const char *const sets[] = {"clock=lockstep", "seed=1", set};
    const ScenarioSource source = {"test", "test.gmp", text, strlen(text)};
    Playlist playlist = {.acts = memory_alloc(8, sizeof(Scenario *))};
    for (size_t parts = 1; playlist.count < parts;) {
        Problem problem;
        const ScenarioOptions options = {
            .part = playlist.count, .sets = sets, .set_count = set ? 3 : 2};
        Scenario *act = scenario_load(&source, &options, &problem);
        if (!act)
            fail_msg("line %u: %s", problem.line, problem.message);
        playlist.acts[playlist.count++] = act;
        parts = act ? act->part_count : 0;
    }
    return stage_new(playlist, 0, 0);
}

Seat *seat_for_text(const char *text, bool paused)
{
    return seat_for_source(seat_source(text, NULL), (PlayerOptions){.paused = paused});
}

Seat *seat_for_lesson(const char *name, int64_t seed)
{
    char set[32];
    (void)snprintf(set, sizeof set, "seed=%lld", (long long)seed);
    const char *sets[] = {"clock=lockstep", set};
    Playlist playlist;
    Problem problem;
    assert_true(playlist_load(&playlist, &name, 1, &(Options){.sets = {sets, 2}}, &problem));
    return seat_for_source(stage_new(playlist, 0, 0), (PlayerOptions){0});
}

void seat_free(Seat *seat)
{
    player_free(seat->player);
    grid_free(&seat->grid);
    free(seat->screen);
    free(seat);
}

void seat_wait(Seat *seat, Nanos wall)
{
    const Nanos end = seat->wall + wall;
    for (;;) {
        const Nanos next = player_update(seat->player, seat->wall);
        if (next > seat->wall && seat->wall == end)
            return;
        seat->wall = nanos_min(nanos_max(next, seat->wall), end);
    }
}

void seat_press(Seat *seat, const char *key)
{
    player_key(seat->player, key);
    seat_wait(seat, 0);
}

void seat_type(Seat *seat, const char *characters)
{
    for (; *characters; characters++)
        seat_press(seat, *characters == ' '    ? "Space"
                         : *characters == '\n' ? "Enter"
                                               : (char[]){*characters, 0});
}

void seat_do(Seat *seat, const char *line)
{
    Problem problem;
    if (!player_do(seat->player, line, &problem))
        fail_msg("%s: %s", line, problem.message);
    seat_wait(seat, 0);
}

const char *seat_screen(Seat *seat)
{
    grid_resize(&seat->grid, 80, 24);
    player_draw(seat->player, &seat->grid);
    Text text = text_in(seat->screen, SCREEN_BYTES);
    for (int32_t y = 0; y < seat->grid.height; y++) {
        grid_row_text(&seat->grid, y, &text);
        text_add(&text, "\n");
    }
    return seat->screen;
}
