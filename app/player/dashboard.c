#include "app/player/dashboard.h"

#include <stdio.h>
#include <string.h>

#include "app/cli/record_option.h"
#include "app/lessons/playlist.h"
#include "app/player/plain.h"
#include "app/player/presentation.h"
#include "app/player/speaker.h"
#include "app/source/engine_source.h"
#include "app/terminal/terminal.h"

/* At most 20 frames a second, but the answer to a key is drawn at once. */
static const Nanos SHORTEST_FRAME = 45 * MILLISECOND;
static const Nanos LONG_UPDATE = 200 * MICROSECOND;

typedef struct {
    Terminal *terminal;
    Screen *screen;
    Speaker *speaker; /* or NULL */
    Grid grid;
    Nanos drawn_at;
    bool stale, urgent;
    bool flooded; /* the last update took long, and left more to do */
} Dashboard;

static void draw(Dashboard *dashboard, Nanos wall)
{
    int32_t width = 0;
    int32_t height = 0;
    terminal_size(dashboard->terminal, &width, &height);
    grid_resize(&dashboard->grid, width, height);
    screen_paint(dashboard->screen, &dashboard->grid);
    terminal_show(dashboard->terminal, &dashboard->grid, &dashboard->screen->state->theme);
    dashboard->drawn_at = wall;
    dashboard->stale = dashboard->urgent = false;
}

/* Returns false if the input ends the program. */
static bool take_input(Dashboard *dashboard, const Input *input)
{
    Screen *screen = dashboard->screen;
    const char *action = grid_action_at(&dashboard->grid, input->x, input->y);
    switch (input->kind) {
    case INPUT_KEY:
        screen_key(screen, input->text);
        break;
    case INPUT_PASTE:
        screen_paste(screen, input->text);
        break;
    case INPUT_CLICK:
    case INPUT_DRAG:
        if (action && action[0] &&
            (input->kind == INPUT_CLICK ||
             strncmp(action, SCRUB_ACTION, strlen(SCRUB_ACTION)) == 0))
            screen_click(screen, action);
        break;
    case INPUT_WHEEL:
        if (!screen->state->view.prompt.open)
            screen_key(screen, input->direction < 0 ? "Up" : "Down");
        break;
    case INPUT_SUSPEND:
        screen_suspend(screen);
        terminal_suspend(dashboard->terminal);
        break;
    case INPUT_NONE:
    case INPUT_RESIZE:
    case INPUT_QUIT:
        break;
    }
    return input->kind != INPUT_QUIT && !screen->state->quit;
}

/* Returns when the next is due. A flood of events waits until the keys have been answered. */
static Nanos update(Dashboard *dashboard, Nanos wall, const Input *input)
{
    if (dashboard->flooded && (dashboard->urgent || input->kind != INPUT_NONE))
        return wall;
    const Nanos next = screen_update(dashboard->screen, wall);
    dashboard->flooded = next <= wall && nanos_wall() - wall > LONG_UPDATE;
    return next;
}

static void loop(Dashboard *dashboard)
{
    Input input = {.kind = INPUT_NONE};
    for (;;) {
        const Nanos wall = nanos_wall();
        Nanos next = update(dashboard, wall, &input);
        if (!take_input(dashboard, &input))
            return;
        if (input.kind != INPUT_NONE)
            next = update(dashboard, nanos_wall(), &input);

        /* Input that has piled up is taken before the next frame, so a held key cannot lag. */
        dashboard->urgent |= input.kind != INPUT_NONE;
        const Nanos frame_due = dashboard->drawn_at + SHORTEST_FRAME;
        dashboard->stale = true;
        const bool begun = screen_source(dashboard->screen)->model->p_count > 0;
        if ((wall >= frame_due && begun) || (dashboard->urgent && input.kind == INPUT_NONE))
            draw(dashboard, wall);
        if (dashboard->urgent)
            next = wall;
        else if (dashboard->stale && begun)
            next = nanos_min(next, frame_due);
        if (dashboard->speaker)
            next = nanos_min(next, speaker_show(dashboard->speaker, dashboard->screen, wall,
                                                input.kind == INPUT_KEY));
        terminal_wait(dashboard->terminal,
                      next == NEVER ? NEVER : nanos_max(next - nanos_wall(), 0), -1, &input);
    }
}

static Status show_on_terminal(Screen *screen, const Options *options)
{
    Problem problem;
    Dashboard dashboard = {.screen = screen};
    if (!options->notes || (dashboard.speaker = speaker_open(options->notes, &problem)))
        dashboard.terminal = terminal_open(&problem);
    if (!dashboard.terminal) {
        speaker_close(dashboard.speaker);
        return status_refuse(&problem);
    }
    dashboard.grid.ascii = screen->state->frame.ascii =
        options->ascii || !terminal_has_unicode(dashboard.terminal);
    dashboard.grid.flat = dashboard.grid.ascii || !terminal_has_shades(dashboard.terminal);
    loop(&dashboard);
    terminal_close(dashboard.terminal);
    speaker_close(dashboard.speaker);
    grid_free(&dashboard.grid);
    return STATUS_FINE;
}

Status dashboard_show(Screen *screen, const Options *options)
{
    const Status shown = (options->plain ? plain_show : show_on_terminal)(screen, options);
    const char *violation = screen_status(screen).violation;
    const Status status = violation[0] ? STATUS_FAILED : shown;
    if (violation[0])
        (void)fprintf(stderr, "gmpscope: bug: the scheduler broke an invariant at %s\n", violation);
    screen_free(screen);
    return status;
}

bool dashboard_options(ScreenOptions *wanted, const Options *options, Problem *problem)
{
    *wanted = (ScreenOptions){.paused = options->paused,
                              .own_speed = playlist_is_given(options, SETTING_SPEED),
                              .defaults = options->defaults,
                              .explore = options->explore || options->plain,
                              .keep_theme = options->theme != NULL};
    return theme_load(&wanted->theme, options->theme ? options->theme : theme_names()[0], problem);
}

Status dashboard_play(Source *source, const Options *options)
{
    ScreenOptions wanted;
    Problem problem;
    if (!dashboard_options(&wanted, options, &problem) ||
        !record_option_open(options, &wanted.recorder, &problem)) {
        source_free(source);
        return status_refuse(&problem);
    }
    wanted.reload = engine_source_scenario(source, 0) ? options : NULL;
    Screen *screen = presentation_or_player(source, &wanted, nanos_wall());
    const Status shown = dashboard_show(screen, options);

    /* With --plain, bad input is a command that was refused in a run that went on. */
    const Status closed =
        record_option_close(wanted.recorder, options->plain ? STATUS_FINE : shown);
    return closed != STATUS_FINE ? closed : shown;
}
