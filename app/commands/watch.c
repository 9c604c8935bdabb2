/* gmpscope watch */
#include <unistd.h>

#include "app/dashboard.h"
#include "app/cli/interrupt.h"
#include "app/output/sink.h"
#include "app/commands/subcommand.h"
#include "app/cli/record_option.h"
#include "app/watch/watch.h"

/* JSON has no place for the program's output, so that goes to stderr. */
static bool pour(Source *source, Sink *sink, bool echo)
{
    while (sink_error(sink) == 0) {
        if (interrupt_came())
            watch_interrupt(source);
        const Event *event = source->calls->peek(source, NEVER);
        if (!event && watch_is_over(source))
            break;
        if (!event) {
            sink_flush(sink);
            source->calls->idle(source);
            continue;
        }
        if (!sink_event(sink, event)) {
            (void)fprintf(stderr, "gmpscope: bug: the model refused %s\n",
                          sink_model(sink)->violation);
            return false;
        }
        if (echo && event->kind == EV_OUTPUT)
            (void)fprintf(stderr, "%s\n", event->text);
        source->calls->pop(source);
    }
    return true;
}

static Status watch_headless(Source *source, const Options *options)
{
    Recorder *recorder = NULL;
    Problem problem;
    if (!record_option_open(options, &recorder, &problem)) {
        source->calls->free(source);
        return subcommand_refuse(&problem);
    }
    interrupt_catch();
    Sink *sink = sink_open(stdout, options->format, options->ascii);
    sink_record(sink, recorder);
    const bool sound =
        pour(source, sink, options->format == FORMAT_JSON && options->after_dashes > 0);
    const int error = sink_close(sink);
    interrupt_tell_write_error(error);
    source->calls->free(source);
    const Status status = record_option_close(recorder, sound && error == 0 ? STATUS_FINE : STATUS_FAILED);
    interrupt_release();
    return status;
}

static bool check_operands(const Options *options, Problem *problem)
{
    const size_t files = options->operands.count - options->after_dashes;
    if (files > 1 || (files == 1 && options->after_dashes > 0))
        return problem_set(problem, "watch takes one file, or a program; write: gmpscope watch "
                                    "FILE, or gmpscope watch -- PROGRAM [ARGS]");
    if (options->every > 0 && (files > 0 || options->every < MILLISECOND))
        return problem_set(problem,
                           "--every takes 1ms or more, and only for a program that watch starts");
    return true;
}

Status watch_main(const Options *options)
{
    Options settled = *options;
    settled.headless = options->headless || !isatty(STDOUT_FILENO);

    Problem problem;
    WatchOutcome outcome;
    Source *source =
        check_operands(options, &problem) ? watch_open(&settled, &outcome, &problem) : NULL;
    if (!source)
        return subcommand_refuse(&problem);
    const Status shown =
        settled.headless ? watch_headless(source, &settled) : dashboard_show(source, &settled);
    if (shown == STATUS_USAGE)
        return shown;
    if (outcome.warning.message[0] != '\0')
        problem_print(&outcome.warning, stderr);
    if (outcome.problem.message[0] != '\0')
        problem_print(&outcome.problem, stderr);
    return outcome.status != STATUS_FINE ? (Status)outcome.status : shown;
}
