/* gmpscope sweep */
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "app/cli/interrupt.h"
#include "app/cli/progress.h"
#include "app/commands/subcommand.h"
#include "app/source/endless.h"
#include "app/sweep/chart.h"
#include "app/sweep/report.h"

static bool go_on(void *progress, uint64_t done, uint64_t total)
{
    progress_show(progress, done, total, "runs");
    return !interrupt_came();
}

static Status run(Sweep *sweep, const Options *options)
{
    const int64_t jobs = options->jobs > 0 ? options->jobs : sysconf(_SC_NPROCESSORS_ONLN);
    Progress progress = progress_start(stderr, options->ascii);
    const SweepRules rules = {.jobs = jobs > 0 ? (size_t)jobs : 1,
                              .most_events = ENDLESS_EVENTS,
                              .go_on = go_on,
                              .context = &progress};
    Problem problem;
    const Status status = sweep_run(sweep, &rules, &problem);
    progress_end(&progress);
    if (status != STATUS_FINE)
        problem_print(&problem, stderr);
    return status;
}

/* Says how to see the first run that failed. Returns whether there was one. */
static bool tell_of_failures(const Sweep *sweep)
{
    const Variant *first = NULL;
    uint64_t failed = 0;
    for (const Variant *at = sweep->variants; at < sweep->variants + sweep->variant_count; at++) {
        failed += sweep->runs - at->measured;
        first = !first && failed > 0 ? at : first;
    }
    if (!first)
        return false;
    char buffer[MAX_TEXT];
    Text choice = TEXT_IN(buffer);
    for (size_t i = 0; i < sweep->axis_count; i++) {
        if (sweep->over_parts && i + 1 == sweep->axis_count)
            text_addf(&choice, " --part %s", first->values[i]);
        else
            text_addf(&choice, " --set %s=%s", sweep->axes[i].key, first->values[i]);
    }
    Problem problem;
    problem_set(&problem,
                "%s of %s runs failed, and are not in the figures; to see one, run it with "
                "--lockstep%s --seed %" PRId64,
                count_label(failed).text, count_label(sweep->runs * sweep->variant_count).text,
                buffer, first->failed_seed);
    problem_at(&problem, first->scenario->file, 0);
    problem_print(&problem, stderr);
    return true;
}

static bool write_chart(const Sweep *sweep, const Options *options, const Theme *theme)
{
    char buffer[MAX_TEXT];
    Text warning = TEXT_IN(buffer);
    Problem problem;
    const bool written =
        chart_write(sweep, options->export.output, options->force, theme, &warning, &problem);
    if (written)
        problem_set(&problem, "warning: %s", buffer);
    if (!written || warning.length > 0)
        problem_print(&problem, stderr);
    return written;
}

static Status report(const Sweep *sweep, const Options *options, const Page *page,
                     const Theme *theme)
{
    if (sweep->runs == 0) {
        fputs("gmpscope: interrupted before every row had a run\n", stderr);
        return STATUS_FAILED;
    }
    if (options->format == FORMAT_CSV)
        sweep_write_csv(sweep, stdout);
    else if (options->format == FORMAT_JSON)
        sweep_write_json(sweep, stdout);
    else
        sweep_write_text(sweep, page);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        interrupt_tell_write_error(errno);
        return STATUS_FAILED;
    }
    if (sweep->interrupted)
        fprintf(stderr, "gmpscope: interrupted; these are the first %s runs of each row\n",
                count_label(sweep->runs).text);
    const bool charted = !options->export.output || write_chart(sweep, options, theme);
    return tell_of_failures(sweep) || sweep->interrupted || !charted ? STATUS_FAILED : STATUS_FINE;
}

Status sweep_main(const Options *options)
{
    Problem problem;
    Theme theme;
    Page page = page_on(stdout, options->ascii);
    if (!theme_load(&theme, options->theme ? options->theme : theme_names()[0], &problem))
        return status_refuse(&problem);
    page.theme = options->theme ? &theme : NULL;

    Sweep sweep;
    const char *chart = options->export.output;
    const bool planned = sweep_plan(&sweep, options, &problem) &&
                         (!chart || chart_check(&sweep, chart, options->force, &problem));
    Status status = planned ? STATUS_FINE : status_refuse(&problem);
    interrupt_catch();
    status = status == STATUS_FINE ? run(&sweep, options) : status;
    status = status == STATUS_FINE ? report(&sweep, options, &page, &theme) : status;
    interrupt_release();
    sweep_free(&sweep);
    return status;
}
