/* gmpscope edit */

#include "app/commands/subcommand.h"
#include "app/picture/atomic_file.h"
#include "app/picture/format.h"
#include "app/player/talk.h"
#include "app/source/history.h"

static bool check_output(const Options *options, Problem *problem)
{
    const char *path = options->export.output;
    if (!path)
        return problem_set(problem, "edit needs a file to write; add -o fixed.gmprec");
    if (file_format_of(path, false, problem)) {
        problem_set(problem, "edit makes a recording, which `gmpscope export` can turn into this; "
                             "end the name in .gmprec");
        return problem_at(problem, path, 0);
    }
    return atomic_file_check(path, options->force, problem);
}

static Status write_edited(Talk *talk, const Options *options, Problem *problem)
{
    const char *path = options->export.output;
    Script wanted;
    if (!script_read(&wanted, options->operands.items[1], &talk->script, problem))
        return STATUS_USAGE;
    talk_edit(talk, &wanted);
    script_free(&wanted);
    if (!check_output(options, problem))
        return STATUS_USAGE;
    TapeEdit edit = talk_as_edit(talk);
    edit.replace = options->force;
    if (!tape_save(talk->recording, path, &edit, problem))
        return STATUS_FAILED;
    printf("%s: plays for %s\n", path, nanos_label(talk->script.length).text);
    return STATUS_FINE;
}

Status edit_main(const Options *options)
{
    Problem problem;
    Talk talk;
    Status status = STATUS_USAGE;
    Source *recording = history_open(options->operands.items[0], &problem);
    if (recording && talk_open(&talk, recording->tape, true, &problem)) {
        history_warn(recording);
        status = write_edited(&talk, options, &problem);
        talk_free(&talk);
    } else if (recording) {
        problem_at(&problem, options->operands.items[0], 0);
    }
    source_free(recording);
    if (status != STATUS_FINE)
        problem_print(&problem, stderr);
    return status;
}
