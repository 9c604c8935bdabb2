/* The user's Go files as one text, whose lines are those that events name. A zeroed GoFiles has
 * none. */
#pragma once

#include "engine/base/problem.h"
#include "engine/base/text.h"

enum { WHERE_LINE_BITS = 20 }; /* a `where` is a file's index and a line of it; or 0 */

typedef struct {
    char *path;
    char name[MAX_NAME];    /* for people: "main.go", "queue/heap.go" */
    uint32_t before, lines; /* it has no lines if it cannot be read, or there is no room for it */
} GoFile;

typedef struct {
    GoFile *files; /* in the order of their indexes */
    size_t count;
    const GoFile **joined; /* those that have lines, in the order of the text */
    size_t joined_count;
    char *text;
    size_t size;
    uint32_t *starts; /* of each line in the text */
    size_t line_count, start_capacity;
    uint32_t main_line; /* of `func main`, or 0 */
} GoFiles;

/* Add each file that the probe or a trace names, then read them all: the one with main comes first.
 */
void go_files_add(GoFiles *files, const char *path, size_t length);
void go_files_read(GoFiles *files);
void go_files_free(GoFiles *files);

/* The line of the text that a `where` names, or 0. */
uint32_t go_files_line(const GoFiles *files, uint32_t where);

/* Adds "12" in the first file, and "queue.go:12" in another. */
void go_files_add_place(Text *out, const GoFiles *files, uint32_t where);

/* Add what the line calls the channel that it makes, or the mutex that it locks. */
void go_files_add_chan(Text *out, const GoFiles *files, uint32_t where);
void go_files_add_mutex(Text *out, const GoFiles *files, uint32_t where);

/* Turns a problem's line of the text into its file and its line there. */
void go_files_locate(const GoFiles *files, Problem *problem);
