/* gmpscope compare */
#include <unistd.h>

#include "app/commands/subcommand.h"
#include "app/compare/comparison_screen.h"
#include "app/compare/report.h"
#include "app/player/dashboard.h"

Status compare_main(const Options *options)
{
    ComparisonPlan plan;
    ScreenOptions wanted;
    Problem problem;
    if (!plan_load(&plan, options, &problem))
        return status_refuse(&problem);

    Status status = STATUS_FINE;
    if (options->headless || !isatty(STDOUT_FILENO)) {
        plan_bound(&plan, 10 * SECOND);
        status = report_run(&plan, options);
    } else if (dashboard_options(&wanted, options, &problem)) {
        status = dashboard_show(comparison_screen_new(&plan, &wanted, nanos_wall()), options);
    } else {
        status = status_refuse(&problem);
    }
    plan_free(&plan);
    return status;
}
