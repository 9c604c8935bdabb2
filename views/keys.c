#include "views/keys.h"

#include <string.h>

#include "engine/base/fatal.h"
#include "views/scene.h"

enum { BURST_SIZE = 100 };

bool key_write_pause(const ViewState *state, const Model *model, Text *line, Problem *why_not)
{
    (void)model, (void)why_not;
    text_add(line, state->play == PLAY_PAUSED || state->play == PLAY_ASKING ? "resume" : "pause");
    return true;
}

bool key_write_answer(const ViewState *state, const Model *model, Text *line, Problem *why_not)
{
    (void)why_not;
    if (state->turn == TURN_PICK)
        text_addf(line, "rob P%d", selected_proc(state, model));
    else
        text_add(line, state->turn == TURN_THROW ? "roll" : "reroll no");
    return true;
}

/* Selects the nearest P that has something to take. */
static bool write_victim(const ViewState *state, const Model *model, int32_t direction, Text *line)
{
    const int32_t procs = procs_in_use(model);
    int32_t p = selected_proc(state, model);
    for (int32_t tried = 0; tried < procs; tried++) {
        p = (p + direction + procs) % procs;
        if (model_queued_on(&model->ps[p]) > 0)
            break;
    }
    text_addf(line, "select P%d", p);
    return true;
}

static bool write_next_victim(const ViewState *state, const Model *model, Text *line,
                              Problem *why_not)
{
    (void)why_not;
    return write_victim(state, model, 1, line);
}

static bool write_previous_victim(const ViewState *state, const Model *model, Text *line,
                                  Problem *why_not)
{
    (void)why_not;
    return write_victim(state, model, -1, line);
}

static bool write_burst(const ViewState *state, const Model *model, Text *line, Problem *why_not)
{
    (void)why_not;
    text_addf(line, "burst %d on P%d", BURST_SIZE, int_max(0, selected_proc(state, model)));
    return true;
}

static bool write_hog(const ViewState *state, const Model *model, Text *line, Problem *why_not)
{
    (void)why_not;
    text_addf(line, "hog P%d", int_max(0, selected_proc(state, model)));
    return true;
}

/* Blocking a P's thread makes the P move on to another, so a second press must mean the first. */
static int32_t thread_in_question(const ViewState *state, const Model *model)
{
    if (state->selected.kind == TARGET_M && state->selected.id < (uint32_t)model->m_count)
        return (int32_t)state->selected.id;
    const int32_t p = selected_proc(state, model);
    if (p == NO_ID)
        return NO_ID;
    const int32_t lost = model->ps[p].lost_m;
    return lost != NO_ID && model->ms[lost].blocked ? lost : model->ps[p].m;
}

static bool write_block(const ViewState *state, const Model *model, Text *line, Problem *why_not)
{
    const int32_t m = thread_in_question(state, model);
    if (m == NO_ID)
        return problem_set(why_not, "P%d has no thread to block: select a busy P, or click an M",
                           int_max(0, selected_proc(state, model)));
    text_addf(line, "%s M%d", model->ms[m].blocked ? "unblock" : "block", m);
    return true;
}

static bool write_dice(const ViewState *state, const Model *model, Text *line, Problem *why_not)
{
    (void)state, (void)why_not;
    text_add(line, model->settings.dice == DICE_OFF ? "set dice on" : "set dice off");
    return true;
}

static bool write_next_view(const ViewState *state, const Model *model, Text *line,
                            Problem *why_not)
{
    (void)model, (void)why_not;
    text_addf(line, "view %s", view_info((state->view + 1) % VIEW_COUNT)->name);
    return true;
}

static bool write_close(const ViewState *state, const Model *model, Text *line, Problem *why_not)
{
    (void)model, (void)why_not;
    text_add(line, overlay_info(state->overlay)->name);
    return true;
}

static bool write_nothing(const ViewState *state, const Model *model, Text *line, Problem *why_not)
{
    (void)state, (void)model, (void)line, (void)why_not;
    return false;
}

/* A clicker also sends ".", "b", "B", F5 and Escape: none of them may ever change a run. */
// clang-format off
/* These come first, so that a panel which the presenter had open does not take the clicker. */
static const KeyInfo SCRIPT_KEYS[] = {
    {"PageDown", KEY_ON_SCRIPT, .line = "next", .label = "page down", .hint = "next cue", .rank = 89, .rank_at_end = 89},
    {"PageUp", KEY_ON_SCRIPT, .line = "previous"},
    {"Escape", KEY_ON_SCRIPT, .write = write_nothing},
    {"u", KEY_OFF_SCRIPT, .line = "rejoin", .label = "u", .hint = "rejoin", .rank = 96, .rank_at_end = 96,
     .help = "Rejoin a presentation where you left it"},
    {0},
};

