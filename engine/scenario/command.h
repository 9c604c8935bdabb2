/* Commands: one table serves keys, the prompt, cues, --do, the help and the man page. It is data
 * only: the engine carries out those that change the run, and a screen the rest. */
#pragma once

#include "engine/event/sheet.h"

typedef struct Scenario Scenario;

typedef enum {
    COMMAND_BURST,   /* count, func, place */
    COMMAND_BLOCK,   /* target = the M, time = for how long or NEVER */
    COMMAND_UNBLOCK, /* target */
    COMMAND_HOG,     /* func, place */
    COMMAND_GC,      /* time = the marking work */
    COMMAND_SET,     /* setting, value */
    COMMAND_ROLL,    /* faces, count: 0 leaves the throw to chance */
    COMMAND_FORK,
    COMMAND_RESTART,
    COMMAND_RESEED,

    COMMAND_PAUSE,
    COMMAND_RESUME,
    COMMAND_STEP,   /* event, or EV_KIND_COUNT for any */
    COMMAND_BACK,   /* likewise */
    COMMAND_SEEK,   /* time, or text = a mark */
    COMMAND_MARK,   /* text */
    COMMAND_SPEED,  /* value; or direction for "faster" and "slower" */
    COMMAND_SAY,    /* text */
    COMMAND_ASK,    /* text */
    COMMAND_CARD,   /* text */
    COMMAND_NOTE,   /* text */
    COMMAND_VIEW,   /* text */
    COMMAND_PANES,  /* text */
    COMMAND_POINT,  /* target; text = a pane, a channel or a mutex; or neither, for "none" */
    COMMAND_FOLLOW, /* target = a G; or, for "worker#3", func and count */
    COMMAND_THEME,  /* text = a name or a file, or "" for the next theme */
    COMMAND_SHOT,   /* text */
    COMMAND_SAVE,   /* text */
    COMMAND_QUIT,
    COMMAND_STOP,

    COMMAND_NEXT,     /* on to the next cue */
    COMMAND_PREVIOUS, /* back to the previous one */
    COMMAND_REJOIN,
    COMMAND_SELECT, /* target; count = a row from 1; or direction for "next" and "previous" */
    COMMAND_ZOOM,   /* direction: 1 for "in", -1 for "out", 0 for "fit" */
    COMMAND_PAN,    /* direction: 1 for "right", -1 for "left", 0 for "now" */
    COMMAND_SORT,   /* text */
    COMMAND_FILTER, /* text, or "" for none */
    COMMAND_HELP,
    COMMAND_SETTINGS,
    COMMAND_LESSONS,
    COMMAND_OPEN,     /* text = a lesson or a file */
    COMMAND_DESCRIBE, /* target, or none for the whole run */

    COMMAND_SHEET,  /* place, sheet */
    COMMAND_ROB,    /* place, or PLACE_DEFAULT for the one that was drawn */
    COMMAND_REROLL, /* value: 0 for "no" */
    COMMAND_KIND_COUNT
} CommandKind;

typedef enum {
    TARGET_NONE,
    TARGET_P,
    TARGET_M,
    TARGET_G,
    TARGET_PANE,
    TARGET_CHAN,
    TARGET_MUTEX
} TargetKind;
typedef struct {
    TargetKind kind;
    uint32_t id;
} Target;

/* Where new goroutines go: a P's number, or one of these. */
enum { PLACE_DEFAULT = -1, PLACE_GLOBAL = -2 };
enum { MAX_FACES = 256 };
#define USUAL_MARKING (10 * MILLISECOND) /* of a `gc` that gives none */

typedef struct {
    CommandKind kind;
    uint32_t count;
    int32_t func; /* an index into the scenario's funcs */
    int32_t place;
    Target target;
    Nanos time;
    SettingId setting;
    int64_t value;
    int32_t direction;
    EventKind event;
    SheetEdit sheet;
    uint8_t faces[MAX_FACES];
    char text[MAX_TEXT];
} Command;

/* The forms that a command's arguments take. The parser reads each, and the prompt completes it. */
typedef enum {
    ARGS_NONE,
    ARGS_BURST,
    ARGS_BLOCK,
    ARGS_THREAD,
    ARGS_PROC,
    ARGS_MARKING,
    ARGS_SETTING,
    ARGS_FACES,
    ARGS_EVENT,
    ARGS_MOMENT,
    ARGS_MARK,
    ARGS_SPEED,
    ARGS_TEXT,
    ARGS_PATH,
    ARGS_NAME,  /* one word, which only the screen can check: see ScenarioOptions.check_command */
    ARGS_NAMES, /* several such */
    ARGS_POINT,
    ARGS_GOROUTINE,
    ARGS_SELECTION,
    ARGS_ZOOM,
    ARGS_PAN,
    ARGS_TARGET,
    ARGS_SHEET,
    ARGS_VICTIM,
    ARGS_CONSENT,
} Arguments;

/* What becomes of a cue's command when the history is played again. */
typedef enum {
    REPLAY_NEVER,    /* it would touch a file, the run or the playhead */
    REPLAY_IN_PLAY,  /* it is carried out when the playhead passes it */
    REPLAY_ON_JUMPS, /* and its effect is restored by a jump too */
} Replay;

typedef struct {
    const char *name;
    Arguments arguments;
    const char *args; /* "N [FUNC] [on Pn|global]" */
    const char *help; /* at most 44 columns */
    Replay replay;
    bool engine;     /* it disturbs the run */
    bool typed_only; /* it touches files, so no scenario or recording may hold it */
} CommandInfo;

const CommandInfo *command_info(CommandKind kind);

/* Parses one command. The scenario supplies function names, and may be NULL where there is none.
 * `set speed X` comes back as COMMAND_SPEED. Any thread may call it. */
bool command_parse(const char *line, const Scenario *scenario, Command *command, Problem *problem);

/* Whether the engine carries it out. A screen takes the rest, among them `restart`, `fork` and
 * `set pace`. */
bool command_is_for_engine(const Command *command);

static inline bool command_is_caption(CommandKind kind)
{
    return kind == COMMAND_SAY || kind == COMMAND_ASK || kind == COMMAND_CARD;
}

/* Whether it is a caption that stops the run until the presenter goes on. */
static inline bool command_waits(CommandKind kind)
{
    return kind == COMMAND_ASK || kind == COMMAND_CARD;
}

/* Whether the script of a talk has a line for it. */
static inline bool command_is_scripted(CommandKind kind)
{
    return command_is_caption(kind) || kind == COMMAND_NOTE || kind == COMMAND_MARK;
}
