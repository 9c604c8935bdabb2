#include "app/export/tracer.h"

#include <strings.h>

#include "app/cli/interrupt.h"
#include "app/export/atomic_file.h"
#include "app/export/export.h"
#include "app/export/trace.h"
#include "app/player/script.h"
#include "engine/record/moment.h"

/* Of a run with no end in sight. Such a trace is about as much as a browser opens with ease. */
enum { ENDLESS_EVENTS = 500000 };
/* How far such a run is searched for a mark. */
enum { SEARCHED_EVENTS = 20000000 };
enum { EVENTS_BETWEEN_LOOKS = 4096 };

typedef struct {
    Job *job;
    Progress *progress;
    AtomicFile draft;
    Trace *trace;
    Nanos now;
    uint64_t traced; /* events since the job's first moment */
    uint64_t total;  /* about how many there are to read, or 0 */
    bool over;
    char marks[MAX_TEXT / 2];
    Text marks_seen;
} Tracer;

static bool start(Tracer *tracer, Job *job, Progress *progress, Problem *problem)
{
    *tracer = (Tracer){.job = job, .progress = progress};
    tracer->marks_seen = TEXT_IN(tracer->marks);
    if (!atomic_file_open(&tracer->draft, job->path, job->force, problem))
        return false;
    tracer->trace = trace_open(tracer->draft.stream, job->from.t);
    return true;
}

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
    tracer->over |= t > tracer->job->to.t;
    tracer->now = nanos_min(t, tracer->job->to.t);
    return !tracer->over;
}

static void take_event(Tracer *tracer, const Event *event)
{
    if (!reach(tracer, event->t))
        return;
    tracer->over = !trace_event(tracer->trace, event);
    tracer->traced += event->t >= tracer->job->from.t;
    const uint64_t done = trace_model(tracer->trace)->events;
    if (done % EVENTS_BETWEEN_LOOKS == 0) {
        progress_show(tracer->progress, done, tracer->total, "events");
        tracer->over |= interrupt_came() || ferror(tracer->draft.stream);
    }
}

/* Returns the kind of command that the line is, or COMMAND_KIND_COUNT. */
static CommandKind take_line(Tracer *tracer, const char *line, bool with_marks)
{
    Command command;
    Problem problem;
    if (!command_parse(line, NULL, &command, &problem))
        return COMMAND_KIND_COUNT;
    if (command.kind == COMMAND_SAY || command.kind == COMMAND_ASK)
        trace_remark(tracer->trace, tracer->now, "caption", command.text);
    if (command.kind == COMMAND_MARK && with_marks) {
        find_mark(tracer, tracer->now, command.text);
        trace_remark(tracer->trace, tracer->now, "mark", command.text);
    }
    return command.kind;
}

static bool check(const Tracer *tracer, Problem *problem)
{
    const Job *job = tracer->job;
    const char *violation = trace_model(tracer->trace)->violation;
    if (violation[0])
        return problem_set(problem, "the scheduler broke an invariant at %s", violation);
    if (job->from.t == NEVER)
        return bound_is_unknown(&job->from, tracer->marks, problem);
    if (job->to.t == NEVER && job->to.mark[0])
        return bound_is_unknown(&job->to, tracer->marks, problem);
    return job_check_order(job, problem) &&
           (job->from.t <= tracer->now || bound_is_too_late(&job->from, tracer->now, problem));
}

static Status finish(Tracer *tracer, Problem *problem)
{
    const bool fine = ferror(tracer->draft.stream) || check(tracer, problem);
    if (!watched_knows(&trace_model(tracer->trace)->watched, KNOWS_TIME))
        studio_warn(tracer->progress, "what was watched has no times, so all of it is at 0");
    trace_close(tracer->trace, tracer->now);
    if (!fine || interrupt_came()) {
        atomic_file_drop(&tracer->draft);
        return STATUS_USAGE;
    }
    if (!atomic_file_keep(&tracer->draft, problem))
        return STATUS_FAILED;
    char buffer[2 * MAX_NAME];
    Text about = TEXT_IN(buffer);
    text_addf(&about, "%s events in %s", count_label(tracer->traced).text,
              nanos_label(tracer->now - tracer->job->from.t).text);
    studio_announce(tracer->progress, tracer->job->path, buffer);
    return STATUS_FINE;
}

static void take_script(Tracer *tracer, Script *script)
{
    for (; script_peek(script) && !tracer->over; script_pop(script))
        tracer->over = take_line(tracer, script_peek(script)->command, true) == COMMAND_QUIT;
}

