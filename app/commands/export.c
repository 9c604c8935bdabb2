/* gmpscope export */
#include <string.h>
#include <strings.h>

#include "app/compare/match.h"
#include "app/export/atomic_file.h"
#include "app/export/export.h"
#include "app/export/tracer.h"
#include "app/cli/interrupt.h"
#include "app/player/recording.h"
#include "app/source/engine_source.h"
#include "app/commands/subcommand.h"
#include "engine/base/fatal.h"
#include "engine/record/chunk.h"

typedef struct {
    Playlist playlist;
    Nanos duration;
} Lessons;

static Source *stage_lessons(const Lessons *lessons)
{
    Playlist copy = lessons->playlist;
    copy.borrowed = true;
    return stage_new(copy, lessons->duration, 0);
}

static Subject *play_lessons(void *context, const Theme *theme)
{
    return subject_of_source(stage_lessons(context), theme, false);
}

/* An export plays its run more than once, and would write such a file each time. */
static bool check_cues(const Playlist *playlist, Problem *problem)
{
    for (size_t act = 0; act < playlist->count; act++) {
        for (size_t i = 0; i < playlist->acts[act]->cue_count; i++) {
            const CommandInfo *info = command_info(playlist->acts[act]->cues[i].command_kind);
            if (info->typed_only) {
                problem_set(problem, "`%s` is for the dashboard; an export has --at and --cues",
                            info->name);
                return problem_at(problem, "--do", 0);
            }
        }
    }
    return true;
}

static Status export_lessons(Job *job, const Options *options, Progress *progress, Problem *problem)
{
    Lessons lessons = {.duration = options->duration};
    if (!playlist_load(&lessons.playlist, options->operands.items, 1, options, problem))
        return STATUS_USAGE;
    const Material material = {play_lessons, &lessons, .finite = options->duration > 0};
    Status status = check_cues(&lessons.playlist, problem) ? STATUS_FINE : STATUS_USAGE;
    if (status == STATUS_FINE && job_is_trace(job)) {
        Source *source = stage_lessons(&lessons);
        status = tracer_run_source(job, source, material.finite, progress, problem);
        source->calls->free(source);
    } else if (status == STATUS_FINE) {
        status = studio_make(job, &material, progress, problem);
    }
    playlist_free(&lessons.playlist);
    return status;
}

typedef struct {
    Contest contest;
    bool own_speed;
} Rivals;

static Subject *play_rivals(void *context, const Theme *theme)
{
    const Rivals *rivals = context;
    Contest copy = rivals->contest;
    for (int32_t side = 0; side < SIDES; side++)
        copy.playlists[side].borrowed = true;
    const MatchOptions options = {.theme = *theme, .own_speed = rivals->own_speed};
    return subject_of_match(match_new(&copy, &options, 0));
}

static Status export_rivals(Job *job, const Options *options, Progress *progress, Problem *problem)
{
    Rivals rivals = {.own_speed = playlist_speed_is_given(options)};
    if (job_is_trace(job))
        problem_set(problem, "a trace is of one run; export each side by itself, with --set");
    else if (job->view != VIEW_COUNT)
        problem_set(problem, "a comparison has one screen; leave out --view and --pane");
    else if (job->from.mark[0] || job->to.mark[0])
        problem_set(problem, "a comparison has no marks; give a time such as 20ms");
    else if (contest_load(&rivals.contest, options, problem)) {
        const Material material = {play_rivals, &rivals, .finite = options->duration > 0};
        const Status status = studio_make(job, &material, progress, problem);
        contest_free(&rivals.contest);
        return status;
    }
    return STATUS_USAGE;
}

typedef struct {
    const Options *options;
    Source *unplayed; /* as it was opened to be checked, until a rehearsal takes it */
} Recording;

static Subject *play_recording(void *context, const Theme *theme)
{
    Recording *recording = context;
    const char *path = recording->options->operands.items[0];
    Problem problem;
    Source *source = recording->unplayed ? recording->unplayed : recording_open(path, &problem);
    if (!source)
        fatal("the recording changed during the export: %s", problem.message);
    recording->unplayed = NULL;
    return subject_of_source(source, theme, recording->options->explore);
}

static Status export_recording(Job *job, const Options *options, Progress *progress,
                               Problem *problem)
{
    /* The one setting is the clock, which the subcommand adds. */
    if (options->sets.count > 1 || options->lines.count > 0 || options->part || options->duration) {
        problem_set(problem, "a recording has already run, so it takes no settings, --do, --part "
                             "or --for; choose from it with --from and --to");
        return STATUS_USAGE;
    }
    Source *source = recording_open(options->operands.items[0], problem);
    if (!source)
        return STATUS_USAGE;
    const Problem *fault = tape_warning(source->tape);
    if (fault)
        studio_warn(progress, "%s: %s", fault->file, fault->message);
    if (job_is_trace(job)) {
        const Status status = tracer_run_tape(job, source->tape, progress, problem);
        source->calls->free(source);
        return status;
    }
    Recording recording = {options, source};
    const Material material = {play_recording, &recording, .finite = true, .recorded = true};
    return studio_make(job, &material, progress, problem);
}

static bool is_recording(const char *operand)
{
    const char *ending = strrchr(operand, '.');
    return (ending && strcasecmp(ending, RECORDING_ENDING) == 0) ||
           chunk_file_is_recording(operand);
}

static Status export_any(Job *job, const Options *options, Progress *progress, Problem *problem)
{
    const bool rivals = options->operands.count > 1 || options->varies.count > 0;
    if (!rivals && is_recording(options->operands.items[0]))
        return export_recording(job, options, progress, problem);
    if (options->explore) {
        problem_set(problem, "--explore is for a recording");
        return STATUS_USAGE;
    }
    for (size_t i = 0; i < options->sets.count; i++)
        if (strcasecmp(options->sets.items[i], "clock=live") == 0)
            studio_warn(progress, "an export runs in lockstep; for a live run, make a recording "
                                  "with --record, and export that");
    return (rivals ? export_rivals : export_lessons)(job, options, progress, problem);
}

Status export_main(const Options *options)
{
    Job job;
    Problem problem;
    if (!job_read(&job, options, &problem) ||
        (!job.cues && !atomic_file_check(job.path, job.force, &problem)))
        return subcommand_refuse(&problem);
    Progress progress = progress_start(stderr, options->ascii);
    interrupt_catch();
    Status status = export_any(&job, options, &progress, &problem);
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
