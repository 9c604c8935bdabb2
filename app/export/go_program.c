#include "app/export/go_program.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/export/export.h"
#include "app/lessons/library.h"
#include "app/source/loop.h"

/* A scenario never starts as a trace does, and has no line that starts as a sample does. */
static bool is_go_output(const char *path)
{
    char start[1 << 16] = "\n";
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const size_t size = fread(start + 1, 1, sizeof start - 2, file);
    (void)fclose(file);
    return size > 0 &&
           ((strncmp(start, "\ngo 1.", strlen("\ngo 1.")) == 0) || strstr(start, "\nSCHED "));
}

bool go_program_is_named(const Options *options)
{
    const char *first = options->operands.items[0];
    struct stat file;
    const bool exists = stat(first, &file) == 0;
    if (exists && S_ISREG(file.st_mode) && options->operands.count == 1 &&
        options->after_dashes == 0)
        return is_go_output(first);
    const char *ending = strrchr(first, '.');
    const bool runs =
        strchr(first, '/') ? !exists || access(first, X_OK) == 0 : !library_has(first);
    return options->after_dashes == options->operands.count && runs && strcmp(first, "-") != 0 &&
           !(ending && strncmp(ending, ".gmp", strlen(".gmp")) == 0);
}

Tape *go_program_record(Source *source, const WatchOutcome *outcome, Progress *progress,
                        Problem *problem)
{
    Tape *tape = source->tape = tape_new(HISTORY_BYTES, NULL);
    loop_run(source, &(Sink){.wants_all = true});
    source_free(source);
    if (outcome->warning.message[0])
        problem_print(&outcome->warning, stderr);
    if (outcome->problem.message[0])
        export_warn(progress, "%s", outcome->problem.message);
    const Spot tip = tape_tip(tape, NO_POSITION);
    const uint64_t oldest = tape_oldest(tape, tip.position).position;
    if (oldest == 0 && tape_holds(tape, tip.position, 0))
        return tape;
    tape_free(tape);
    problem_set(problem,
                "this run is too long to hold in memory; shorten it with --for, or keep it "
                "with --record, and export that");
    return NULL;
}
