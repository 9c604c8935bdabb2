/* The command line, parsed. The strings point into argv or belong to the Options. */
#pragma once

#include "engine/base/nanos.h"
#include "engine/base/problem.h"
#include "engine/base/text.h"
#include "engine/event/settings.h"

typedef enum { STATUS_FINE = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 } Status;
/* Prints the problem on stderr, and returns STATUS_USAGE. */
Status status_refuse(const Problem *problem);

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_EVENTS, FORMAT_LOG, FORMAT_CSV } Format;

typedef struct {
    const char **items;
    size_t count;
} Words;

/* As typed, or NULL, or 0: app/export/job.c checks them. */
typedef struct {
    const char *output, *from, *to, *at, *later, *hold, *size, *pixels, *view, *pane;
    Nanos length, max_pause;
    int64_t fps;
    bool cues, marks, bare;
} ExportFlags;

typedef struct {
    Words operands;
    size_t after_dashes; /* how many of them followed "--" */
    Nanos every;         /* --every, or 0 */
    int64_t process;     /* --process, or 0 */
    Words sets;  /* "KEY=VALUE", from --set and from --procs, --seed, --speed, --live, --lockstep */
    Words lines; /* --do */
    Words varies;             /* --vary */
    Words measures;           /* --measure */
    int64_t runs, jobs;       /* or 0 */
    const char *part, *theme; /* or NULL */
    Nanos duration;           /* --for, or 0 */
    Format format;
    bool headless, plain, paused, ascii;
    bool force;         /* an existing file may be replaced */
    const char *record; /* or NULL */
    const char *notes;  /* the speaker's terminal, or NULL */
    bool explore;
    bool answers;
    bool repeatable; /* a scenario with no seed gets 1, not a drawn one */
    bool no_config;
    const Settings *defaults; /* from the config file, or NULL */
    bool help, version;
    ExportFlags export;
    char **copies; /* the strings that it owns */
    size_t copy_count;
} Options;

/* Flags come in groups, and a subcommand takes whole groups. */
typedef enum {
    FLAGS_SCENARIO = 1 << 0, /* what is run */
    FLAGS_SCREEN = 1 << 1,   /* how it looks */
    FLAGS_OUTPUT = 1 << 2,   /* text in place of the dashboard */
    FLAGS_GENERAL = 1 << 3,  /* every subcommand takes these */
    FLAGS_RECORD = 1 << 4,   /* keeping a recording */
    FLAGS_REPLAY = 1 << 5,   /* playing one */
    FLAGS_QUIZ = 1 << 6,
    FLAGS_PLAIN = 1 << 7,  /* prose in place of the dashboard */
    FLAGS_VARY = 1 << 8,   /* several values of one setting */
    FLAGS_SWEEP = 1 << 9,  /* many runs */
    FLAGS_CLOCK = 1 << 10, /* of the scenario's flags, those that choose the clock */
    FLAGS_SPEED = 1 << 11, /* and the one that matters only on a screen */
    FLAGS_FILE = 1 << 12,  /* it writes a file */
    FLAGS_EXPORT = 1 << 13,
    FLAGS_WATCH = 1 << 14, /* a real Go program */
    FLAGS_NOTES = 1 << 20, /* a second terminal for the speaker */
    FLAGS_EDIT = 1 << 21,  /* it writes a recording */
} FlagGroup;

/* What a flag does with its value. The first five fill the field of Options at `field`. */
typedef enum {
    FLAG_SWITCH,       /* bool; it takes no value */
    FLAG_TEXT,         /* const char * */
    FLAG_LIST,         /* Words; it may repeat */
    FLAG_DURATION,     /* Nanos, above 0 */
    FLAG_PLAYING_TIME, /* the same, by the viewer's clock */
    FLAG_NUMBER,       /* int64_t, from 1 to `max` */
    FLAG_SET,          /* adds its value, or `preset`, to the sets */
    FLAG_SETTING,      /* adds to the sets the setting that it is named after */
    FLAG_FORMAT,
} FlagKind;

typedef struct {
    const char *name;  /* "--procs" */
    const char *alias; /* "-h", or NULL */
    const char *value; /* what the help calls it, or NULL if the flag takes none */
    const char *help;  /* at most 56 columns */
    uint32_t groups;   /* FlagGroup bits */
    FlagKind kind;
    size_t field;
    int64_t max;
    const char *preset;
} Flag;

/* All the flags, in the order of the help; NULL past the last. */
const Flag *flag_at(size_t index);

/* What one subcommand takes. */
typedef struct {
    uint32_t groups;   /* FlagGroup bits */
    uint32_t formats;  /* a bit for each Format */
    uint32_t unlisted; /* FlagGroup bits: flags that it parses, but that are of no use to it */
} Syntax;

/* Whether the help, the manual and the completions offer the flag. */
bool syntax_lists(Syntax syntax, const Flag *flag);

/* Adds what stands for the flag's value in a usage line: "N", "text|json", or nothing. */
void syntax_add_value(Text *out, Syntax syntax, const Flag *flag);

/* Parses the arguments after the subcommand. Flags and operands may mix, `--flag=value` is
 * `--flag value`, and all after "--" are operands. Call options_free whatever it returns. */
bool options_parse(Options *options, Syntax syntax, const char *const *arguments, size_t count,
                   Problem *problem);

/* Whether a result is to be printed with no screen: it was asked for, or there is no terminal. */
bool options_want_headless(const Options *options);

/* Adds a copy of "KEY=VALUE", which wins over the earlier ones. */
void options_add_set(Options *options, const char *set);

void options_free(Options *options);
