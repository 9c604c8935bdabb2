/* gmpscope compare */
#include <unistd.h>

#include "app/compare/match.h"
#include "app/compare/report.h"
#include "app/commands/subcommand.h"

Status compare_main(const Options *options)
{
    Contest contest;
    Problem problem;
    if (!contest_load(&contest, options, &problem))
        return subcommand_refuse(&problem);

    if (options->headless || !isatty(STDOUT_FILENO)) {
        contest_bound(&contest, 10 * SECOND);
        const Status status = report_run(&contest, options);
        contest_free(&contest);
        return status;
    }
    MatchOptions wanted = {.paused = options->paused,
                           .own_speed = playlist_speed_is_given(options)};
    if (!spectacle_theme(&wanted.theme, options, &problem)) {
        contest_free(&contest);
        return subcommand_refuse(&problem);
    }
    return spectacle_show(match_spectacle(match_new(&contest, &wanted, nanos_wall())), options);
}
