/* The commands that only change what is looked at. */
#include <string.h>

#include "engine/base/literal.h"
#include "engine/model/life.h"
#include "engine/report/fields.h"
#include "engine/scenario/scanner.h"
#include "views/goroutines/rows.h"
#include "views/watched/watched.h"
#include "views/widgets/window.h"

static bool check_target(const Model *model, Target target, Problem *problem)
{
    const uint32_t procs = (uint32_t)procs_in_use(model);
    if (target.kind == TARGET_P && target.id >= procs)
        return problem_set(problem, "there is no P%u: this run has %u, counted from P0", target.id,
                           procs);
    if (target.kind == TARGET_M && target.id >= (uint32_t)model->m_count)
        return problem_set(problem, "there is no M%u: this run has %d so far, counted from M0",
                           target.id, model->m_count);
    ModelG finished;
    if (target.kind == TARGET_G && !model_g(model, target.id) &&
        (target.id == NO_G || model_finished(model, target.id, &finished, 1) == 0) &&
        (target.id == NO_G || target.id > model->totals.created))
        return problem_set(problem, "there is no G%u: this run has started %s so far", target.id,
                           count_label(model->totals.created).text);
    return true;
}

static bool select_target(ViewState *state, const Model *model, Target target, Problem *problem)
{
    if (!check_target(model, target, problem))
        return false;
    if (target.kind == TARGET_P)
        state->selected_p = (int32_t)target.id;
    if (target.kind == TARGET_G && !target_is(state->selected, TARGET_G, target.id))
        goroutine_select(state, model, target.id);
    const bool chosen = target.kind == TARGET_M || target.kind == TARGET_G;
    state->selected = chosen ? target : (Target){TARGET_P, (uint32_t)state->selected_p};
    return true;
}

static bool select_neighbour(ViewState *state, const Model *model, int32_t direction,
                             Problem *problem)
{
    const int32_t count = procs_in_use(model);
    if (count == 0)
        return true;
    const int32_t p = (selected_proc(state, model) + direction + count) % count;
    return select_target(state, model, (Target){TARGET_P, (uint32_t)p}, problem);
}

static bool find_named_g(const Model *model, const Command *command, Target *target,
                         Problem *problem)
{
    *target = (Target){TARGET_G, NO_G};
    for (size_t func = 0; func < model->func_count && target->id == NO_G; func++)
        if (name_answers_to(model->funcs[func].name, command->text))
            target->id = model_find_g(model, (int32_t)func, command->count);
    return target->id != NO_G ||
           problem_set(problem, "%s#%u has not started, or finished too long ago", command->text,
                       command->count);
}

static bool follow(ViewState *state, const Model *model, const Command *command, Problem *problem)
{
    Target target = command->target;
    const bool by_name = (target.kind != TARGET_G || target.id == NO_G) && command->count > 0;
    if (by_name && !find_named_g(model, command, &target, problem))
        return false;
    if (!select_target(state, model, target, problem))
        return false;
    if (target.kind == TARGET_G) {
        state->view = VIEW_GOROUTINES;
        state->overlay = OVERLAY_NONE;
    }
    return true;
}

Keywords view_keywords(CommandKind kind)
{
#define PANE_NAME(id, name) name,
    Keywords views = {.what = "view"};
    if (kind == COMMAND_PANES || kind == COMMAND_POINT)
        return (Keywords){
            "pane", {ALL_PANE_NAMES(PANE_NAME) "all"}, PANE_COUNT + (kind == COMMAND_PANES)};
    if (kind == COMMAND_SORT)
        return (Keywords){"order", {"id", "func", "state", "time", "next"}, SORT_COUNT + 1};
    for (ViewKind view = 0; view < VIEW_COUNT && kind == COMMAND_VIEW; view++)
        views.words[views.count++] = view_info(view)->name;
    return views;
}

