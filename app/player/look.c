/* Cues change the screen as the playhead passes them, and a jump passes none. So a jump works out
 * what the cues had made of the screen at either end, and changes whatever differs. */
#include <string.h>

#include "app/player/state.h"

typedef enum {
    NEVER_RECALLED, /* it would touch a file, the run or the playhead */
    PLAYED,         /* when the playhead passes it */
    RESTORED,       /* also by a jump */
} Recall;

static const Recall RECALLS[COMMAND_KIND_COUNT] = {
    [COMMAND_PAUSE] = PLAYED,    [COMMAND_ZOOM] = PLAYED,     [COMMAND_PAN] = PLAYED,
    [COMMAND_SAY] = RESTORED,    [COMMAND_ASK] = RESTORED,    [COMMAND_SPEED] = RESTORED,
    [COMMAND_SET] = RESTORED,    [COMMAND_THEME] = RESTORED,  [COMMAND_VIEW] = RESTORED,
    [COMMAND_PANES] = RESTORED,  [COMMAND_POINT] = RESTORED,  [COMMAND_FOLLOW] = RESTORED,
    [COMMAND_SELECT] = RESTORED, [COMMAND_FILTER] = RESTORED, [COMMAND_SORT] = RESTORED,
    [COMMAND_RESUME] = PLAYED,
};

bool look_recalls(CommandKind kind)
{
    return RECALLS[kind] != NEVER_RECALLED;
}

bool look_is_theme_name(const char *name)
{
    for (const char *const *known = theme_names(); *known; known++)
        if (strcmp(*known, name) == 0)
            return true;
    return false;
}

static void add_cue(CuedLook *look, const Model *model, const Command *command, bool latest)
{
    Problem problem;
    switch (command->kind) {
    case COMMAND_SAY:
    case COMMAND_ASK:
        text_copy(look->view.caption, sizeof look->view.caption, command->text);
        look->asking = command->kind == COMMAND_ASK && latest;
        break;
    case COMMAND_SPEED:
        look->view.speed = command->direction ? look->view.speed : command->value;
        break;
    case COMMAND_SET:
        look->view.pace = command->value != 0;
        break;
    case COMMAND_THEME:
        text_copy(look->theme, sizeof look->theme, command->text);
        break;
    default:
        look->view_by_cue |= command->kind == COMMAND_VIEW || command->kind == COMMAND_FOLLOW;
        view_apply(&look->view, model, command, &problem);
    }
}

void look_find(const Player *player, CuedLook *look)
{
    const ActiveCues *props = past_props(player);
    const Scenario *scenario = player->source->scenario;
    const ActiveCue *act = active_cues_run(props);
    *look = (CuedLook){.view = view_initial()};
    if (scenario || player->model->watched.on) {
        const Settings *settings = scenario ? &scenario->settings : &player->model->settings;
        look->view.speed = settings->speed;
        look->view.pace = settings->pace;
    }
    for (const ActiveCue *prop = props->items; prop < props->items + props->count; prop++) {
        Command command;
        Problem problem;
        if (prop->kind != ENTRY_CUE || !command_parse(prop->text, scenario, &command, &problem) ||
            command_is_for_engine(&command) || RECALLS[command.kind] != RESTORED)
            continue;
        /* Only a theme outlasts its run. */
        if (!act || prop > act || command.kind == COMMAND_THEME)
            add_cue(look, player->model, &command, prop->at.position == past_here(player).position);
    }
}

static bool targets_differ(Target one, Target other)
{
    return one.kind != other.kind || one.id != other.id;
}

static void restore_theme(Player *player, const char *name)
{
    Problem problem;
    if (!name[0])
        player->theme = player->past.own_theme;
    else if (!player->past.foreign || look_is_theme_name(name))
        theme_load(&player->theme, name, &problem);
}

void look_restore(Player *player, const CuedLook *before)
{
    CuedLook look;
    look_find(player, &look);
    const ViewState *was = &before->view;
    const ViewState *is = &look.view;
    ViewState *view = &player->view;
    text_copy(view->caption, sizeof view->caption, is->caption);
    player->asking = look.asking;
    if (is->view != was->view) {
        view->view = is->view;
        player->view_by_cue = look.view_by_cue;
    }
    if (targets_differ(is->selected, was->selected)) {
        view->selected = is->selected;
        view->selected_p = is->selected_p;
        view->followed = is->followed;
    }
    view->panes = is->panes != was->panes ? is->panes : view->panes;
    view->pointed = targets_differ(is->pointed, was->pointed) ? is->pointed : view->pointed;
    view->sort = is->sort != was->sort ? is->sort : view->sort;
    view->speed = is->speed != was->speed ? is->speed : view->speed;
    view->pace = is->pace != was->pace ? is->pace : view->pace;
    view->timeline_end = NEVER;
    if (strcmp(is->filter, was->filter) != 0)
        text_copy(view->filter, sizeof view->filter, is->filter);
    if (strcmp(look.theme, before->theme) != 0)
        restore_theme(player, look.theme);
}
