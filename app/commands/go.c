/* gmpscope go */
#include <string.h>

#include "app/cli/progress.h"
#include "app/commands/subcommand.h"
#include "app/lessons/library.h"
#include "app/output/headless.h"
#include "app/player/dashboard.h"
#include "app/probe/go_source.h"
#include "app/probe/toolchain.h"

static const Nanos QUICK_BUILD = SECOND;

static bool read_target(const Options *options, GoTarget *target, Problem *problem)
{
    static const char *here[] = {"."};
    const Words *all = &options->operands;
    const size_t own = all->count - options->after_dashes;
    const bool tests = own > 0 && strcmp(all->items[0], "test") == 0;
    const size_t verb = tests || (own > 1 && strcmp(all->items[0], "run") == 0);
    *target = (GoTarget){
        {all->items + verb, own - verb}, {all->items + own, options->after_dashes}, tests};
    if (tests && own == 1)
        target->operands = (Words){here, 1};
    if (target->operands.count == 0)
        return problem_set(problem, "go needs more; write: gmpscope go FILE.go -- ARGS");
    for (size_t i = 1; i < target->operands.count; i++)
        if (!library_is_go_file(target->operands.items[0]) ||
            !library_is_go_file(target->operands.items[i]))
            return problem_set(problem,
                               "unexpected '%s'; give .go files or one package, and the program's "
                               "own arguments after --",
                               target->operands.items[i]);
    return true;
}

static Status build(const GoTarget *target, const Options *options, Executable *executable)
{
    Problem problem;
    Progress progress = progress_start(stderr, options->ascii);
    Build *under_way = build_start(target);
    BuildState state = BUILD_UNDER_WAY;
    while ((state = build_poll(under_way, 100 * MILLISECOND, executable, &problem)) ==
           BUILD_UNDER_WAY)
        if (build_is_first(under_way) || nanos_wall() - progress.started > QUICK_BUILD)
            progress_show(&progress, build_progress(under_way), 0,
                          build_is_first(under_way) ? "packages; only the first build is slow"
                                                    : "packages");
    progress_end(&progress);
    if (state == BUILD_FAILED)
        (void)fputs(build_complaints(under_way), stderr);
    build_free(under_way);
    return state == BUILD_DONE ? STATUS_FINE : status_refuse(&problem);
}

Source *go_open(const Options *options, WatchOutcome *outcome)
{
    Problem problem;
    GoTarget target;
    Executable executable;
    if (!read_target(options, &target, &problem)) {
        problem_print(&problem, stderr);
        return NULL;
    }
    if (build(&target, options, &executable) != STATUS_FINE)
        return NULL;
    if (executable.untried)
        (void)fprintf(stderr,
                      "gmpscope: warning: the probe is made for " TRIED_GOS
                      ", and is now tried on %s\n",
                      executable.go);
    Source *source = go_source_new(executable, options, outcome, &problem);
    if (source)
        source_start(source, 0);
    else
        problem_print(&problem, stderr);
    return source;
}

Status go_main(const Options *options)
{
    Options settled = *options;
    settled.headless = options_want_headless(options);
    WatchOutcome outcome;
    Source *source = go_open(&settled, &outcome);
    if (!source)
        return STATUS_USAGE;
    const Status shown =
        settled.headless ? headless_run(source, &settled) : dashboard_play(source, &settled);
    if (shown == STATUS_USAGE)
        return shown;
    if (outcome.problem.message[0] != '\0')
        problem_print(&outcome.problem, stderr);
    return outcome.status != STATUS_FINE ? (Status)outcome.status : shown;
}
