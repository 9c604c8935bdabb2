#include "app/player/cued_view.h"

#include <string.h>

static void add_cue(CuedView *cued, const Model *model, const Command *command, bool latest)
{
    Problem problem;
    if (command_is_caption(command->kind)) {
        text_copy(cued->view.caption, sizeof cued->view.caption, command->text);
        cued->view.caption_is_card = command->kind == COMMAND_CARD;
        cued->asking = command_waits(command->kind) && latest;
    } else if (command->kind == COMMAND_NOTE) {
        text_copy(cued->view.note, sizeof cued->view.note, command->text);
    } else if (command->kind == COMMAND_SPEED) {
        cued->view.speed = command->direction ? cued->view.speed : command->value;
    } else if (command->kind == COMMAND_SET) {
        cued->view.pace = command->value != 0;
    } else if (command->kind == COMMAND_THEME) {
        text_copy(cued->theme, sizeof cued->theme, command->text);
    } else {
        cued->view_by_cue |= command->kind == COMMAND_VIEW || command->kind == COMMAND_FOLLOW;
        view_apply(&cued->view, model, command, &problem);
    }
}

void cued_view_find(CuedView *cued, const Source *source, const ActiveCues *cues, uint64_t position)
{
    const Scenario *scenario = source->scenario;
    const ActiveCue *run = active_cues_run(cues);
    *cued = (CuedView){.view = view_initial()};
    if (scenario || source->model->watched.on) {
        const Settings *settings =
            source->model->watched.on ? &source->model->settings : &scenario->settings;
        cued->view.speed = settings->speed;
        cued->view.pace = settings->pace;
    }
    /* A question does not hold up the note that follows it. */
    const Event last =
        cues->count > 0 ? active_cue_entry(&cues->items[cues->count - 1]) : (Event){0};
    position -= entry_is_cue(&last, "note") && (uint64_t)last.value == position;
    for (const ActiveCue *cue = cues->items; cue < cues->items + cues->count; cue++) {
        Command command;
        Problem problem;
        if (cue->kind != ENTRY_CUE || !command_parse(cue->text, scenario, &command, &problem) ||
            command_is_for_engine(&command) ||
            command_info(command.kind)->replay != REPLAY_ON_JUMPS)
            continue;
        /* Only a theme outlasts its run. */
        if (!run || cue > run || command.kind == COMMAND_THEME)
            add_cue(cued, source->model, &command, cue->at.position == position);
    }
}

static bool targets_differ(Target one, Target other)
{
    return one.kind != other.kind || one.id != other.id;
}

void cued_view_apply(ViewState *view, const ViewState *was, const ViewState *is)
{
    text_copy(view->caption, sizeof view->caption, is->caption);
    text_copy(view->note, sizeof view->note, is->note);
    view->caption_is_card = is->caption_is_card;
    if (targets_differ(is->selected, was->selected)) {
        view->selected = is->selected;
        view->selected_p = is->selected_p;
        view->followed = is->followed;
    }
    view->view = is->view != was->view ? is->view : view->view;
    view->panes = is->panes != was->panes ? is->panes : view->panes;
    view->pointed = targets_differ(is->pointed, was->pointed) ? is->pointed : view->pointed;
    view->sort = is->sort != was->sort ? is->sort : view->sort;
    view->speed = is->speed != was->speed ? is->speed : view->speed;
    view->pace = is->pace != was->pace ? is->pace : view->pace;
    view->timeline_end = NEVER;
    if (strcmp(is->filter, was->filter) != 0)
        text_copy(view->filter, sizeof view->filter, is->filter);
}
