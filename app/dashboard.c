#include "app/dashboard.h"

#include <string.h>

#include "app/player/player.h"
#include "app/source/engine_source.h"
#include "app/spectacle.h"
#include "app/commands/subcommand.h"
#include "app/cli/record_option.h"

typedef struct {
    Spectacle spectacle;
    Player *player;
} Dashboard;

static Player *player_of(const Spectacle *spectacle)
{
    return ((const Dashboard *)spectacle)->player;
}

static Nanos update(Spectacle *spectacle, Nanos wall)
{
    return player_update(player_of(spectacle), wall);
}

static void take(Spectacle *spectacle, const Input *input)
{
    Player *player = player_of(spectacle);
    switch (input->kind) {
    case INPUT_KEY:
        player_key(player, input->text);
        break;
    case INPUT_PASTE:
        player_paste(player, input->text);
        break;
    case INPUT_CLICK:
        if (input->text[0])
            player_act(player, input->text);
        break;
    case INPUT_DRAG:
        if (strncmp(input->text, SCRUB_ACTION, strlen(SCRUB_ACTION)) == 0)
            player_act(player, input->text);
        break;
    case INPUT_WHEEL:
        if (!player_view(player)->prompt.open)
            player_key(player, input->direction < 0 ? "Up" : "Down");
        break;
    case INPUT_SUSPEND:
        player_suspend(player);
        break;
    default:
        break;
    }
}

static void draw(const Spectacle *spectacle, Grid *grid)
{
    player_draw(player_of(spectacle), grid);
}

static SpectacleState state(const Spectacle *spectacle)
{
    const Player *player = player_of(spectacle);
    const Model *model = player_model(player);
    return (SpectacleState){.theme = player_theme(player),
                            .begun = model->p_count > 0,
                            .quit = player_has_quit(player),
                            .violation = model->violation[0] ? model->violation : NULL};
}

static void destroy(Spectacle *spectacle)
{
    player_free(player_of(spectacle));
}

Status dashboard_show(Source *source, const Options *options)
{
    static const SpectacleCalls calls = {update, take, draw, state, destroy};
    PlayerOptions wanted = {.paused = options->paused,
                            .defaults = options->defaults,
                            .explore = options->explore,
                            .keep_theme = options->theme != NULL,
                            .greet = source->calls->command && options->operands.count == 0};
    Problem problem;
    if (!spectacle_theme(&wanted.theme, options, &problem) ||
        !record_option_open(options, &wanted.recorder, &problem)) {
        source->calls->free(source);
        return subcommand_refuse(&problem);
    }
    Dashboard dashboard = {.spectacle = {.calls = &calls, .screen.ascii = options->ascii}};
    wanted.screen = &dashboard.spectacle.screen;
    dashboard.player = player_new(source, &wanted, nanos_wall());
    return record_option_close(wanted.recorder, spectacle_show(&dashboard.spectacle, options));
}

Status dashboard_run(Playlist *playlist, const Options *options)
{
    return dashboard_show(stage_new(*playlist, options->duration, 0), options);
}
