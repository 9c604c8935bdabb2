/* Where scenarios come from: the lessons in the binary, the user's own, and files. The user's are
 * the .gmp files in gmpscope/lessons under $XDG_DATA_HOME and $XDG_CONFIG_HOME.
 *
 * A lesson of gmpscope 0.1.0 always has its name. One that was added later leaves its name to a
 * lesson of the user's, or to a file in the current directory, and is then "built-in:NAME". */
#pragma once

#include "engine/base/embedded.h"
#include "engine/scenario/scenario.h"

#define DEFAULT_LESSON "demo"

typedef struct {
    char *name;  /* library_open takes it; it is the path where an earlier lesson has the name */
    char *title; /* or what is wrong with it */
    char *path;  /* NULL for one that is built in */
    bool broken;
    bool is_go; /* an example in Go */
} Lesson;

typedef struct {
    Lesson *lessons; /* the built-in ones in teaching order, then the user's by name */
    size_t count;
} Library;

/* Lists every lesson, loading each for its title. */
Library library_list(void);
/* The same, and then the .gmp files of the current directory. */
Library library_list_with_nearby(void);
void library_free(Library *library);

/* Adds the heading that order.txt has above this built-in lesson. */
void library_add_chapter(Text *out, const Lesson *lesson);

/* Whether library_open would find something by this name. */
bool library_has(const char *name);

/* Whether the name ends as a Go file's does; the built-in example in Go that it opens, or NULL; and
 * whether it is either. */
bool library_is_go_file(const char *name);
const EmbeddedFile *library_go_example(const char *name);
bool library_is_go(const char *name);

/* Reads a lesson, or else a file; "-" is the standard input. The caller closes the source, which
 * is empty if this fails. */
bool library_open(const char *name, ScenarioSource *source, Problem *problem);
void library_close(ScenarioSource *source);