static const KeyInfo OVERLAY_KEYS[] = {
    {"Escape", KEY_IN_OVERLAY, .write = write_close, .label = "esc", .hint = "close", .rank = 99, .rank_at_end = 99},
    {"Down", KEY_IN_OVERLAY, .line = "select next", .label = "↑↓", .hint = "move", .rank = 98, .rank_at_end = 98},
    {"Up", KEY_IN_OVERLAY, .line = "select previous"},
    {"PageDown", KEY_IN_OVERLAY, .line = "pan right"},
    {"PageUp", KEY_IN_OVERLAY, .line = "pan left"},
    {0},
};

static const KeyInfo RUN_KEYS[] = {
    {"Enter", KEY_ASKING, .line = "next", .label = "enter", .hint = "go on", .rank = 97,
     .help = "Go on; or pick a victim, or throw the die"},
    {"Enter", KEY_ANSWERING, .write = key_write_answer},
    {"Down", KEY_PICKING, .write = write_next_victim},
    {"Right", KEY_PICKING, .write = write_next_victim},
    {"Up", KEY_PICKING, .write = write_previous_victim},
    {"Left", KEY_PICKING, .write = write_previous_victim},
    {"i", .line = "reroll", .label = "i", .help = "Spend Inspiration: throw a failed roll again"},

    {"Space", .write = key_write_pause, .label = "space", .hint = "pause", .hint_follows = true, .rank = 90,
     .help = "Pause, or resume"},
    {"n", .line = "step", .label = "n", .hint = "step", .rank = 80,
     .help = "Step to the next event"},
    {"p", KEY_IN_PAST, .line = "back", .label = "p", .hint = "back", .rank = 81, .rank_at_end = 81},
    {"p", KEY_IN_REPLAY, .line = "back", .label = "p", .hint = "back", .rank = 81, .rank_at_end = 81},
    {"p", .line = "back", .label = "p", .hint = "back", .rank = 33, .rank_at_end = 33,
     .help = "Go back to the previous event"},
    {"w", KEY_CAN_FORK, .line = "fork", .label = "w", .hint = "what if", .rank = 79, .rank_at_end = 79},
    {"w", .line = "fork", .label = "w", .help = "What if: drop the future, go on from here"},
    {"e", KEY_IN_PAST, .line = "seek end", .label = "e", .hint = "present", .rank = 76, .rank_at_end = 76},
    {"e", .line = "seek end", .label = "e", .help = "Go to the present, or a replay's end"},
    {"r", .line = "restart", .steers = true, .label = "r", .hint = "restart", .rank = 25, .rank_at_end = 90,
     .help = "Start the run again"},
    {"g", .write = write_burst, .steers = true, .label = "g", .hint = "burst", .rank = 70, .rank_at_end = 80,
     .help = "Put 100 new goroutines on the selected P"},
    {"m", .write = write_block, .steers = true, .label = "m", .hint = "block", .hint_follows = true, .rank = 65,
     .help = "Block the selected thread, or unblock it"},
    {"h", .write = write_hog, .steers = true, .label = "h", .hint = "hog", .rank = 40, .rank_at_end = 40,
     .help = "Put a tight loop on the selected P"},
    {"G", .line = "gc", .steers = true, .label = "G", .help = "Collect garbage, which stops the world twice"},
    {"d", .write = write_dice, .steers = true, .label = "d", .hint = "dice", .rank = 50,
     .help = "Step the dice on or off"},
    {"+", .line = "speed faster", .label = "+/-", .hint = "speed", .rank = 55,
     .help = "Run faster or slower"},
    {"=", .line = "speed faster"},
    {"-", .line = "speed slower"},

    {0},
};

