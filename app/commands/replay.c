/* gmpscope replay */
#include <unistd.h>

#include "app/commands/subcommand.h"
#include "app/output/headless.h"
#include "app/player/dashboard.h"
#include "app/source/history.h"

Status replay_main(const Options *options)
{
    Problem problem;
    Source *source = history_open(options->operands.items[0], &problem);
    if (!source)
        return status_refuse(&problem);
    const Problem *warning = tape_warning(source->tape);
    if (warning) {
        problem_set(&problem, "warning: %s", warning->message);
        problem_at(&problem, warning->file, 0);
        problem_print(&problem, stderr);
    }
    return options->headless || !isatty(STDOUT_FILENO) ? headless_run(source, options)
                                                       : dashboard_play(source, options);
}
