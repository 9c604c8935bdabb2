#include "tests/support/driver.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "app/source/engine_source.h"
#include "engine/base/memory.h"

enum { SCREEN_BYTES = 16384 };

Driver *driver_for_source(Source *source, ScreenOptions options)
{
    Problem problem;
    assert_true(theme_load(&options.theme, "dark", &problem));
    Driver *driver = memory_alloc(1, sizeof *driver);
    driver->wall = SECOND;
    driver->screen = memory_alloc(SCREEN_BYTES, 1);
    driver->player = presentation_or_player(source, &options, driver->wall);
    driver_wait(driver, 0);
    return driver;
}

Source *driver_source(const char *text, const char *set)
{
    const char *const sets[] = {"clock=lockstep", "seed=1", set};
    const ScenarioSource source = {"test", "test.gmp", text, strlen(text)};
    Playlist playlist = {.runs = memory_alloc(8, sizeof(Scenario *))};
    for (size_t parts = 1; playlist.count < parts;) {
        Problem problem;
        const ScenarioOptions options = {
            .part = playlist.count, .sets = sets, .set_count = set ? 3 : 2};
        Scenario *act = scenario_load(&source, &options, &problem);
        if (!act)
            fail_msg("line %u: %s", problem.line, problem.message);
        playlist.runs[playlist.count++] = act;
        parts = act ? act->part_count : 0;
    }
    return engine_source_start(playlist, 0, false);
}

Driver *driver_for_text(const char *text, bool paused)
{
    return driver_for_source(driver_source(text, NULL), (ScreenOptions){.paused = paused});
}

Driver *driver_for_lesson(const char *name, int64_t seed)
{
    char set[32];
    (void)snprintf(set, sizeof set, "seed=%lld", (long long)seed);
    const char *sets[] = {"clock=lockstep", set};
    Playlist playlist;
    Problem problem;
    assert_true(playlist_load(&playlist, &name, 1, &(Options){.sets = {sets, 2}}, &problem));
    return driver_for_source(engine_source_start(playlist, 0, false), (ScreenOptions){0});
}

void driver_free(Driver *driver)
{
    screen_free(driver->player);
    grid_free(&driver->grid);
    free(driver->screen);
    free(driver);
}

void driver_wait(Driver *driver, Nanos wall)
{
    const Nanos end = driver->wall + wall;
    for (;;) {
        const Nanos next = screen_update(driver->player, driver->wall);
        if (next > driver->wall && driver->wall == end)
            return;
        driver->wall = nanos_min(nanos_max(next, driver->wall), end);
    }
}

void driver_press(Driver *driver, const char *key)
{
    screen_key(driver->player, key);
    driver_wait(driver, 0);
}

void driver_type(Driver *driver, const char *characters)
{
    for (; *characters; characters++)
        driver_press(driver, *characters == ' '    ? "Space"
                             : *characters == '\n' ? "Enter"
                                                   : (char[]){*characters, 0});
}

void driver_do(Driver *driver, const char *line)
{
    Problem problem;
    if (!screen_do(driver->player, line, &problem))
        fail_msg("%s: %s", line, problem.message);
    driver_wait(driver, 0);
}

const char *driver_screen(Driver *driver)
{
    grid_resize(&driver->grid, 80, 24);
    screen_paint(driver->player, &driver->grid);
    Text text = text_in(driver->screen, SCREEN_BYTES);
    for (int32_t y = 0; y < driver->grid.height; y++) {
        grid_row_text(&driver->grid, y, &text);
        text_add(&text, "\n");
    }
    return driver->screen;
}
