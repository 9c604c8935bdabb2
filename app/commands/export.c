/* gmpscope export */
#include <string.h>

#include "app/cli/interrupt.h"
#include "app/commands/subcommand.h"
#include "app/compare/comparison_screen.h"
#include "app/export/export.h"
#include "app/export/go_program.h"
#include "app/export/tracer.h"
#include "app/lessons/library.h"
#include "app/picture/atomic_file.h"
#include "app/player/presentation.h"
#include "app/source/engine_source.h"
#include "app/source/history.h"
#include "engine/base/fatal.h"

/* What is exported. It is played more than once, and its files are read only once. */
typedef struct {
    const Options *options;
    Playlist playlist;
    ComparisonPlan plan;
    Source *recording; /* as it was opened to be checked, until it is first played */
    Tape *program;     /* what a Go program did */
} Input;

static Source *open_source(Input *input)
{
    Problem problem;
    if (input->program)
        return history_borrow(input->program);
    if (input->playlist.count > 0)
        return engine_source_start(
            (Playlist){input->playlist.runs, input->playlist.count, .borrowed = true},
            input->options->duration, false);
    Source *source = input->recording ? input->recording
                                      : history_open(input->options->operands.items[0], &problem);
    if (!source)
        fatal("the recording changed during the export: %s", problem.message);
    input->recording = NULL;
    return source;
}

static Screen *make_screen(void *context, const ScreenOptions *usual)
{
    Input *input = context;
    ScreenOptions options = *usual;
    options.explore = input->options->explore;
    options.own_speed = playlist_is_given(input->options, SETTING_SPEED);
    return input->plan.playlists[0].count > 0
               ? comparison_screen_new(&input->plan, &options, 0)
               : presentation_or_player(open_source(input), &options, 0);
}

/* An export plays its run more than once, and would write such a file each time. */
static bool check_cues(const Playlist *playlist, Problem *problem)
{
    for (size_t run = 0; run < playlist->count; run++) {
        for (size_t i = 0; i < playlist->runs[run]->cue_count; i++) {
            const CommandInfo *info = command_info(playlist->runs[run]->cues[i].command_kind);
            if (info->typed_only) {
                problem_set(problem, "`%s` is for the dashboard; an export has --at and --cues",
                            info->name);
                return problem_at(problem, "--do", 0);
            }
        }
    }
    return true;
}

static bool load_comparison(Input *input, const Job *job, Problem *problem)
{
    if (job_is_trace(job))
        return problem_set(problem,
                           "a trace is of one run; export each side by itself, with --set");
    if (job->view != VIEW_COUNT || job_crops(job))
        return problem_set(problem, "a comparison has one screen; leave out --view and --pane");
    if (job->from.mark[0] || job->to.mark[0] || job->marks)
        return problem_set(problem, "a comparison has no marks; give a time such as 20ms");
    return plan_load(&input->plan, input->options, problem);
}

/* The one setting is the clock, which the subcommand adds. */
static bool changes_scenario(const Options *options)
{
    return options->sets.count > 1 || options->lines.count > 0 || options->part;
}

static bool load_recording(Input *input, Progress *progress, Problem *problem)
{
    const Options *options = input->options;
    if (changes_scenario(options) || options->duration)
        return problem_set(problem,
                           "a recording has already run, so it takes no settings, --do, --part "
                           "or --for; choose from it with --from and --to");
    input->recording = history_open(options->operands.items[0], problem);
    const Problem *fault = input->recording ? tape_warning(input->recording->tape) : NULL;
    if (fault)
        export_warn(progress, "%s: %s", fault->file, fault->message);
    return input->recording != NULL;
}

static bool load_program(Input *input, bool probed, Progress *progress, Problem *problem)
{
    Options options = *input->options;
    if (options.varies.count > 0 || (!probed && changes_scenario(&options)))
        return problem_set(problem,
                           probed ? "real Go never runs the same way twice, so it is not compared"
                                  : "a watched program takes no settings, --do, --part or --vary");
    options.headless = true;
    options.sets.count--; /* real Go has no lockstep */
    WatchOutcome outcome;
    problem_set(problem, "there is nothing to export");
    Source *source = probed ? go_open(&options, &outcome) : watch_open(&options, &outcome, problem);
    if (!source)
        return false;
    interrupt_catch();
    input->program = go_program_record(source, &outcome, progress, problem);
    const bool whole = input->program && !interrupt_came();
    interrupt_release();
    return whole ||
           (input->program && problem_set(problem, "interrupted; --for ends a run by itself"));
}

static bool load(Input *input, const Job *job, Progress *progress, Problem *problem)
{
    const Options *options = input->options;
    const bool probed = library_is_go(options->operands.items[0]);
    if (probed || go_program_is_named(options))
        return load_program(input, probed, progress, problem);
    if (options->operands.count > 2)
        return problem_set(problem, "unexpected '%s'; write: gmpscope export WHAT -o FILE",
                           options->operands.items[2]);
    const bool compares = options->operands.count > 1 || options->varies.count > 0;
    if (!compares && history_is_recording(options->operands.items[0]))
        return load_recording(input, progress, problem);
    if (options->explore)
        return problem_set(problem, "--explore is for a recording");
    if (compares)
        return load_comparison(input, job, problem);
    return playlist_load(&input->playlist, options->operands.items, 1, options, problem) &&
           check_cues(&input->playlist, problem);
}

Status export_main(const Options *options)
{
    Job job;
    Problem problem;
    if (!job_read(&job, options, &problem) ||
        (!job_is_series(&job) && !atomic_file_check(job.path, job.force, &problem)))
        return status_refuse(&problem);
    Progress progress = progress_start(stderr, options->ascii);
    Input input = {.options = options};
    Status status = STATUS_USAGE;
    const bool loaded =
        load(&input, &job, &progress, &problem); /* a signal ends a wait for a pipe */
    interrupt_catch();
    if (loaded)
        status = job_is_trace(&job) ? tracer_run(&job, open_source(&input), &progress, &problem)
                                    : export_frames(&job, make_screen, &input, &progress, &problem);
    playlist_free(&input.playlist);
    plan_free(&input.plan);
    tape_free(input.program);
    if (status != STATUS_FINE && interrupt_came()) {
        problem_set(&problem, "interrupted; no unfinished file is left");
        status = STATUS_FAILED;
    }
    interrupt_release();
    progress_end(&progress);
    if (status != STATUS_FINE)
        problem_print(&problem, stderr);
    return status;
}
