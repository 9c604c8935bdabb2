/* gmpscope replay */
#include <unistd.h>

#include "app/dashboard.h"
#include "app/cli/interrupt.h"
#include "app/output/sink.h"
#include "app/source/run_description.h"
#include "app/player/recording.h"
#include "app/commands/subcommand.h"
#include "engine/record/moment.h"

static void pass_aside(Sink *sink, const Event *aside)
{
    Command command;
    Problem problem;
    if (aside->kind == ENTRY_RUN) {
        const RecalledAct act = act_recall(aside->text);
        if (act.scenario && act.scenario->part == 0)
            sink_conclude(sink);
        scenario_free(act.scenario);
    } else if (entry_is_caption(aside) && command_parse(aside->text, NULL, &command, &problem)) {
        sink_caption(sink, aside->t, command.text, command.kind == COMMAND_ASK);
    }
}

/* Of a session that forked, this is the branch that it ended on. */
static bool pour(Tape *tape, Sink *sink, Problem *problem)
{
    Moment start = {0};
    bool sound = moment_seek(&start, tape, tape_tip(tape, NO_POSITION).position, (Spot){0, -1}) ||
                 problem_set(problem, "the recording has no start to replay from");
    if (sound && start.at.position > 0)
        sink_resume(sink, start.model);
    for (const Event *entry; sound && (entry = reader_peek(&start.reader)) && !interrupt_came() &&
                             sink_error(sink) == 0;
         reader_pop(&start.reader)) {
        if (!entry_is_event(entry))
            pass_aside(sink, entry);
        else if (!sink_event(sink, entry))
            sound = problem_set(problem, "no scheduler can have done what it holds: %s",
                                sink_model(sink)->violation);
    }
    moment_free(&start);
    return sound;
}

static Status replay_headless(Source *source, const Options *options)
{
    Problem problem;
    interrupt_catch();
    Sink *sink = sink_open(stdout, options->format, options->ascii);
    const bool sound = pour(source->tape, sink, &problem);
    const int error = sink_close(sink);
    interrupt_tell_write_error(error);
    interrupt_release();
    if (!sound) {
        problem_at(&problem, options->operands.items[0], 0);
        problem_print(&problem, stderr);
    }
    source->calls->free(source);
    return sound && error == 0 ? STATUS_FINE : STATUS_FAILED;
}

Status replay_main(const Options *options)
{
    Problem problem;
    Source *source = recording_open(options->operands.items[0], &problem);
    if (!source)
        return subcommand_refuse(&problem);
    const Problem *warning = tape_warning(source->tape);
    if (warning) {
        problem_set(&problem, "warning: %s", warning->message);
        problem_at(&problem, warning->file, 0);
        problem_print(&problem, stderr);
    }
    return options->headless || !isatty(STDOUT_FILENO) ? replay_headless(source, options)
                                                       : dashboard_show(source, options);
}
