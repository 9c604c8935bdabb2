/* The subcommands. Each is a row of the table in subcommand.c, and a file with its function. */
#pragma once

#include "app/cli/options.h"
#include "app/watch/watch.h"

typedef struct {
    const char *name;
    const char *operands; /* "LESSON|FILE..." */
    const char *help;     /* one line, at most 48 columns */
    const char *example;  /* what might follow the name, or NULL */
    size_t fewest, most;  /* operands */
    Syntax syntax;
    bool repeatable; /* it runs in lockstep, from seed 1 unless one is set */
    bool later;      /* than gmpscope 0.1.0, so its name may be that of a user's scenario */
    Status (*run)(const Options *options); /* prints its own errors */
} Subcommand;

/* All of them, in the order of the help; NULL past the last. The first is the default. */
const Subcommand *subcommand_at(size_t index);

/* Does all that a command line asks. The arguments are those after the program's name. */
Status subcommand_dispatch(const char *const *arguments, size_t count);

Status run_main(const Options *options);
Status go_main(const Options *options);
Status compare_main(const Options *options);
Status sweep_main(const Options *options);
Status watch_main(const Options *options); /* may return the watched program's own status */
Status replay_main(const Options *options);
Status lessons_main(const Options *options);
Status show_main(const Options *options);
Status edit_main(const Options *options);
Status check_main(const Options *options);
Status quiz_main(const Options *options);
Status export_main(const Options *options);

/* Builds and starts a program as `go` does, or prints why not. The arguments outlive the source. */
Source *go_open(const Options *options, WatchOutcome *outcome);
