#include "engine/scenario/command.h"

#include "engine/base/fatal.h"

#define ROW(id, ...) [id] = {.kind = id, __VA_ARGS__}

// clang-format off
static const CommandInfo COMMANDS[COMMAND_KIND_COUNT] = {
    ROW(COMMAND_BURST, .name = "burst", .args = "N [FUNC] [on Pn|global]", .engine = true,
        .help = "Start N goroutines at once"),
    ROW(COMMAND_BLOCK, .name = "block", .args = "Mn [DUR]", .engine = true,
        .help = "Hold a thread in the kernel"),
    ROW(COMMAND_UNBLOCK, .name = "unblock", .args = "Mn", .engine = true,
        .help = "Let a blocked thread go"),
    ROW(COMMAND_HOG, .name = "hog", .args = "[Pn]", .engine = true,
        .help = "Start a tight loop with no safe point"),
    ROW(COMMAND_SET, .name = "set", .args = "KEY VALUE", .engine = true,
        .help = "Change a setting"),
    ROW(COMMAND_ROLL, .name = "roll", .args = "N...", .engine = true,
        .help = "Give the next faces of the die"),
    ROW(COMMAND_FORK, .name = "fork", .args = "", .engine = true,
        .help = "Drop the future and go on from here"),
    ROW(COMMAND_RESTART, .name = "restart", .args = "", .engine = true,
        .help = "Start the run again"),
    ROW(COMMAND_PAUSE, .name = "pause", .args = "",
        .help = "Stop the clock"),
    ROW(COMMAND_RESUME, .name = "resume", .args = "",
        .help = "Start the clock again"),
    ROW(COMMAND_STEP, .name = "step", .args = "[EVENT]",
        .help = "Go on by one event, or to the next EVENT"),
    ROW(COMMAND_BACK, .name = "back", .args = "[EVENT]",
        .help = "Go back by one event, or to the last EVENT"),
    ROW(COMMAND_SEEK, .name = "seek", .args = "TIME|MARK",
        .help = "Go to a moment of the run"),
    ROW(COMMAND_MARK, .name = "mark", .args = "NAME",
        .help = "Name this moment"),
    ROW(COMMAND_SPEED, .name = "speed", .args = "X|faster|slower",
        .help = "Set the speed, such as 1/50 or 2"),
    ROW(COMMAND_SAY, .name = "say", .args = "[TEXT]",
        .help = "Show a caption"),
    ROW(COMMAND_ASK, .name = "ask", .args = "TEXT",
        .help = "Show a caption, and wait"),
    ROW(COMMAND_VIEW, .name = "view", .args = "NAME",
        .help = "Switch to another view"),
    ROW(COMMAND_PANES, .name = "panes", .args = "NAME...|all",
        .help = "Choose the overview's panes"),
    ROW(COMMAND_POINT, .name = "point", .args = "PANE|Pn|Mn|Gn|none",
        .help = "Draw the eye to something"),
    ROW(COMMAND_FOLLOW, .name = "follow", .args = "Gn|FUNC#N|none",
        .help = "Tell one goroutine's story"),
    ROW(COMMAND_THEME, .name = "theme", .args = "[NAME|FILE]",
        .help = "Change the colours"),
    ROW(COMMAND_SHOT, .name = "shot", .args = "FILE", .typed_only = true,
        .help = "Save a picture of the screen"),
    ROW(COMMAND_SAVE, .name = "save", .args = "FILE", .typed_only = true,
        .help = "Save the run so far as a recording"),
    ROW(COMMAND_QUIT, .name = "quit", .args = "",
        .help = "Leave gmpscope"),
    ROW(COMMAND_NEXT, .name = "next", .args = "",
        .help = "Go on to the next cue"),
    ROW(COMMAND_PREVIOUS, .name = "previous", .args = "",
        .help = "Go back to the previous cue"),
    ROW(COMMAND_SELECT, .name = "select", .args = "Pn|Mn|Gn|ROW|next|previous|none",
        .help = "Choose what the keys act on"),
    ROW(COMMAND_ZOOM, .name = "zoom", .args = "in|out|fit",
        .help = "Zoom the timeline"),
    ROW(COMMAND_PAN, .name = "pan", .args = "left|right|now",
        .help = "Move along the timeline"),
    ROW(COMMAND_SORT, .name = "sort", .args = "id|func|state|time|next",
        .help = "Order the list of goroutines"),
    ROW(COMMAND_FILTER, .name = "filter", .args = "[TEXT]",
        .help = "List only the goroutines that match"),
    ROW(COMMAND_HELP, .name = "help", .args = "",
        .help = "Show the keys and commands"),
    ROW(COMMAND_SETTINGS, .name = "settings", .args = "",
        .help = "Open the settings panel"),
    ROW(COMMAND_LESSONS, .name = "lessons", .args = "",
        .help = "Pick a lesson"),
    ROW(COMMAND_OPEN, .name = "open", .args = "LESSON|FILE", .typed_only = true,
        .help = "Play a lesson or a scenario file"),
};
// clang-format on

const CommandInfo *command_info(CommandKind kind)
{
    REQUIRE(kind < COMMAND_KIND_COUNT);
    return &COMMANDS[kind];
}

const char *view_name(ViewKind view)
{
    static const char *const names[VIEW_COUNT] = {"overview", "dice",       "timeline",
                                                  "stats",    "goroutines", "source"};
    REQUIRE(view < VIEW_COUNT);
    return names[view];
}

const char *pane_name(Pane pane)
{
    static const char *const names[PANE_COUNT] = {"procs",  "global", "waiting", "threads",
                                                  "dice",   "queues", "totals",  "story",
                                                  "looked", "source"};
    REQUIRE(pane < PANE_COUNT);
    return names[pane];
}

bool command_is_for_engine(const Command *command)
{
    if (command->kind == COMMAND_SET)
        return !setting_info(command->setting)->screen;
    return command_info(command->kind)->engine && command->kind != COMMAND_FORK &&
           command->kind != COMMAND_RESTART;
}
