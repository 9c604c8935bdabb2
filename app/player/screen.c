#include "app/player/screen.h"

#include <string.h>

#include "app/picture/shot.h"
#include "engine/report/description.h"

void screen_state_init(ScreenState *state, Source *source, PlayheadOwner owner,
                       const ScreenOptions *options, Nanos wall)
{
    state->view = view_initial();
    state->theme = options->theme;
    state->playhead =
        (Playhead){source, &state->view, owner,
                   .clock = {.wall = wall, .limit = NEVER, .paused = options->paused}};
}

void screen_state_free(ScreenState *state)
{
    prompt_history_free(&state->typed);
    lesson_list_free(&state->lessons);
}

Nanos screen_update(Screen *screen, Nanos wall)
{
    ViewState *view = &screen->state->view;
    view->notice_left -= nanos_min(view->notice_left, wall - screen->state->playhead.clock.wall);
    if (view->notice_left == 0)
        view->notice[0] = '\0';
    const Nanos next = screen->calls->update(screen, wall);
    return view->notice[0] && view->notice_left > 0 ? nanos_min(next, wall + view->notice_left)
                                                    : next;
}

void screen_paint(Screen *screen, Grid *grid)
{
    screen->state->frame =
        (Grid){.width = grid->width, .height = grid->height, .ascii = grid->ascii};
    screen->calls->draw(screen, &screen->state->view, grid);
}

void screen_free(Screen *screen)
{
    screen->calls->free(screen);
}

void screen_suspend(Screen *screen)
{
    source_set_speed(screen_source(screen), 0);
    screen->state->playhead.clock.suspended = true;
}

static bool take_shot(Screen *screen, const char *path, Problem *problem)
{
    ScreenState *state = screen->state;
    const Size size = state->frame.width > 0 && state->frame.height > 0
                          ? (Size){state->frame.width, state->frame.height}
                          : USUAL_SCREEN;
    const FileFormat *format = file_format_of(path, true, problem);
    Grid grid = {.ascii = state->frame.ascii,
                 .flat = state->frame.ascii || (format && format->colourless)};
    grid_resize(&grid, size.width, size.height);
    screen->calls->draw(screen, &state->view, &grid);

    char buffer[MAX_TEXT];
    Text report = TEXT_IN(buffer);
    const bool taken =
        shot_take(&grid, &state->theme, screen_status(screen).title, path, &report, problem);
    if (taken)
        view_notify(&state->view, false, "%s", buffer);
    grid_free(&grid);
    return taken;
}

bool screen_describe(const Screen *screen, Target target, Text *out, Problem *problem)
{
    const Source *source = screen_source(screen);
    const Model *model = source->model;
    const Nanos now = model->ended ? model->now : nanos_max(source->now, model->now);
    if (target.kind == TARGET_P)
        return description_of_p(out, model, target.id, now) ||
               problem_set(problem, "there is no P%u now", target.id);
    if (target.kind == TARGET_M)
        return description_of_m(out, model, target.id) ||
               problem_set(problem, "there is no M%u so far", target.id);
    if (target.kind == TARGET_G)
        return description_of_g(out, model, target.id, now) ||
               problem_set(problem, "there is no G%u so far", target.id);
    description_of_run(out, model, now);
    return true;
}

static bool describe(Screen *screen, Target target, Problem *problem)
{
    const Narrator *narrator = &screen->state->playhead.narrator;
    char buffer[32 * MAX_TEXT];
    Text lines = TEXT_IN(buffer);
    if (!screen_describe(screen, target, &lines, problem))
        return false;
    if (narrator->description) {
        narrator->description(narrator->listener, buffer);
        return true;
    }
    for (char *end = buffer; (end = strchr(end, '\n'));)
        *end = ' ';
    view_notify(&screen->state->view, false, "%s", buffer);
    return true;
}

bool screen_apply(Screen *screen, const Command *command, Problem *problem)
{
    ScreenState *state = screen->state;
    ViewState *view = &state->view;
    const CommandKind kind = command->kind;
    if (kind == COMMAND_PAUSE || kind == COMMAND_RESUME) {
        playhead_pause(&state->playhead, kind == COMMAND_PAUSE);
    } else if (kind == COMMAND_SPEED) {
        view->speed = command->direction
                          ? pacing_neighbouring_speed(view->speed, command->direction)
                          : command->value;
    } else if (kind == COMMAND_THEME) {
        if (!theme_load(&state->theme,
                        command->text[0] ? command->text : theme_after(state->theme.name), problem))
            return false;
        if (!command->text[0])
            view_notify(view, false, "Theme: %s", state->theme.name);
    } else if (kind == COMMAND_SHOT) {
        return take_shot(screen, command->text, problem);
    } else if (kind == COMMAND_DESCRIBE) {
        return describe(screen, command->target, problem);
    } else if (kind == COMMAND_QUIT) {
        state->quit = state->playhead.halted = true;
    } else {
        if (kind == COMMAND_LESSONS)
            lesson_list_fill(&state->lessons, view);
        return view_apply(view, screen_source(screen)->model, command, problem);
    }
    return true;
}
