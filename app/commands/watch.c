/* gmpscope watch */
#include "app/watch/watch.h"
#include "app/commands/subcommand.h"
#include "app/output/headless.h"
#include "app/player/dashboard.h"

static const Nanos SYSMONS_LONGEST_SLEEP = 10 * MILLISECOND;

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
    settled.headless = options_want_headless(options);

    Problem problem;
    WatchOutcome outcome;
    Source *source =
        check_operands(options, &problem) ? watch_open(&settled, &outcome, &problem) : NULL;
    if (!source)
        return status_refuse(&problem);
    const Status shown =
        settled.headless ? headless_run(source, &settled) : dashboard_play(source, &settled);
    if (shown == STATUS_USAGE)
        return shown;
    if (options->every > 0 && options->every < SYSMONS_LONGEST_SLEEP)
        fprintf(stderr,
                "gmpscope: warning: --every asks for more than Go gives: sysmon takes the samples, "
                "and sleeps for up to %s at a time\n",
                nanos_label(SYSMONS_LONGEST_SLEEP).text);
    if (outcome.warning.message[0] != '\0')
        problem_print(&outcome.warning, stderr);
    if (outcome.problem.message[0] != '\0')
        problem_print(&outcome.problem, stderr);
    return outcome.status != STATUS_FINE ? (Status)outcome.status : shown;
}