static void play_event(Tracer *tracer, Script *script, const Event *event)
{
    const Model *model = trace_model(tracer->trace);
    const bool opening = event->kind == EV_START || event->kind == EV_NAME ||
                         (event->kind == EV_SET && event->how == SET_OPENING);
    while (!opening && script_next_due(script) <= event->t &&
           reach(tracer, script_next_due(script))) {
        script_fire_timed(script, model);
        take_script(tracer, script);
    }
    if (tracer->over || !reach(tracer, event->t))
        return;
    script_fire_before(script, event, model);
    take_script(tracer, script);
    take_event(tracer, event);
    script_fire_after(script, event, model);
    take_script(tracer, script);
}

static void give_up_if_endless(Tracer *tracer)
{
    const Job *job = tracer->job;
    if (job->from.t == NEVER || (job->to.t == NEVER && job->to.mark[0])) {
        tracer->over |= trace_model(tracer->trace)->events >= SEARCHED_EVENTS ||
                        tracer->traced >= ENDLESS_EVENTS;
    } else if (job->to.t == NEVER && tracer->traced >= ENDLESS_EVENTS && !tracer->over) {
        tracer->over = true;
        studio_warn(tracer->progress,
                    "the run has no end in sight, so the trace stops after %s events; choose with "
                    "--to or --for",
                    count_label(ENDLESS_EVENTS).text);
    }
}

Status tracer_run_source(Job *job, Source *source, bool finite, Progress *progress,
                         Problem *problem)
{
    Tracer tracer;
    if (!start(&tracer, job, progress, problem))
        return STATUS_FAILED;
    const Model *model = trace_model(tracer.trace);
    Script script = {0};
    script_start(&script, source->scenario, 0);
    const Event *event = NULL;
    while (!tracer.over && (event = source->calls->peek(source, NEVER))) {
        const EventKind kind = event->kind;
        play_event(&tracer, &script, event);
        source->calls->pop(source);
        if (kind == EV_END && source->act + 1 < source->acts) {
            source->calls->start(source, source->act + 1, model->now);
            script_start(&script, source->scenario, model->now);
        } else if (kind == EV_END) {
            break;
        }
        if (!finite)
            give_up_if_endless(&tracer);
    }
    timetable_free(&script.timetable);
    if (!event)
        studio_warn(progress, "the run waits for a key at %s, so the trace ends there",
                    nanos_label(tracer.now).text);
    return finish(&tracer, problem);
}

static bool check_mark(const Bound *bound, const Tape *tape, Problem *problem)
{
    const Mark *mark = NULL;
    for (size_t i = 0; (mark = tape_mark_at(tape, i)); i++)
        if (strcasecmp(mark->name, bound->mark) == 0 &&
            !tape_holds(tape, tape_tip(tape, NO_POSITION).position, mark->at.position))
            return bound_is_dropped(bound, problem);
    return true;
}

Status tracer_run_tape(Job *job, Tape *tape, Progress *progress, Problem *problem)
{
    Tracer tracer;
    if (!check_mark(&job->from, tape, problem) || !check_mark(&job->to, tape, problem))
        return STATUS_USAGE;
    if (!start(&tracer, job, progress, problem))
        return STATUS_FAILED;
    const Spot tip = tape_tip(tape, NO_POSITION);
    tracer.total = tip.position;
    const Mark *mark = NULL;
    for (size_t i = 0; (mark = tape_mark_at(tape, i)); i++)
        if (tape_holds(tape, tip.position, mark->at.position))
            find_mark(&tracer, mark->at.t, mark->name);
    for (size_t i = 0; (mark = tape_mark_at(tape, i)); i++)
        if (tape_holds(tape, tip.position, mark->at.position) && mark->at.t <= job->to.t)
            trace_remark(tracer.trace, mark->at.t, "mark", mark->name);
    Moment first = {0};
    const Event *entry = NULL;
    tracer.over = !moment_seek(&first, tape, tip.position, (Spot){0, -1});
    if (!tracer.over)
        trace_resume(tracer.trace, first.model);
    for (; !tracer.over && (entry = reader_peek(&first.reader)); reader_pop(&first.reader)) {
        if (entry_is_event(entry))
            take_event(&tracer, entry);
        else if (entry->kind == ENTRY_CUE && reach(&tracer, entry->t))
            take_line(&tracer, entry->text, false);
    }
    moment_free(&first);
    return finish(&tracer, problem);
}
