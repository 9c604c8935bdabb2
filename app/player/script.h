/* The script of a talk: its captions, notes and marks by playing time, and what is to be cut. It is
 * what `gmpscope show` prints and `gmpscope edit` reads. */
#pragma once

#include "engine/record/tape.h"
#include "engine/scenario/command.h"

typedef struct {
    Nanos t;
    CommandKind kind; /* one for which command_is_scripted holds */
    char *text;

    /* Only in a script that was found in a track. */
    Nanos settled; /* when the animation that it came with has ended */
    Spot place;    /* of a mark */
} ScriptLine;

typedef struct {
    Nanos from, to; /* `to` is NEVER for the end */
} Cut;

/* A zeroed one is empty. */
typedef struct {
    ScriptLine *lines; /* by time */
    size_t count, capacity;
    Cut *cuts; /* by time, and none touches another */
    size_t cut_count, cut_capacity;
    Nanos length;
} Script;

/* The script that a tape's presentation follows. */
Script script_find(Tape *track);

/* Adds a line after the others of its time, and returns it. */
ScriptLine *script_add(Script *script, Nanos t, CommandKind kind, const char *text);
void script_remove(Script *script, const ScriptLine *line);
void script_free(Script *script);

/* The first line that is later than t, or else the end of the lines. */
const ScriptLine *script_after(const Script *script, Nanos t);

/* The last line at that time which has the same job as `kind`, or NULL. All captions have one. */
const ScriptLine *script_line_at(const Script *script, Nanos t, CommandKind kind);

/* Whether a clicker stops there. */
static inline bool script_line_is_cue(const ScriptLine *line)
{
    return line->kind != COMMAND_NOTE && line->text[0];
}

/* --- As text --- */

void script_print(const Script *script, FILE *stream);

/* Reads a changed copy of what script_print gave for `original`. On failure there is nothing to
 * free. */
bool script_read(Script *script, const char *path, const Script *original, Problem *problem);