static const KeyInfo SCREEN_KEYS[] = {
    {"Down", KEY_IN_VIEW,
        .line = "select next", .label = "↑↓", .hint = "select", .rank = 35, .rank_at_end = 35,
     .help = "Select a P, or move in a list; also j, k"},
    {"Up", KEY_IN_VIEW, .line = "select previous"},
    {"Right", KEY_IN_VIEW, .line = "select next"},
    {"Left", KEY_IN_VIEW, .line = "select previous"},
    {"PageDown", .line = "next", .label = "page down", .help = "On to the next cue, as a clicker does"},
    {"PageUp", .line = "previous", .label = "page up", .help = "Back to the previous cue"},

    {"Tab", .write = write_next_view, .label = "tab", .hint = "view", .rank = 22, .rank_at_end = 22,
     .help = "Show the next view; a digit picks one"},
    {"s", .line = "settings", .steers = true, .label = "s", .hint = "settings", .rank = 45, .rank_at_end = 65,
     .help = "Open or close the settings"},
    {"l", .line = "lessons", .steers = true, .label = "l", .hint = "lessons", .rank = 42, .rank_at_end = 82,
     .help = "Pick a lesson, or a file of your own"},
    {"t", .line = "theme", .label = "t", .hint = "theme", .rank = 20, .rank_at_end = 20,
     .help = "Change to the next theme"},
    {":", .line = ":", .label = ":", .hint = "command", .rank = 38, .rank_at_end = 60,
     .help = "Type a command; tab completes it"},
    {"?", .line = "help", .label = "?", .hint = "help", .rank = 95, .rank_at_end = 95,
     .help = "Open or close this help"},
    {"q", .line = "quit", .label = "q", .hint = "quit", .rank = 85, .rank_at_end = 85,
     .help = "Quit"},
    {0},
};
// clang-format on

static bool is_in_scope(const KeyInfo *info, const ViewState *state)
{
    switch (info->scope) {
    case KEY_ALWAYS:
        break;
    case KEY_IN_VIEW:
    case KEY_IN_OVERLAY:
        return (state->overlay != OVERLAY_NONE) == (info->scope == KEY_IN_OVERLAY);
    case KEY_ASKING:
        return state->play == PLAY_ASKING;
    case KEY_ANSWERING:
    case KEY_PICKING:
        return state->overlay == OVERLAY_NONE &&
               (info->scope == KEY_PICKING ? state->turn == TURN_PICK : state->turn != TURN_NONE);
    case KEY_IN_PAST:
        return state->scrub.in_past;
    case KEY_IN_REPLAY:
        return state->scrub.replay;
    case KEY_CAN_FORK:
        return state->scrub.can_fork;
    case KEY_ON_SCRIPT:
        return state->script == SCRIPT_FOLLOWED;
    case KEY_OFF_SCRIPT:
        return state->script == SCRIPT_LEFT;
    }
    return true;
}

static const KeyInfo *find(const KeyList *list, const char *key)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i]->key, key) == 0)
            return list->items[i];
    return NULL;
}

static void add_keys(KeyList *list, const KeyInfo *table, const ViewState *state)
{
    for (const KeyInfo *info = table; info && info->key; info++) {
        REQUIRE(list->count < MAX_KEYS_LISTED);
        if (!state || (is_in_scope(info, state) && !find(list, info->key)))
            list->items[list->count++] = info;
    }
}

KeyList keys_list(const ViewState *state)
{
    KeyList list = {0};
    if (state && state->own_keys) {
        add_keys(&list, state->own_keys, state);
        return list;
    }
    add_keys(&list, SCRIPT_KEYS, state);
    add_keys(&list, OVERLAY_KEYS, state);
    for (Overlay overlay = OVERLAY_NONE + 1; overlay < OVERLAY_COUNT; overlay++)
        if (!state || state->overlay == overlay)
            add_keys(&list, overlay_info(overlay)->keys, state);
    add_keys(&list, RUN_KEYS, state);
    for (ViewKind view = 0; view < VIEW_COUNT; view++)
        if (!state || (state->view == view && state->overlay == OVERLAY_NONE))
            add_keys(&list, view_info(view)->keys, state);
    add_keys(&list, SCREEN_KEYS, state);
    return list;
}

/* j and k move wherever the arrows do. */
static const char *arrow_for(const char *key)
{
    return strcmp(key, "j") == 0 ? "Down" : strcmp(key, "k") == 0 ? "Up" : key;
}

bool key_command(const char *key, const ViewState *state, const Model *model, Text *line,
                 Problem *why_not)
{
    const KeyList list = keys_list(state);
    const KeyInfo *info = find(&list, arrow_for(key));
    problem_set(why_not, "%s", "");
    if (!info && state->turn == TURN_PICK && key[0] >= '0' && key[0] <= '9' && !key[1]) {
        text_addf(line, "select P%s", key);
        return true;
    }
    if (!info) {
        const bool picks_view =
            key[0] >= '1' && key[0] < '1' + VIEW_COUNT && !key[1] && !state->own_keys;
        if (picks_view)
            text_addf(line, "view %s", view_info((ViewKind)(key[0] - '1'))->name);
        return picks_view;
    }
    if (info->step != STEP_NONE)
        return setting_step(state, model, info->setting, info->step, line, why_not);
    if (info->write)
        return info->write(state, model, line, why_not);
    text_add(line, info->line);
    return true;
}
