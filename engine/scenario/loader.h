/* What the files that compile a scenario share. Nothing outside this folder includes it.
 *
 * The lines are read three times: for parts and parameters, which change how the others read; for
 * the names of functions, channels and mutexes, so that a line may use one that is declared below
 * it; and for everything else. Each function here that returns false has set the problem, and
 * leaves its place to scenario.c unless it is to blame another line. */
#pragma once

#include "engine/scenario/scanner.h"
#include "engine/scenario/scenario.h"

/* The bytes of a line that are read. Only a comment may run on beyond them. */
enum { MAX_LINE = 4 * MAX_TEXT };

typedef struct {
    char *text;
    uint32_t number; /* 0 for one from --do */
} Line;

/* A func, repeat or range that awaits its end. */
typedef struct {
    const char *keyword;
    const Line *line;
    OpKind opener; /* OP_EXIT for a func, and OP_AGAIN for `repeat forever` */
    uint32_t op;   /* its first */
} Block;

typedef struct {
    Scenario *scenario;
    const ScenarioOptions *options;
    Problem *problem;

    Line *lines; /* all but the blank ones and the comments */
    size_t line_count, line_capacity;
    const Line *line; /* the one being read, */
    Scanner scanner;  /* and how far */

    Symbols parts, params, chans, mutexes;
    char **values; /* of the params */
    size_t value_capacity;
    const Line *part_line; /* of the part being loaded, or NULL */
    size_t parts_passed;

    Block blocks[1 + MAX_NESTING];
    size_t depth;
    uint32_t counters; /* in use by the open blocks */
    size_t op_capacity, func_capacity, chan_capacity, cue_capacity;

    /* What can only be judged once all the settings are known. */
    int32_t highest_p;
    const Line *highest_p_line;
    bool procs_change;
    const Line *op_cost_line; /* the last to set it, or NULL if that was an option */
    const Line *free_ops_cue; /* one that sets op-cost to 0 */
} Loader;

/* loader.c */

/* Names the line as the problem's place. Returns false. */
bool loader_blame(const Loader *loader, const Line *line);

/* Adds what to try to the problem's message. Returns false. */
bool loader_advise(const Loader *loader, const char *advice);

/* Remembers that this line sends goroutines to a place, which may not exist. */
void loader_note_place(Loader *loader, int32_t place);

/* Refuses a name in braces that is no parameter, and offers the nearest that is. Returns false. */
bool loader_unknown_param(const Loader *loader, const char *name);

/* Refuses any name that is still in braces in this stretch of a line. */
bool loader_check_filled(const Loader *loader, Scanner stretch);

/* Reads the rest of the line as a TEXT, which the caller frees. {n} becomes PRINT_N if allowed. */
bool loader_read_text(Loader *loader, bool allow_n, char **text);

/* load_values.c: parts, parameters and settings. */
bool declare_part(Loader *loader);
bool declare_param(Loader *loader);

/* Gives each parameter its final value, and fills them into the lines. */
bool fill_params(Loader *loader);

bool load_set(Loader *loader);
bool load_part(Loader *loader);

/* Applies --set, which wins over the lines, and so comes after them. */
bool load_option_sets(Loader *loader);

/* load_func.c: functions, and the channels and mutexes that they use. */
bool declare_func(Loader *loader);
bool declare_chan(Loader *loader);
bool declare_mutex(Loader *loader);
void declare_built_ins(Loader *loader);
bool load_func(Loader *loader);

/* A line inside a function. */
bool load_statement(Loader *loader);
bool is_statement(const char *word);

/* Refuses a block that is still open, at the line that opened it. */
bool check_closed(const Loader *loader);
void load_built_ins(Loader *loader);

/* load_cue.c */
bool load_at(Loader *loader);
bool load_every(Loader *loader);
bool load_when(Loader *loader);
bool load_before(Loader *loader);

/* A command on its own, from --do, which is carried out as the run starts. */
bool load_opening_command(Loader *loader);