/* Gives a bit for each of view_keywords that the command holds. */
static bool read_keywords(const Command *command, uint32_t *chosen, Problem *problem)
{
    const Keywords known = view_keywords(command->kind);
    *chosen = 0;
    for (Scanner words = scanner_on(command->text); known.count > 0 && !scan_is_done(&words);) {
        size_t index = 0;
        if (!literal_choice(scan_word(&words).text, known.what, known.words, known.count, &index,
                            problem))
            return false;
        *chosen |= 1U << index;
    }
    const bool needs_one = known.count > 0 && command->kind != COMMAND_POINT;
    return *chosen != 0 || !needs_one ||
           problem_unknown(problem, known.what, command->text, known.words, known.count);
}

bool view_check_command(const Command *command, Problem *problem)
{
    uint32_t chosen = 0;
    return command->target.kind != TARGET_NONE || read_keywords(command, &chosen, problem);
}

/* A pane keeps its name against a channel or a mutex. */
static bool point(ViewState *state, const Model *model, const Command *command, Problem *problem)
{
    uint32_t pane = 0;
    if (read_keywords(command, &pane, problem)) {
        if (!check_target(model, command->target, problem))
            return false;
        state->pointed =
            pane ? (Target){TARGET_PANE, (uint32_t)__builtin_ctz(pane)} : command->target;
        return true;
    }
    for (TargetKind kind = TARGET_CHAN; kind <= TARGET_MUTEX; kind++) {
        const SyncTable *table = kind == TARGET_CHAN ? &model->chans : &model->mutexes;
        for (uint32_t i = 0; i < table->count; i++) {
            if (name_answers_to(table->items[i].name, command->text)) {
                state->pointed = (Target){kind, i};
                return true;
            }
        }
    }
    return false;
}

static bool toggle_overlay(ViewState *state, CommandKind kind, Problem *problem)
{
    for (Overlay overlay = OVERLAY_NONE; overlay < OVERLAY_COUNT; overlay++) {
        if (overlay_info(overlay) &&
            strcmp(overlay_info(overlay)->name, command_info(kind)->name) == 0) {
            state->overlay = state->overlay == overlay ? OVERLAY_NONE : overlay;
            state->overlay_row = 0;
            return true;
        }
    }
    return problem_set(problem, "the screen has nothing for '%s'", command_info(kind)->name);
}

static bool offer_to(const ViewInfo *info, ViewState *state, const Model *model,
                     const Command *command)
{
    return info && info->apply && info->apply(state, model, command);
}

bool view_apply(ViewState *state, const Model *model, const Command *command, Problem *problem)
{
    if (offer_to(overlay_info(state->overlay), state, model, command) ||
        offer_to(watched_view(state->view, model), state, model, command) ||
        offer_to(view_info(state->view), state, model, command))
        return true;
    if (command->kind == COMMAND_POINT)
        return point(state, model, command, problem);
    uint32_t chosen = 0;
    if (!read_keywords(command, &chosen, problem))
        return false;
    const uint32_t first = chosen ? (uint32_t)__builtin_ctz(chosen) : 0;

    switch (command->kind) {
    case COMMAND_VIEW:
        state->view = (ViewKind)first;
        state->row = 0;
        state->overlay = OVERLAY_NONE;
        return true;
    case COMMAND_PANES:
        state->panes = chosen > ALL_PANES ? ALL_PANES : panes_widen(chosen);
        return true;
    case COMMAND_FOLLOW:
        return follow(state, model, command, problem);
    case COMMAND_SELECT:
        return command->direction ? select_neighbour(state, model, command->direction, problem)
                                  : select_target(state, model, command->target, problem);
    case COMMAND_ZOOM:
        window_zoom(state, model, command->direction);
        return true;
    case COMMAND_PAN:
        window_pan(state, model, command->direction);
        return true;
    case COMMAND_SORT:
        state->sort = first == SORT_COUNT ? (state->sort + 1) % SORT_COUNT : (SortOrder)first;
        return true;
    case COMMAND_FILTER:
        text_copy(state->filter, sizeof state->filter, command->text);
        return true;
    default:
        return toggle_overlay(state, command->kind, problem);
    }
}
