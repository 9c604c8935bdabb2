/* gmpscope replay */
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
    history_warn(source);
    return options_want_headless(options) ? headless_run(source, options)
                                          : dashboard_play(source, options);
}
