/* A built program with all that is known of it before it runs: its files, and the runs that their
 * `//gmp:` comments and the options describe. */
#pragma once

#include "app/lessons/playlist.h"
#include "app/probe/build.h"
#include "app/probe/link.h"
#include "engine/import/go_files.h"

typedef struct {
    Executable executable;
    GoFiles files;
    Playlist playlist;
    int32_t usual_procs; /* what Go chooses */
} GoProgram;

/* Takes the executable over, and starts it only as far as Go's first lines, to ask for its files.
 * Free the program whatever this returns. */
bool go_program_load(GoProgram *program, Executable executable, const Options *options,
                     Problem *problem);
void go_program_free(GoProgram *program);

/* Starts it. It halts just before the first of the user's code. */
bool go_program_launch(const GoProgram *program, const Settings *settings, bool shares_stdin,
                       Link *link, Problem *problem);
