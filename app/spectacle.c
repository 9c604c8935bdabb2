#include "app/spectacle.h"

#include "app/commands/subcommand.h"

/* At most 20 frames a second, but the answer to a key is drawn at once. */
static const Nanos SHORTEST_FRAME = 45 * MILLISECOND;
static const Nanos LONG_UPDATE = 200 * MICROSECOND;

typedef struct {
    Terminal *terminal;
    Spectacle *spectacle;
    Grid grid;
    Nanos drawn_at;
    bool stale, urgent;
    bool flooded; /* the last update took long, and left more to do */
} Display;

static SpectacleState state_of(const Display *display)
{
    return display->spectacle->calls->state(display->spectacle);
}

static void draw(Display *display, Nanos wall)
{
    int32_t width = 0;
    int32_t height = 0;
    terminal_size(display->terminal, &width, &height);
    grid_resize(&display->grid, width, height);
    display->spectacle->screen =
        (Grid){.width = width, .height = height, .ascii = display->grid.ascii};
    display->spectacle->calls->draw(display->spectacle, &display->grid);
    terminal_show(display->terminal, &display->grid, state_of(display).theme);
    display->drawn_at = wall;
    display->stale = display->urgent = false;
}

/* Returns false if the input ends the program. */
static bool take_input(Display *display, Input *input)
{
    if (input->kind == INPUT_CLICK || input->kind == INPUT_DRAG) {
        const char *action = grid_action_at(&display->grid, input->x, input->y);
        text_copy(input->text, sizeof input->text, action ? action : "");
    }
    if (input->kind != INPUT_NONE && input->kind != INPUT_RESIZE)
        display->spectacle->calls->take(display->spectacle, input);
    if (input->kind == INPUT_SUSPEND)
        terminal_suspend(display->terminal);
    return input->kind != INPUT_QUIT && !state_of(display).quit;
}

/* Returns when the next is due. A flood of events waits until the keys have been answered. */
static Nanos update(Display *display, Nanos wall, const Input *input)
{
    if (display->flooded && (display->urgent || input->kind != INPUT_NONE))
        return wall;
    const Nanos next = display->spectacle->calls->update(display->spectacle, wall);
    display->flooded = next <= wall && nanos_wall() - wall > LONG_UPDATE;
    return next;
}

static void loop(Display *display)
{
    Input input = {.kind = INPUT_NONE};
    for (;;) {
        const Nanos wall = nanos_wall();
        Nanos next = update(display, wall, &input);
        if (!take_input(display, &input))
            return;
        if (input.kind != INPUT_NONE)
            next = update(display, nanos_wall(), &input);

        /* Input that has piled up is taken before the next frame, so a held key cannot lag. */
        display->urgent |= input.kind != INPUT_NONE;
        const Nanos frame_due = display->drawn_at + SHORTEST_FRAME;
        display->stale = true;
        const bool begun = state_of(display).begun;
        if ((wall >= frame_due && begun) || (display->urgent && input.kind == INPUT_NONE))
            draw(display, wall);
        if (display->urgent)
            next = wall;
        else if (display->stale && begun)
            next = nanos_min(next, frame_due);
        terminal_wait(display->terminal, next == NEVER ? NEVER : nanos_max(next - nanos_wall(), 0),
                      -1, &input);
    }
}

bool spectacle_theme(Theme *theme, const Options *options, Problem *problem)
{
    return theme_load(theme, options->theme ? options->theme : theme_names()[0], problem);
}

Status spectacle_show(Spectacle *spectacle, const Options *options)
{
    Problem problem;
    Display display = {.terminal = terminal_open(&problem), .spectacle = spectacle};
    if (!display.terminal) {
        spectacle->calls->free(spectacle);
        return subcommand_refuse(&problem);
    }
    display.grid.ascii = options->ascii || !terminal_has_unicode(display.terminal);
    loop(&display);
    terminal_close(display.terminal);

    const char *violation = state_of(&display).violation;
    const Status status = violation ? STATUS_FAILED : STATUS_FINE;
    if (violation)
        (void)fprintf(stderr, "gmpscope: bug: the scheduler broke an invariant at %s\n", violation);
    spectacle->calls->free(spectacle);
    grid_free(&display.grid);
    return status;
}
