#include "app/dashboard.h"

#include "app/player/player.h"
#include "app/player/stage.h"
#include "app/subcommand.h"
#include "app/terminal/terminal.h"

/* At most 20 frames a second, but the answer to a key is drawn at once. */
static const Nanos SHORTEST_FRAME = 45 * MILLISECOND;

typedef struct {
    Terminal *terminal;
    Player *player;
    Grid grid;
    Nanos drawn_at;
    bool stale, urgent;
} Dashboard;

static void draw(Dashboard *dashboard, Nanos wall)
{
    int32_t width = 0;
    int32_t height = 0;
    terminal_size(dashboard->terminal, &width, &height);
    grid_resize(&dashboard->grid, width, height);
    player_draw(dashboard->player, &dashboard->grid);
    terminal_show(dashboard->terminal, &dashboard->grid, player_theme(dashboard->player));
    dashboard->drawn_at = wall;
    dashboard->stale = dashboard->urgent = false;
}

static void click(Dashboard *dashboard, const Input *input)
{
    const char *action = grid_action_at(&dashboard->grid, input->x, input->y);
    if (action)
        player_act(dashboard->player, action);
}

/* Returns false if the input ends the program. */
static bool take_input(Dashboard *dashboard, const Input *input)
{
    Player *player = dashboard->player;
    switch (input->kind) {
    case INPUT_KEY:
        player_key(player, input->text);
        break;
    case INPUT_PASTE:
        player_paste(player, input->text);
        break;
    case INPUT_CLICK:
        click(dashboard, input);
        break;
    case INPUT_WHEEL:
        if (!player_view(player)->prompt.open)
            player_key(player, input->direction < 0 ? "Up" : "Down");
        break;
    case INPUT_SUSPEND:
        player_suspend(player);
        terminal_suspend(dashboard->terminal);
        break;
    default:
        break;
    }
    return input->kind != INPUT_QUIT && !player_has_quit(player);
}

static void loop(Dashboard *dashboard)
{
    Input input = {.kind = INPUT_NONE};
    for (;;) {
        const Nanos wall = nanos_wall();
        Nanos next = player_update(dashboard->player, wall);
        if (!take_input(dashboard, &input))
            return;
        if (input.kind != INPUT_NONE)
            next = player_update(dashboard->player, nanos_wall());

        /* Input that has piled up is taken before the next frame, so a held key cannot lag. */
        dashboard->urgent |= input.kind != INPUT_NONE;
        const Nanos frame_due = dashboard->drawn_at + SHORTEST_FRAME;
        dashboard->stale = true;
        const bool has_run = player_model(dashboard->player)->p_count > 0;
        if ((wall >= frame_due && has_run) || (dashboard->urgent && input.kind == INPUT_NONE))
            draw(dashboard, wall);
        if (dashboard->urgent)
            next = wall;
        else if (dashboard->stale && has_run)
            next = nanos_min(next, frame_due);
        terminal_wait(dashboard->terminal,
                      next == NEVER ? NEVER : nanos_max(next - nanos_wall(), 0), -1, &input);
    }
}

Status dashboard_show(Source *source, const Options *options)
{
    PlayerOptions wanted = {.paused = options->paused};
    Problem problem;
    Dashboard dashboard = {0};
    if (theme_load(&wanted.theme, options->theme ? options->theme : theme_names()[0], &problem))
        dashboard.terminal = terminal_open(&problem);
    if (!dashboard.terminal) {
        source->calls->free(source);
        return subcommand_refuse(&problem);
    }
    dashboard.grid.ascii = options->ascii || !terminal_has_unicode(dashboard.terminal);
    dashboard.player = player_new(source, &wanted, nanos_wall());
    loop(&dashboard);
    terminal_close(dashboard.terminal);

    const Model *model = player_model(dashboard.player);
    const bool broken = model->violation[0] != '\0';
    if (broken)
        (void)fprintf(stderr, "gmpscope: bug: the scheduler broke an invariant at %s\n",
                      model->violation);
    player_free(dashboard.player);
    grid_free(&dashboard.grid);
    return broken ? STATUS_FAILED : STATUS_FINE;
}

Status dashboard_run(Playlist *playlist, const Options *options)
{
    return dashboard_show(stage_new(*playlist, options->duration, 0), options);
}
