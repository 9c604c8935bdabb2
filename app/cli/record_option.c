#include "app/cli/record_option.h"

#include <sys/stat.h>

#include "engine/base/input.h"

bool record_option_open(const Options *options, Recorder **recorder, Problem *problem)
{
    struct stat old;
    *recorder = NULL;
    if (!options->record)
        return true;
    if (!input_check_output(options->record, problem))
        return false;
    if (!options->force && stat(options->record, &old) == 0 && S_ISREG(old.st_mode)) {
        problem_set(problem, "this file exists already; choose another name, or add --force");
        return problem_at(problem, options->record, 0);
    }
    const RecorderOptions wanted = {.replace = options->force,
                                    .patient = options->headless || options->plain};
    *recorder = recorder_open(options->record, wanted, problem);
    return *recorder != NULL;
}

Status record_option_close(Recorder *recorder, Status status)
{
    Problem problem;
    if (recorder && status == STATUS_USAGE) {
        recorder_abandon(recorder);
    } else if (recorder && !recorder_close(recorder, &problem)) {
        problem_print(&problem, stderr);
        return STATUS_FAILED;
    }
    return status;
}
