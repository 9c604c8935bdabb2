/* Random keys, commands, clicks and sizes on a player in lockstep, and then on its recording. No
 * clock is read, so a seed repeats exactly. With $V set, each gesture is printed. */
#include <locale.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include "app/player/presentation.h"
#include "app/source/engine_source.h"
#include "app/source/history.h"
#include "tests/abuse/gesture.h"
#include "tests/abuse/trials.h"

#include <cmocka.h>

enum { GESTURES = 80, MOST_UPDATES = 4 };

typedef struct {
    Screen *player;
    Random *random;
    Grid grid;
    Nanos wall;
} Monkey;

static const char *told(const char *what, const char *text)
{
    if (getenv("V"))
        (void)fprintf(stderr, "%s %s\n", what, text);
    return text;
}

static void give_command(Monkey *monkey)
{
    char buffer[MAX_TEXT];
    Text line = TEXT_IN(buffer);
    Problem problem = {0};
    gesture_command(&line, monkey->random, NULL);
    if (!screen_do(monkey->player, told("command", buffer), &problem))
        assert_string_not_equal(problem.message, "");
}

static void click(Monkey *monkey)
{
    const Grid *grid = &monkey->grid;
    if (grid->hotspot_count == 0)
        return;
    const Hotspot *spot =
        &grid->hotspots[random_below(monkey->random, (uint32_t)grid->hotspot_count)];
    if (spot->action[0])
        screen_click(monkey->player, told("click", spot->action));
}

static void make_gesture(Monkey *monkey)
{
    const uint32_t choice = random_below(monkey->random, 20);
    if (choice < 9) {
        screen_key(monkey->player, told("key", gesture_key(monkey->random)));
    } else if (choice < 15) {
        give_command(monkey);
    } else if (choice < 18) {
        click(monkey);
    } else if (choice < 19) {
        screen_paste(monkey->player, told("paste", "Привет 漢字 and some more words"));
    } else {
        int32_t width = 0;
        int32_t height = 0;
        gesture_size(monkey->random, &width, &height);
        grid_resize(&monkey->grid, width, height);
    }
}

static void torment(Source *source, Recorder *recorder, Random *random)
{
    Problem problem;
    Monkey monkey = {.random = random, .wall = SECOND, .grid.ascii = random_below(random, 5) == 0};
    ScreenOptions options = {.recorder = recorder,

                             .paused = random_below(random, 4) == 0,
                             .explore = random_below(random, 2) == 0};
    assert_true(theme_load(&options.theme, "dark", &problem));
    grid_resize(&monkey.grid, 80, 24);
    monkey.player = presentation_or_player(source, &options, monkey.wall);
    for (int32_t i = 0; i < GESTURES; i++) {
        for (uint32_t updates = 1 + random_below(random, MOST_UPDATES); updates > 0; updates--)
            screen_update(monkey.player, monkey.wall += random_below(random, 400) * MILLISECOND);
        screen_paint(monkey.player, &monkey.grid);
        assert_string_equal(screen_source(monkey.player)->model->violation, "");
        make_gesture(&monkey);
    }
    screen_free(monkey.player);
    grid_free(&monkey.grid);
}

static void trial(Random *random)
{
    char name[MAX_NAME];
    char seed[32];
    const char *lesson = told("lesson", gesture_lesson(random, name));
    (void)snprintf(seed, sizeof seed, "seed=%u", random_below(random, 1000));
    const char *sets[] = {"clock=lockstep", seed};
    Playlist playlist;
    Problem problem;
    assert_true(playlist_load(&playlist, &lesson, 1, &(Options){.sets = {sets, 2}}, &problem));
    Recorder *recorder = recorder_open("run.gmprec", (RecorderOptions){.patient = true}, &problem);
    assert_non_null(recorder);
    torment(engine_source_start(playlist, SECOND, false), recorder, random);
    assert_true(recorder_close(recorder, &problem));

    assert_replays_whole(told("replay", "run.gmprec"));
    torment(history_open("run.gmprec", &problem), NULL, random);
}

static void no_gestures_break_the_player_or_its_recording(void **state)
{
    (void)state;
    trials_run(trial, "monkey", 12);
}

int main(void)
{
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(no_gestures_break_the_player_or_its_recording, trials_teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
