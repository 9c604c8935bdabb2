#include "tests/fuzz/exercise.h"

#include <string.h>

#include "app/output/writers.h"
#include "engine/base/fatal.h"
#include "engine/report/description.h"

static const struct {
    int32_t width, height;
} SIZES[] = {{64, 18}, {80, 24}, {120, 36}};

FILE *exercise_nowhere(void)
{
    static FILE *stream;
    stream = stream ? stream : fopen("/dev/null", "w");
    REQUIRE(stream);
    return stream;
}

bool exercise_problem(const Problem *problem)
{
    char buffer[2 * MAX_TEXT];
    Text printable = TEXT_IN(buffer);
    text_add_printable(&printable, problem->message, strlen(problem->message));
    REQUIRE(buffer[0] && strcmp(buffer, problem->message) == 0);
    return false;
}

static void draw(const Model *model, const ViewState *state, uint64_t key)
{
    Grid grid = {.ascii = key % 5 == 4};
    grid_resize(&grid, SIZES[key % COUNT_OF(SIZES)].width, SIZES[key % COUNT_OF(SIZES)].height);
    view_draw(&grid, model, state);
    for (int32_t i = 0; i < grid.width * grid.height; i++)
        REQUIRE(grid.cells[i].character == WIDE_TAIL ||
                !character_is_control(grid.cells[i].character));
    grid_free(&grid);
}

void exercise_views(const Model *model, uint64_t key)
{
    ViewState state = view_initial();
    state.now = model->now;
    state.source_kind = "replay";
    state.speed = SECOND;
    for (state.view = 0; state.view < VIEW_COUNT; state.view++)
        draw(model, &state, key + state.view);
    char buffer[MAX_TEXT];
    Text description = TEXT_IN(buffer);
    description_of_run(&description, model, model->now);
    if (model->p_count > 0) {
        write_summary_json(exercise_nowhere(), model);
        write_summary_text(exercise_nowhere(), model, false);
    }
}

void exercise_event(const Model *model, const Event *event)
{
    write_event_json(exercise_nowhere(), event, model);
}

bool exercise_player(Source *source, const char *const *commands, size_t count)
{
    ScreenOptions options = {.unattended = true};
    Problem problem;
    static Theme theme;
    REQUIRE(theme.name[0] || theme_load(&theme, "dark", &problem));
    options.theme = theme;
    Nanos wall = SECOND;
    Screen *player = presentation_or_player(source, &options, wall);
    for (size_t i = 0; i < count; i++) {
        screen_update(player, wall += SECOND);
        if (!screen_do(player, commands[i], &problem))
            exercise_problem(&problem);
        screen_update(player, wall += SECOND / 4);
        draw(screen_source(player)->model, &player->state->view, i);
    }
    const bool sound = !screen_source(player)->model->violation[0];
    screen_free(player);
    return sound;
}
