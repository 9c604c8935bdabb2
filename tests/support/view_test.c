#include "tests/support/view_test.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "engine/base/memory.h"
#include "views/canvas/glyph.h"

#define LONGEST_RUN (10 * SECOND)
enum { BYTES_PER_CELL = 8 };

/* Returns false if there is no event up to that time. */
static bool fold_one(ViewTest *screen, Nanos until)
{
    const Event *event = engine_peek(screen->engine, until);
    if (!event || event->t > until)
        return false;
    if (!model_apply(screen->model, event))
        fail_msg("%s", screen->model->violation);
    engine_pop(screen->engine);
    screen->state.now = nanos_max(screen->state.now, screen->model->now);
    screen->state.play = screen->model->ended ? PLAY_ENDED : PLAY_RUNNING;
    return true;
}

ViewTest *view_test_open(const char *scenario)
{
    ViewTest *screen = memory_alloc(1, sizeof *screen);
    const ScenarioSource source = {"test", "test.gmp", scenario, strlen(scenario)};
    Problem problem;
    screen->scenario = scenario_load(&source, &(ScenarioOptions){0}, &problem);
    if (!screen->scenario) {
        fail_msg("line %u: %s", problem.line, problem.message);
        abort();
    }
    EngineOptions options = {.settings = screen->scenario->settings};
    options.settings.clock = CLOCK_LOCKSTEP;
    if (options.settings.seed == SEED_UNSET)
        options.settings.seed = 1;
    screen->engine = engine_start(screen->scenario, &options);
    screen->model = model_new(MODEL_FULL);
    screen->state = view_initial();
    screen->state.source_kind = "lockstep";
    view_test_run_to(screen, 0);
    return screen;
}

void view_test_close(ViewTest *screen)
{
    engine_stop(screen->engine);
    scenario_free(screen->scenario);
    model_free(screen->model);
    grid_free(&screen->grid);
    free(screen->text);
    free(screen);
}

void view_test_run_to(ViewTest *screen, Nanos t)
{
    while (fold_one(screen, t))
        continue;
    screen->state.now = screen->model->ended ? screen->model->now : t;
    screen->state.spotlight.on = false;
}

static const Event *spotlight_last(ViewTest *screen)
{
    screen->state.spotlight = (Spotlight){true, screen->model->last, SPOTLIGHT_DONE};
    return &screen->state.spotlight.note.event;
}

static const Event *fold_next(ViewTest *screen)
{
    if (!fold_one(screen, LONGEST_RUN)) {
        fail_msg("the event never came");
        abort();
    }
    return &screen->model->last.event;
}

const Event *view_test_run_until(ViewTest *screen, EventKind kind)
{
    const Event *event = NULL;
    do
        event = fold_next(screen);
    while (event->kind != kind || !event_fires_cues(event));
    return spotlight_last(screen);
}

const Event *view_test_run_until_that(ViewTest *screen, bool (*wanted)(const Event *event))
{
    while (!wanted(fold_next(screen)))
        continue;
    return spotlight_last(screen);
}

void view_test_command(ViewTest *screen, const char *line)
{
    Command command;
    Problem problem;
    if (!command_parse(line, screen->scenario, &command, &problem))
        fail_msg("%s: %s", line, problem.message);
    if (command_is_for_engine(&command)) {
        engine_command(screen->engine, line);
        view_test_run_until(screen, EV_COMMAND);
        screen->state.spotlight.on = false;
    } else if (!view_apply(&screen->state, screen->model, &command, &problem)) {
        fail_msg("%s: %s", line, problem.message);
    }
}

const char *view_test_draw(ViewTest *screen, int32_t width, int32_t height)
{
    screen->grid.flat = true; /* as the text will be */
    grid_resize(&screen->grid, width, height);
    view_draw(&screen->grid, screen->model, &screen->state);
    const size_t size = (size_t)(width + 1) * (size_t)(height + 1) * BYTES_PER_CELL;
    screen->text = memory_resize(screen->text, size, 1);
    Text text = text_in(screen->text, size);
    for (int32_t y = 0; y < height; y++) {
        grid_row_text(&screen->grid, y, &text);
        text_add(&text, "\n");
    }
    return screen->text;
}

Rect view_test_find(const ViewTest *screen, const char *text)
{
    const char *found = strstr(screen->text, text);
    if (!found)
        return (Rect){0};
    const char *line = screen->text;
    int32_t y = 0;
    for (const char *end = strchr(line, '\n'); end < found; end = strchr(line, '\n'), y++)
        line = end + 1;
    return (Rect){text_width_between(line, found), y, text_width(text), 1};
}

void view_test_assert_matches(ViewTest *screen, const char *name, int32_t width, int32_t height)
{
    const char *drawn = view_test_draw(screen, width, height);
    char path[MAX_TEXT];
    (void)snprintf(path, sizeof path, "tests/views/screens/%s-%dx%d.txt", name, width, height);
    const bool rewrite = getenv("GMPSCOPE_REWRITE_SCREENS") != NULL;
    FILE *file = fopen(path, rewrite ? "w" : "r");
    if (!file) {
        fail_msg("cannot open %s; GMPSCOPE_REWRITE_SCREENS=1 makes it", path);
        abort();
    }
    if (rewrite) {
        assert_true(fputs(drawn, file) >= 0);
        assert_int_equal(fclose(file), 0);
        return;
    }
    const size_t room = 2 * strlen(drawn) + 1;
    char *expected = memory_alloc(room + 1, 1);
    const bool same = fread(expected, 1, room, file) == strlen(drawn) && !strcmp(expected, drawn);
    (void)fclose(file);
    if (!same)
        (void)fprintf(stderr, "%s has:\n%s\nbut the screen is:\n%s\n", path, expected, drawn);
    free(expected);
    if (!same)
        fail_msg("the screen has changed; if rightly, GMPSCOPE_REWRITE_SCREENS=1 records it");
}
