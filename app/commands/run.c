/* gmpscope run */
#include <unistd.h>

#include "app/dashboard.h"
#include "app/headless.h"
#include "app/commands/subcommand.h"

Status run_main(const Options *options)
{
    Options settled = *options;
    settled.headless = options->headless || !isatty(STDOUT_FILENO);

    Playlist playlist;
    Problem problem;
    if (!playlist_load(&playlist, options->operands.items, options->operands.count, &settled,
                       &problem))
        return subcommand_refuse(&problem);
    return settled.headless ? headless_run(&playlist, &settled)
                            : dashboard_run(&playlist, &settled);
}
