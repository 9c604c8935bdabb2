#include "engine/scenario/command.h"

#include "engine/base/fatal.h"

// clang-format off
static const CommandInfo COMMANDS[COMMAND_KIND_COUNT] = {
    [COMMAND_BURST] = {"burst", ARGS_BURST, "N [FUNC] [on Pn|global]",
        "Start N goroutines at once", .engine = true},
    [COMMAND_BLOCK] = {"block", ARGS_BLOCK, "Mn [DUR]",
        "Hold a thread in the kernel", .engine = true},
    [COMMAND_UNBLOCK] = {"unblock", ARGS_THREAD, "Mn", "Let a blocked thread go", .engine = true},
    [COMMAND_HOG] = {"hog", ARGS_PROC, "[Pn]",
        "Start a tight loop with no safe point", .engine = true},
    [COMMAND_GC] = {"gc", ARGS_MARKING, "[DUR]",
        "Collect garbage, with DUR of marking", .engine = true},
    [COMMAND_SET] = {"set", ARGS_SETTING, "KEY VALUE",
        "Change a setting", REPLAY_ON_JUMPS, .engine = true},
    [COMMAND_ROLL] = {"roll", ARGS_FACES, "[N...]",
        "Throw the die, or give its next faces", .engine = true},
    [COMMAND_SHEET] = {"sheet", ARGS_SHEET, "Pn KEY=VALUE...",
        "Set a P's name, bonus, guard or advantage", .engine = true},
    [COMMAND_ROB] = {"rob", ARGS_VICTIM, "[Pn]", "Pick the waiting thief's victim", .engine = true},
    [COMMAND_REROLL] = {"reroll", ARGS_CONSENT, "[no]",
        "Spend Inspiration on a failed roll, or not", .engine = true},
    [COMMAND_FORK] = {"fork", ARGS_NONE, "", "Drop the future and go on from here", .engine = true},
    [COMMAND_RESTART] = {"restart", ARGS_NONE, "", "Start the run again", .engine = true},
    [COMMAND_RESEED] = {"reseed", ARGS_NONE, "",
        "Start the run again, on the next seed", .engine = true},
    [COMMAND_PAUSE] = {"pause", ARGS_NONE, "", "Stop the clock", .replay = REPLAY_IN_PLAY},
    [COMMAND_RESUME] = {"resume", ARGS_NONE, "",
        "Start the clock again", .replay = REPLAY_IN_PLAY},
    [COMMAND_STEP] = {"step", ARGS_EVENT, "[EVENT]",
        .help = "Go on by one event, or to the next EVENT"},
    [COMMAND_BACK] = {"back", ARGS_EVENT, "[EVENT]",
        .help = "Go back by one event, or to the last EVENT"},
    [COMMAND_SEEK] = {"seek", ARGS_MOMENT, "TIME|MARK", .help = "Go to a moment of the run"},
    [COMMAND_MARK] = {"mark", ARGS_MARK, "NAME", .help = "Name this moment"},
    [COMMAND_SPEED] = {"speed", ARGS_SPEED, "X|faster|slower",
        "Set the speed, such as 1/50 or 2", .replay = REPLAY_ON_JUMPS},
    [COMMAND_SAY] = {"say", ARGS_TEXT, "[TEXT]", "Show a caption", .replay = REPLAY_ON_JUMPS},
    [COMMAND_ASK] = {"ask", ARGS_TEXT, "TEXT",
        "Show a caption, and wait", .replay = REPLAY_ON_JUMPS},
    [COMMAND_CARD] = {"card", ARGS_TEXT, "TEXT",
        "Show a title card, and wait", .replay = REPLAY_ON_JUMPS},
    [COMMAND_NOTE] = {"note", ARGS_TEXT, "[TEXT]",
        "Set the speaker's note", .replay = REPLAY_ON_JUMPS},
    [COMMAND_VIEW] = {"view", ARGS_NAME, "NAME",
        "Switch to another view", .replay = REPLAY_ON_JUMPS},
    [COMMAND_PANES] = {"panes", ARGS_NAMES, "NAME...|all",
        "Choose the overview's panes", .replay = REPLAY_ON_JUMPS},
    [COMMAND_POINT] = {"point", ARGS_POINT, "PANE|Pn|Mn|Gn|NAME|none",
        "Draw the eye to something", .replay = REPLAY_ON_JUMPS},
    [COMMAND_FOLLOW] = {"follow", ARGS_GOROUTINE, "Gn|FUNC#N|none",
        "Tell one goroutine's story", .replay = REPLAY_ON_JUMPS},
    [COMMAND_THEME] = {"theme", ARGS_PATH, "[NAME|FILE]",
        "Change the colours", .replay = REPLAY_ON_JUMPS},
    [COMMAND_SHOT] = {"shot", ARGS_PATH, "FILE",
        "Save a picture of the screen", .typed_only = true},
    [COMMAND_SAVE] = {"save", ARGS_PATH, "FILE",
        "Save the run so far as a recording", .typed_only = true},
    [COMMAND_QUIT] = {"quit", ARGS_NONE, "", .help = "Leave gmpscope"},
    [COMMAND_STOP] = {"stop", ARGS_NONE, "", .help = "End a comparison, and give its verdict"},
    [COMMAND_NEXT] = {"next", ARGS_NONE, "", .help = "Go on to the next cue"},
    [COMMAND_PREVIOUS] = {"previous", ARGS_NONE, "", .help = "Go back to the previous cue"},
    [COMMAND_REJOIN] = {"rejoin", ARGS_NONE, "", .help = "Return to where you left a presentation"},
    [COMMAND_SELECT] = {"select", ARGS_SELECTION, "Pn|Mn|Gn|ROW|next|previous|none",
        "Choose what the keys act on", .replay = REPLAY_ON_JUMPS},
    [COMMAND_ZOOM] = {"zoom", ARGS_ZOOM, "in|out|fit",
        "Zoom the timeline", .replay = REPLAY_IN_PLAY},
    [COMMAND_PAN] = {"pan", ARGS_PAN, "left|right|now",
        "Move along the timeline", .replay = REPLAY_IN_PLAY},
    [COMMAND_SORT] = {"sort", ARGS_NAME, "id|func|state|time|next",
        "Order the list of goroutines", .replay = REPLAY_ON_JUMPS},
    [COMMAND_FILTER] = {"filter", ARGS_TEXT, "[TEXT]",
        "List only the goroutines that match", .replay = REPLAY_ON_JUMPS},
    [COMMAND_HELP] = {"help", ARGS_NONE, "", .help = "Show the keys and commands"},
    [COMMAND_SETTINGS] = {"settings", ARGS_NONE, "", .help = "Open the settings panel"},
    [COMMAND_LESSONS] = {"lessons", ARGS_NONE, "", .help = "Pick a lesson"},
    [COMMAND_OPEN] = {"open", ARGS_PATH, "LESSON|FILE",
        "Play a lesson or a scenario file", .typed_only = true},
    [COMMAND_DESCRIBE] = {"describe", ARGS_TARGET, "[Pn|Mn|Gn]",
        "Say where everything is now, or one thing", .replay = REPLAY_IN_PLAY},
};
// clang-format on

const CommandInfo *command_info(CommandKind kind)
{
    REQUIRE(kind < COMMAND_KIND_COUNT);
    return &COMMANDS[kind];
}

bool command_is_for_engine(const Command *command)
{
    if (command->kind == COMMAND_SET)
        return !setting_info(command->setting)->screen;
    return command_info(command->kind)->engine && command->kind != COMMAND_FORK &&
           command->kind != COMMAND_RESTART && command->kind != COMMAND_RESEED;
}
