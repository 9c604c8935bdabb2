/* Commands: one table serves keys, the prompt, cues, --do, the help and the man page. It is data
 * only; the engine has one dispatcher and the player the other. */
#pragma once

#include "engine/event/event.h"
#include "engine/event/settings.h"

typedef struct Scenario Scenario;

typedef enum {
    COMMAND_BURST,   /* count, func, place */
    COMMAND_BLOCK,   /* target = the M, time = for how long or NEVER */
    COMMAND_UNBLOCK, /* target */
    COMMAND_HOG,     /* func, place */
    COMMAND_SET,     /* setting, value */
    COMMAND_ROLL,    /* faces, count */
    COMMAND_FORK,
    COMMAND_RESTART,

    COMMAND_PAUSE,
    COMMAND_RESUME,
    COMMAND_STEP,   /* event, or EV_KIND_COUNT for any */
    COMMAND_BACK,   /* likewise */
    COMMAND_SEEK,   /* time, or text = a mark */
    COMMAND_MARK,   /* text */
    COMMAND_SPEED,  /* value; or direction for "faster" and "slower" */
    COMMAND_SAY,    /* text */
    COMMAND_ASK,    /* text */
    COMMAND_VIEW,   /* view */
    COMMAND_PANES,  /* panes */
    COMMAND_POINT,  /* target; TARGET_NONE for "none" */
    COMMAND_FOLLOW, /* target = a G; or, for "worker#3", func and count */
    COMMAND_THEME,  /* text = a name or a file, or "" for the next theme */
    COMMAND_SHOT,   /* text */
    COMMAND_SAVE,   /* text */
    COMMAND_QUIT,

    COMMAND_NEXT,     /* on to the next cue */
    COMMAND_PREVIOUS, /* back to the previous one */
    COMMAND_SELECT,   /* target; count = a row from 1; or direction for "next" and "previous" */
    COMMAND_ZOOM,     /* direction: 1 for "in", -1 for "out", 0 for "fit" */
    COMMAND_PAN,      /* direction: 1 for "right", -1 for "left", 0 for "now" */
    COMMAND_SORT,     /* value = a SortOrder; or direction 1 for "next" */
    COMMAND_FILTER,   /* text, or "" for none */
    COMMAND_HELP,
    COMMAND_SETTINGS,
    COMMAND_LESSONS,
    COMMAND_OPEN, /* text = a lesson or a file */
    COMMAND_KIND_COUNT
} CommandKind;

typedef enum {
    VIEW_OVERVIEW,
    VIEW_DICE,
    VIEW_TIMELINE,
    VIEW_STATS,
    VIEW_GOROUTINES,
    VIEW_SOURCE,
    VIEW_COUNT
} ViewKind;

/* Parts of the overview: "procs", "global", "waiting", "threads", "dice", "queues", "totals",
 * "story", "looked", "source". */
typedef enum {
    PANE_PROCS,
    PANE_GLOBAL,
    PANE_WAITING,
    PANE_THREADS,
    PANE_DICE,
    PANE_QUEUES,
    PANE_TOTALS,
    PANE_STORY,
    PANE_LOOKED,
    PANE_SOURCE,
    PANE_COUNT
} Pane;
enum { ALL_PANES = (1 << PANE_COUNT) - 1 };

typedef enum { SORT_ID, SORT_FUNC, SORT_STATE, SORT_TIME, SORT_COUNT } SortOrder;

typedef enum { TARGET_NONE, TARGET_P, TARGET_M, TARGET_G, TARGET_PANE } TargetKind;
typedef struct {
    TargetKind kind;
    uint32_t id;
} Target;

/* Where new goroutines go: a P's number, or one of these. */
enum { PLACE_DEFAULT = -1, PLACE_GLOBAL = -2 };
enum { MAX_FACES = 256 };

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
    ViewKind view;
    uint32_t panes; /* a bit for each Pane */
    uint8_t faces[MAX_FACES];
    char text[MAX_TEXT];
} Command;

typedef struct {
    const char *name;
    const char *args; /* "N [FUNC] [on Pn|global]" */
    const char *help; /* at most 44 columns */
    CommandKind kind;
    bool engine;     /* it disturbs the run */
    bool typed_only; /* it touches files, so no scenario or recording may hold it */
} CommandInfo;

const CommandInfo *command_info(CommandKind kind);
const char *view_name(ViewKind view);
const char *pane_name(Pane pane);

/* Parses one command. The scenario supplies function names, and may be NULL where there is none.
 * `set speed X` comes back as COMMAND_SPEED. Any thread may call it. */
bool command_parse(const char *line, const Scenario *scenario, Command *command, Problem *problem);

/* Whether the engine's dispatcher takes it. The player's takes the rest, among them `restart`,
 * `fork` and `set pace`. */
bool command_is_for_engine(const Command *command);

enum { MAX_COMPLETIONS = 64 };
typedef struct {
    size_t start; /* where in the line the word being completed starts */
    char words[MAX_COMPLETIONS][MAX_NAME];
    size_t count;
    const CommandInfo *command; /* the command that the line starts with, once it is known */
} Completions;

/* What a run offers to completion beyond the fixed words. */
typedef struct {
    const Scenario *scenario; /* or NULL */
    int32_t procs, threads;
    const char *const *themes, *const *marks, *const *lessons; /* NULL-terminated, or NULL */
} Vocabulary;

/* The words that could finish the line's last one. */
void command_complete(const char *line, const Vocabulary *vocabulary, Completions *completions);
