/* gmpscope run */
#include "app/commands/subcommand.h"
#include "app/lessons/library.h"
#include "app/output/headless.h"
#include "app/player/dashboard.h"
#include "app/source/engine_source.h"

Status run_main(const Options *options)
{
    if (options->operands.count > 0 && library_is_go(options->operands.items[0]))
        return go_main(options);
    Options settled = *options;
    settled.headless = options_want_headless(options);

    Playlist playlist;
    Problem problem;
    if (!playlist_load(&playlist, options->operands.items, options->operands.count, &settled,
                       &problem))
        return status_refuse(&problem);
    Source *source = engine_source_start(playlist, options->duration, settled.headless);
    return settled.headless ? headless_run(source, &settled) : dashboard_play(source, &settled);
}
