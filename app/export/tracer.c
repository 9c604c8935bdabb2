#include "app/export/tracer.h"

#include <strings.h>

#include "app/cli/interrupt.h"
#include "app/export/export.h"
#include "app/export/trace.h"
#include "app/picture/atomic_file.h"
#include "app/source/endless.h"
#include "app/source/loop.h"

/* Of a run with no end in sight. Such a trace is about as much as a browser opens with ease. */
enum { MOST_TRACED = 500000, EVENTS_BETWEEN_LOOKS = 4096 };

typedef struct {
    Sink sink;
    Job *job;
    Progress *progress;
    AtomicFile file;
    Trace *trace;
    Nanos now;
    uint64_t traced; /* events since the job's first moment */
    uint64_t total;  /* about how many there are to read, or 0 */
    char marks[MAX_TEXT / 2];
    Text marks_seen;
} Tracer;

static void find_mark(Tracer *tracer, Nanos t, const char *name)
{
    Job *job = tracer->job;
    text_addf(&tracer->marks_seen, "%s'%s'", tracer->marks[0] ? ", " : "", name);
    if (job->from.t == NEVER && strcasecmp(name, job->from.mark) == 0) {
        job->from.t = t;
        trace_begin_at(tracer->trace, t);
    }
    if (job->to.t == NEVER && strcasecmp(name, job->to.mark) == 0)
        job->to.t = t;
}

/* False if that is past the job's last moment. */
static bool reach(Tracer *tracer, Nanos t)
{
    tracer->sink.done |= t > tracer->job->to.t;
    tracer->now = nanos_min(t, tracer->job->to.t);
    return !tracer->sink.done;
}

static void before(Sink *sink, const Source *source, const Event *event)
{
    Tracer *tracer = (Tracer *)sink;
    (void)source;
    if (reach(tracer, event->t))
        trace_before(tracer->trace, event);
}

static void after(Sink *sink, const Source *source, const Event *event)
{
    Tracer *tracer = (Tracer *)sink;
    const Job *job = tracer->job;
    if (!source->model->violation[0])
        trace_after(tracer->trace, event);
    tracer->traced += event->t >= job->from.t;
    if (source->model->events % EVENTS_BETWEEN_LOOKS == 0) {
        progress_show(tracer->progress, source->model->events, tracer->total, "events");
        sink->done |= ferror(tracer->file.stream);
    }
    /* While a mark is sought, nothing else is sure to end the search. */
    sink->most_events =
        job->from.t == NEVER || (job->to.t == NEVER && job->to.mark[0]) ? ENDLESS_EVENTS : 0;
    if (job->to.t != NEVER || tracer->traced < MOST_TRACED || !endless_is_possible(source))
        return;
    sink->done = true;
    if (!job->to.mark[0])
        export_warn(tracer->progress,
                    "the run has no end in sight, so the trace stops after %s events; choose with "
                    "--to or --for",
                    count_label(MOST_TRACED).text);
}

static void cue(Sink *sink, const Command *command, Nanos t)
{
    Tracer *tracer = (Tracer *)sink;
    if (!reach(tracer, t))
        return;
    if (command->kind == COMMAND_MARK)
        find_mark(tracer, t, command->text);
    if (command->kind == COMMAND_MARK || command_is_caption(command->kind))
        trace_remark(tracer->trace, t, command->kind == COMMAND_MARK ? "mark" : "caption",
                     command->text);
}

static void run_over(Sink *sink, const Source *source, LoopEnd end)
{
    Tracer *tracer = (Tracer *)sink;
    sink->done |= end == LOOP_STUCK;
    if (end == LOOP_STUCK)
        export_warn_of_wait(tracer->progress, source->model, tracer->now);
}

/* A recording's marks are all known from the start. */
static bool take_marks(Tracer *tracer, const Tape *tape, Problem *problem)
{
    Job *job = tracer->job;
    const Mark *mark = NULL;
    tracer->total = tape_tip(tape, NO_POSITION).position;
    for (size_t i = 0; (mark = tape_mark_at(tape, i)); i++) {
        if (tape_holds(tape, tracer->total, mark->at.position))
            find_mark(tracer, mark->at.t, mark->name);
        else if (strcasecmp(mark->name, job->from.mark) == 0)
            return bound_is_dropped(&job->from, problem);
        else if (strcasecmp(mark->name, job->to.mark) == 0)
            return bound_is_dropped(&job->to, problem);
    }
    for (size_t i = 0; (mark = tape_mark_at(tape, i)); i++)
        if (tape_holds(tape, tracer->total, mark->at.position) && mark->at.t <= job->to.t)
            trace_remark(tracer->trace, mark->at.t, "mark", mark->name);
    return true;
}

static bool check(const Tracer *tracer, const Model *model, Problem *problem)
{
    const Job *job = tracer->job;
    if (model->violation[0])
        return problem_set(problem, "the scheduler broke an invariant at %s", model->violation);
    if (job->from.t == NEVER)
        return bound_is_unknown(&job->from, tracer->marks, problem);
    if (job->to.t == NEVER && job->to.mark[0])
        return bound_is_unknown(&job->to, tracer->marks, problem);
    return job_check_order(job, problem) &&
           (job->from.t <= tracer->now || bound_is_too_late(&job->from, tracer->now, problem));
}

static Status write_trace(Tracer *tracer, Source *source, Problem *problem)
{
    tracer->trace = trace_open(tracer->file.stream, source->model, tracer->job->from.t);
    bool fine = !source_is_history(source) || take_marks(tracer, source->tape, problem);
    if (fine)
        loop_run(source, &tracer->sink);
    fine = fine && (ferror(tracer->file.stream) || check(tracer, source->model, problem));
    if (!watched_knows(&source->model->watched, KNOWS_TIME))
        export_warn(tracer->progress, "what was watched has no times, so all of it is at 0");
    trace_close(tracer->trace, tracer->now);
    if (!fine || interrupt_came()) {
        atomic_file_drop(&tracer->file);
        return STATUS_USAGE;
    }
    if (!atomic_file_keep(&tracer->file, problem))
        return STATUS_FAILED;
    char buffer[2 * MAX_NAME];
    Text about = TEXT_IN(buffer);
    text_addf(&about, "%s events in %s", count_label(tracer->traced).text,
              nanos_label(tracer->now - tracer->job->from.t).text);
    export_announce(tracer->progress, tracer->job->path, buffer);
    return STATUS_FINE;
}

Status tracer_run(Job *job, Source *source, Progress *progress, Problem *problem)
{
    Tracer tracer = {
        {before, after, cue, .run_over = run_over, .wants_all = true}, job, progress, .now = 0};
    tracer.marks_seen = TEXT_IN(tracer.marks);
    const Status status = atomic_file_open(&tracer.file, job->path, job->force, problem)
                              ? write_trace(&tracer, source, problem)
                              : STATUS_FAILED;
    source_free(source);
    return status;
}
