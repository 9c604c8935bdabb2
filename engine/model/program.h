/* What the model keeps of a Go program that runs with the probe inside it. Such a program gives the
 * engine's own events, so all else about it is where the engine's would be. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "engine/base/text.h"

enum { MAX_PROGRAM_FILES = 4096 };

/* An event's `line` counts through all of the user's files, one after the other. */
typedef struct {
    char name[MAX_NAME];
    uint32_t before; /* how many lines come before its first */
} ProgramFile;

typedef struct {
    char go[MAX_NAME]; /* "Go 1.26.1"; empty if the run is no such program */
    ProgramFile *files;
    size_t file_count, file_capacity;
} Program;

/* Whether the run's lines are those of Go files. A trace has files too, where they exist. */
static inline bool program_is_go(const Program *program)
{
    return program->go[0] != '\0' || program->file_count > 0;
}

typedef struct {
    const char *file; /* NULL in a scenario, and for line 0 */
    uint32_t line;
} Place;

static inline Place program_place(const Program *program, uint32_t line)
{
    for (size_t i = program->file_count; i-- > 0;)
        if (program->files[i].before < line)
            return (Place){program->files[i].name, line - program->files[i].before};
    return (Place){NULL, line};
}

/* Adds "line 12", or beyond the first file "queue.go:12". */
static inline void program_add_line(Text *out, const Program *program, uint32_t line)
{
    const Place place = program_place(program, line);
    if (place.line == line)
        text_addf(out, "line %u", line);
    else
        text_addf(out, "%s:%u", place.file, place.line);
}
