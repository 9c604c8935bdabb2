#include "views/keys.h"

#include <string.h>

#include "views/panels/panels.h"
#include "views/scene.h"

enum { BURST_SIZE = 100 };

static bool write_pause(const ViewState *state, const Model *model, Text *line, Problem *why_not)
{
    (void)model, (void)why_not;
    text_add(line, state->play == PLAY_PAUSED || state->play == PLAY_ASKING ? "resume" : "pause");
    return true;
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

static bool write_manual(const ViewState *state, const Model *model, Text *line, Problem *why_not)
{
    (void)state, (void)why_not;
    text_add(line, model->settings.dice == DICE_MANUAL ? "set dice on" : "set dice manual");
    return true;
}

static bool write_next_view(const ViewState *state, const Model *model, Text *line,
                            Problem *why_not)
{
    (void)model, (void)why_not;
    ViewKind view = state->view;
    do
        view = (view + 1) % VIEW_COUNT;
    while (!view_info(view));
    text_addf(line, "view %s", view_name(view));
    return true;
}

static bool write_close(const ViewState *state, const Model *model, Text *line, Problem *why_not)
{
    (void)model, (void)why_not;
    text_add(line, command_info(overlay_info(state->overlay)->toggle)->name);
    return true;
}

#define IN_TIMELINE .scope = KEY_IN_VIEWS, .views = 1U << VIEW_TIMELINE
#define IN_DICE .scope = KEY_IN_VIEWS, .views = 1U << VIEW_DICE
#define IN_STATS .scope = KEY_IN_VIEWS, .views = 1U << VIEW_STATS
#define IN_LIST .scope = KEY_IN_VIEWS, .views = 1U << VIEW_GOROUTINES
#define IN_PAGES .scope = KEY_IN_VIEWS, .views = 1U << VIEW_GOROUTINES | 1U << VIEW_SOURCE
#define IN_SETTINGS .scope = KEY_IN_OVERLAY, .overlay = OVERLAY_SETTINGS
#define IN_LESSONS .scope = KEY_IN_OVERLAY, .overlay = OVERLAY_LESSONS
#define IN_ANY_VIEW .scope = KEY_IN_VIEWS, .views = ~0U

/* A clicker also sends ".", "b", "B", F5 and Escape: none of them may ever change a run. */
// clang-format off
static const KeyInfo KEYS[] = {
    {"Escape", KEY_IN_OVERLAY, .write = write_close, .label = "esc", .hint = "close", .rank = 99, .rank_at_end = 99},
    {"Down", KEY_IN_OVERLAY, .line = "select next", .label = "↑↓", .hint = "move", .rank = 98, .rank_at_end = 98},
    {"Up", KEY_IN_OVERLAY, .line = "select previous"},
    {"PageDown", KEY_IN_OVERLAY, .line = "pan right"},
    {"PageUp", KEY_IN_OVERLAY, .line = "pan left"},
    {"Right", IN_SETTINGS, .write = settings_write_more, .label = "←→", .hint = "change", .rank = 98, .rank_at_end = 98},
    {"Left", IN_SETTINGS, .write = settings_write_less},
    {"Enter", IN_SETTINGS, .write = settings_write_enter, .label = "enter", .hint = "next, or type", .rank = 96, .rank_at_end = 96},
    {"Backspace", IN_SETTINGS, .write = settings_write_default, .label = "backspace", .hint = "default", .rank = 94, .rank_at_end = 94},
    {"Enter", IN_LESSONS, .write = lessons_write_open, .label = "enter", .hint = "open", .rank = 98, .rank_at_end = 98},
    {"Enter", KEY_ASKING, .line = "next", .label = "enter", .hint = "go on", .rank = 97,
     .help = "Go on after a question"},

    {"Space", .write = write_pause, .label = "space", .hint = "pause", .hint_follows = true, .rank = 90,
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
    {"d", .write = write_dice, .steers = true, .label = "d", .hint = "dice", .rank = 50,
     .help = "Turn the dice on or off"},
    {"+", .line = "speed faster", .label = "+/-", .hint = "speed", .rank = 55,
     .help = "Run faster or slower"},
    {"=", .line = "speed faster"},
    {"-", .line = "speed slower"},

    {"Right", IN_DICE, .setting = SETTING_DC, .turn = TURN_UP, .label = "←→", .help = "Dice: lower or raise the DC"},
    {"Left", IN_DICE, .setting = SETTING_DC, .turn = TURN_DOWN},
    {"c", IN_DICE, .setting = SETTING_CRIT, .turn = TURN_ROUND, .label = "c", .help = "Dice: a natural 20 takes all"},
    {"f", IN_DICE, .setting = SETTING_FUMBLE, .turn = TURN_ROUND, .label = "f", .help = "Dice: a natural 1 is a fumble"},
    {"a", IN_DICE, .setting = SETTING_ADVANTAGE, .turn = TURN_ROUND, .label = "a", .help = "Dice: advantage, against or neither"},
    {"y", IN_DICE, .write = write_manual, .label = "y", .help = "Dice: you throw, and type the number"},
    {"]", IN_DICE, .setting = SETTING_ROLL_COST, .turn = TURN_UP, .label = "[]", .help = "Dice: make a roll quicker or slower"},
    {"[", IN_DICE, .setting = SETTING_ROLL_COST, .turn = TURN_DOWN},

    {"Right", IN_STATS, .line = "pan right"},
    {"Left", IN_STATS, .line = "pan left"},
    {"Down", IN_PAGES, .line = "select next", .label = "↑↓", .hint = "move", .rank = 79, .rank_at_end = 79},
    {"Right", IN_PAGES, .line = "pan right", .label = "←→", .help = "Goroutines, source: move by a page"},
    {"Left", IN_PAGES, .line = "pan left"},
    {"o", IN_LIST, .line = "sort next", .label = "o", .hint = "order", .rank = 77, .rank_at_end = 77,
     .help = "Goroutines: sort by the next column"},
    {"/", IN_LIST, .line = ":filter ", .label = "/", .hint = "filter", .rank = 76, .rank_at_end = 76,
     .help = "Goroutines: filter by name or state"},
    {"Escape", IN_LIST, .line = "filter"},

    {"z", IN_TIMELINE, .line = "zoom in", .label = "z/x", .hint = "zoom", .rank = 78, .rank_at_end = 78,
     .help = "Timeline: zoom in or out"},
    {"x", IN_TIMELINE, .line = "zoom out"},
    {"Left", IN_TIMELINE, .line = "pan left", .label = "←→", .hint = "pan", .rank = 77, .rank_at_end = 77,
     .help = "Timeline: look earlier or later"},
    {"Right", IN_TIMELINE, .line = "pan right"},
    {"Home", IN_TIMELINE, .line = "zoom fit", .label = "home", .hint = "fit", .rank = 32, .rank_at_end = 55,
     .help = "Timeline: show the whole run"},
    {"End", IN_TIMELINE, .line = "pan now", .label = "end", .help = "Timeline: follow the present"},
    {"Down", KEY_IN_VIEWS, .views = ~(1U << VIEW_GOROUTINES | 1U << VIEW_SOURCE), .line = "select next", .label = "↑↓", .hint = "select", .rank = 35, .rank_at_end = 35,
     .help = "Select a P; or click a P, an M or a G"},
    {"Up", IN_ANY_VIEW, .line = "select previous"},
    {"Right", IN_ANY_VIEW, .line = "select next"},
    {"Left", IN_ANY_VIEW, .line = "select previous"},
    {"PageDown", .line = "next", .label = "page down", .help = "On to the next cue, as a clicker does"},
    {"PageUp", .line = "previous", .label = "page up", .help = "Back to the previous cue"},

    {"Tab", .write = write_next_view, .label = "tab", .hint = "view", .rank = 60, .rank_at_end = 70,
     .help = "Show the next view; 1 to 6 pick one"},
    {"1", .line = "view overview"},
    {"2", .line = "view dice"},
    {"3", .line = "view timeline"},
    {"4", .line = "view stats"},
    {"5", .line = "view goroutines"},
    {"6", .line = "view source"},
    {"s", .line = "settings", .steers = true, .label = "s", .hint = "settings", .rank = 45, .rank_at_end = 65,
     .help = "Open or close the settings"},
    {"l", .line = "lessons", .steers = true, .label = "l", .hint = "lessons", .rank = 42, .rank_at_end = 82,
     .help = "Pick a lesson, or a file of your own"},
    {"t", .line = "theme", .label = "t", .hint = "theme", .rank = 20, .rank_at_end = 20,
     .help = "Change to the next theme"},
    /* The prompt is the player's, so this row has no command. */
    {":", .label = ":", .hint = "command", .rank = 38, .rank_at_end = 60,
     .help = "Type a command; tab completes it"},
    {"?", .line = "help", .label = "?", .hint = "help", .rank = 95, .rank_at_end = 95,
     .help = "Open or close this help"},
    {"q", .line = "quit", .label = "q", .hint = "quit", .rank = 85, .rank_at_end = 85,
     .help = "Quit"},
};
// clang-format on

const KeyInfo *key_info(size_t i)
{
    return i < COUNT_OF(KEYS) ? &KEYS[i] : NULL;
}

bool key_in_scope(const KeyInfo *info, const ViewState *state)
{
    const bool covered = overlay_info(state->overlay) != NULL;
    switch (info->scope) {
    case KEY_IN_VIEWS:
        return !covered && (info->views >> state->view & 1);
    case KEY_IN_OVERLAY:
        return covered && (info->overlay == OVERLAY_NONE || info->overlay == state->overlay);
    case KEY_IN_PAST:
        return state->scrub.in_past;
    case KEY_IN_REPLAY:
        return state->scrub.replay;
    case KEY_CAN_FORK:
        return state->scrub.can_fork;
    case KEY_ASKING:
        return state->play == PLAY_ASKING;
    default:
        return true;
    }
}

bool key_command(const char *key, const ViewState *state, const Model *model, Text *line,
                 Problem *why_not)
{
    problem_set(why_not, "%s", "");
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        const KeyInfo *info = &KEYS[i];
        if (strcmp(info->key, key) != 0 || !key_in_scope(info, state))
            continue;
        if (info->turn != TURN_NONE)
            return knob_turn(state, model, info->setting, info->turn, line, why_not);
        if (info->write)
            return info->write(state, model, line, why_not);
        if (info->line)
            text_add(line, info->line);
        return info->line != NULL;
    }
    return false;
}
