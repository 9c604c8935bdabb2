/* What the files that compile a scenario share. Nothing outside this folder includes it.
 *
 * The lines are read three times: for parts and parameters, which change how the others read; for
 * the names of functions, channels and mutexes, so that a line may use one that is declared below
 * it; and for everything else. Each function here that returns false has set the problem, and
 * leaves it to its caller to report. */
#pragma once

#include "engine/scenario/scanner.h"
#include "engine/scenario/scenario.h"

/* The bytes of a line that are read. Only a comment may run on beyond them. */
enum { MAX_LINE = 4 * MAX_TEXT };

typedef struct {
    char *text;
    uint32_t number; /* 0 for one from --do */
    bool refused;    /* it has a mistake, or uses a parameter that has one: no more is said of it */
    bool drawn;      /* it uses a value that was drawn, so another seed may mend it */
    bool listed;     /* it is part of the program: see listing.c */
} Line;

typedef struct {
    char *text; /* NULL if a mistake leaves it unknown */
    Line *line;
    bool drawn; /* the text is what to draw from, until fill_params */
} Param;

/* A func, repeat, range or select that awaits its end. */
typedef struct {
    const char *keyword; /* "" for one that is only supposed, and needs no end */
    Line *line;
    OpKind opener; /* OP_EXIT for a func, and OP_AGAIN for `repeat forever` */
    uint32_t op;   /* its first */
    /* Of a select. */
    uint32_t cases, last_op; /* the second is the op whose jump is still to be set */
    bool has_default;
} Block;

typedef struct {
    Scenario *scenario;
    const ScenarioOptions *options;
    Problem *problem, *first_problem;
    bool failed, stopped; /* the second: no more mistakes are looked for */

    Line *lines; /* all but the blank ones and the comments */
    size_t line_count, line_capacity;
    Line *line;      /* the one being read, */
    Scanner scanner; /* and how far */

    Symbols parts, params, chans, mutexes;
    Param *values; /* of the params */
    size_t value_capacity;
    int64_t seed;                        /* of the draws */
    Line *part_line;                     /* of the part being loaded, or NULL */
    bool past_first_part, in_other_part; /* where the line being read is */

    Block blocks[1 + MAX_NESTING];
    size_t depth;
    size_t spare_ends; /* unknown statements of this function, each of which may have an end */
    uint32_t counters; /* in use by the open blocks */
    size_t op_capacity, func_capacity, chan_capacity, cue_capacity, quiz_capacity;

    /* What can only be judged once all the settings are known. */
    int32_t highest_p;
    Line *highest_p_line;
    bool procs_unknown; /* a cue changes it, or a line that may have set it was refused */
    Line *op_cost_line; /* the last to set it, or NULL if that was an option */
    Line *free_ops_cue; /* one that sets op-cost to 0 */
} Loader;

/* mistakes.c */

/* Reports the problem at the line, or if that is NULL at the place that the problem has. */
void loader_report(Loader *loader, Line *line);

/* Closes each block that is still open, and reports it at the line that opened it. */
void report_open_blocks(Loader *loader);

/* Whether a statement comes soon after this line, and before the next func. */
bool function_goes_on(const Loader *loader);

/* loader.c */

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
bool declare_draw(Loader *loader);

/* Gives each parameter its final value, and fills them into the lines. */
void fill_params(Loader *loader);

/* Fills them into a text that is no line, such as a comment. */
void loader_fill(const Loader *loader, Text *out, const char *text);

bool load_set(Loader *loader);
bool load_part(Loader *loader);

/* Applies --set, which wins over the lines, and so comes after them. */
void load_option_sets(Loader *loader);

/* load_draw.c: adds the one of the choices, "5..9" or "a,b", that the seed gives to this name. */
bool draw_value(const Loader *loader, const char *name, const char *choices, Text *value);

/* load_func.c: functions, and the channels and mutexes that they use. */
bool declare_func(Loader *loader);
bool declare_chan(Loader *loader);
bool declare_mutex(Loader *loader);
void declare_built_ins(Loader *loader);
bool load_func(Loader *loader);

/* A line inside a function. */
bool load_statement(Loader *loader);
bool is_statement(const char *word);

/* After a line that was refused and opened no block, opens or closes the one that it seems to. */
void keep_nesting(Loader *loader, const char *first_word);
void load_built_ins(Loader *loader);

/* load_where.c. The caller frees the cue's conditions, whatever this returns. */
bool load_where(Loader *loader, Cue *cue);

/* load_cue.c */
bool load_at(Loader *loader);
bool load_every(Loader *loader);
bool load_when(Loader *loader);
bool load_before(Loader *loader);
bool load_question(Loader *loader);
bool load_answer(Loader *loader);

/* A command on its own, from --do, which is carried out as the run starts. */
bool load_opening_command(Loader *loader);

/* listing.c: for Scenario.listing and filled, once all is loaded without a mistake. The caller
 * frees them. */
char *loader_listing(const Loader *loader);
char *loader_filled_text(const Loader *loader);
