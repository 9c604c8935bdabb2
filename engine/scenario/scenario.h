/* A scenario, compiled: one part of a .gmp file with its parameters filled in. Once loaded it is
 * never written, so threads and engines may share it. */
#pragma once

#include "engine/scenario/command.h"
#include "engine/scenario/symbols.h"

typedef enum {
    OP_CPU,     /* shortest..longest */
    OP_SPIN,    /* likewise */
    OP_SYSCALL, /* likewise */
    OP_NET,     /* likewise */
    OP_SLEEP,   /* likewise */
    OP_YIELD,
    OP_GO, /* target = the function, count (may be 0), place */
    OP_WAIT,
    OP_SEND,   /* target = the channel */
    OP_RECV,   /* likewise */
    OP_CLOSE,  /* likewise */
    OP_RANGE,  /* target = the channel; jump = past its OP_AGAIN */
    OP_LOCK,   /* target = the mutex */
    OP_UNLOCK, /* likewise */
    OP_REPEAT, /* sets loop counter `target` to count; jump = past its end, for a count of 0 */
    OP_COUNT,  /* the end of `repeat N`: counts `target` down; jump = the op after the OP_REPEAT */
    OP_AGAIN,  /* the end of `repeat forever`, which has no other op, or of `range`: jump */
    OP_PRINT,  /* text */
    /* A select is its OP_SELECT, then each case with its statements, then an OP_END_SELECT. The
     * jump of the first and of each case leads to the next of these. */
    OP_SELECT,
    OP_CASE_SEND,  /* target = the channel */
    OP_CASE_RECV,  /* likewise */
    OP_CASE_AFTER, /* shortest..longest */
    OP_DEFAULT,
    OP_END_SELECT,
    OP_GC, /* shortest..longest */
    OP_LOCK_THREAD,
    OP_UNLOCK_THREAD,
    OP_RETURN,
    OP_EXIT, /* the end of a function */
} OpKind;

#define PRINT_N '\001' /* stands for {n} in an OP_PRINT's text */

typedef struct {
    OpKind kind;
    uint32_t line;
    uint32_t target;
    uint32_t count;
    uint32_t jump; /* an index into Scenario.ops */
    int32_t place;
    Nanos shortest, longest;
    Nanos step; /* between the lengths that may be drawn; 0 is 1ns */
    char *text;
} Op;

typedef struct {
    char *name;
    uint32_t entry; /* its first op */
    uint32_t line;  /* 0 for one that is built in */
} Func;

typedef struct {
    char *name;
    uint32_t capacity;
} ChanDecl;

/* A parameter that `draw` declares, with the value that it got. */
typedef struct {
    char *name, *value;
} Draw;

typedef enum { CUE_AT, CUE_EVERY, CUE_WHEN, CUE_BEFORE } CueKind;

/* One FIELD=VALUE after `where`. */
typedef struct {
    const char *field;
    bool of_goroutine; /* it is the function of the event's G, and no field of the event */
    bool is_name;      /* of a function, a channel or a mutex */
    char word[MAX_NAME];
    int64_t number; /* what the word stands for, where the field is a number or an index */
} Condition;

typedef struct {
    CueKind kind;
    Nanos time;            /* `at`: when; `every`: the period, and the first firing is after one */
    Nanos until;           /* `every`: no firing is later; NEVER if left out */
    EventKind event;       /* `when` and `before` */
    uint32_t special;      /* ROLL_CRIT or ROLL_FUMBLE if only such rolls count; else 0 */
    uint64_t nth;          /* 0 for every one */
    Condition *conditions; /* only the events that meet them all count */
    size_t condition_count;
    char *command; /* with parameters filled in, and figures still in their braces */
    CommandKind command_kind;
    bool for_engine; /* see command_is_for_engine */
    uint32_t line;   /* 0 for one from --do */
} Cue;

struct Scenario {
    char *name;  /* the lesson's, or the file's without its directory and ".gmp" */
    char *file;  /* for messages */
    char *title; /* the name, if it has none */
    char *text;  /* the whole source as clean UTF-8 with "\n" line ends */

    char *filled; /* the same lines with the parameters filled in; NULL if there are none */
    bool is_go;   /* see ScenarioSource */

    char **sets, **lines; /* the options that it was loaded with */
    size_t set_count, line_count;

    char **parts; /* the names of all the file's parts; none if it has no `part` line */
    size_t part_count;
    size_t part; /* which of them this is */

    Settings settings;
    char *seed_word;   /* the seed as it was given, if that was no number; or NULL */
    bool random;       /* a duration, a parameter or a select's case is drawn */
    bool procs_change; /* some cue sets procs */
    bool quotes_sync;  /* some cue has a figure of a channel or a mutex, which takes a full model */

    Draw *draws; /* if it has any, it is good only for its own seed: see scenario_redraw */
    size_t draw_count;

    Op *ops;
    size_t op_count;
    Func *funcs;
    size_t func_count;
    Symbols func_names; /* finds an index into funcs */
    int32_t main;       /* or NO_ID */
    int32_t task, hog;  /* the built-in functions of `burst` and `hog`; they come last */
    uint32_t loops;     /* how many loop counters a goroutine needs */
    ChanDecl *chans;
    size_t chan_count;
    char **mutexes;
    size_t mutex_count;
    Cue *cues; /* those for all parts and this part's, in file order, then those from --do */
    size_t cue_count;

    /* Its `question` and `answer` lines in order, as cues that `ask` and `say`. No run fires them:
     * see app/quiz/sheet.c. */
    Cue *quiz;
    size_t quiz_count;
    char *listing; /* the program as a student gets it: see listing.c */
};

typedef struct {
    const char *name, *file;
    const char *bytes; /* as the user saved them */
    size_t size;
    bool is_go; /* the source of a Go program: only its `//gmp:` comments are read */
} ScenarioSource;

enum { MAX_MISTAKES = 100 };

typedef struct {
    Problem items[MAX_MISTAKES]; /* in order of line */
    size_t count;
} Mistakes;

typedef struct {
    size_t part;             /* an index */
    const char *const *sets; /* "KEY=VALUE" for a setting or a parameter; they win over the file */
    size_t set_count;
    const char *const *lines; /* from --do */
    size_t line_count;
    Mistakes *mistakes; /* if not NULL, gets all those of a bad part and of the parts after it */
    const Settings *defaults; /* for what nothing sets; NULL for the usual ones */
    int64_t seed; /* a scenario with a `draw` needs one, and takes this if nothing sets it */
    /* Checks the names in a cue that only the screen knows, such as a view's. May be NULL. */
    bool (*check_command)(const Command *command, Problem *problem);
} ScenarioOptions;

/* Compiles one part. Returns NULL and the first problem found if the text or an option is bad. */
Scenario *scenario_load(const ScenarioSource *source, const ScenarioOptions *options,
                        Problem *problem);
void scenario_free(Scenario *scenario);

/* Compiles the same part with the same options on another seed. It may fail, since what is drawn
 * becomes part of the text. */
Scenario *scenario_redraw(const Scenario *scenario, int64_t seed, Problem *problem);

/* The names of the parameters that the text and the lines from --do declare, as far as they can be
 * read. The caller frees them with symbols_free. */
Symbols scenario_params(const ScenarioSource *source, const char *const *lines, size_t line_count);

/* The setting that KEY=VALUE sets, in --set, --vary or a part's line; or SETTING_COUNT. A parameter
 * keeps its name against every setting that is not original. */
SettingId scenario_setting_of_key(const Symbols *params, const char *key);
