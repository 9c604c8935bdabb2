#include "app/source/loop.h"

#include <stdio.h>

#include "app/cli/interrupt.h"
#include "app/source/endless.h"

typedef struct {
    Source *source;
    Sink *sink;
    LoopEnd end;

    /* How far virtual time may run before the signals are looked at again. */
    Nanos horizon, stride, wall_at_stride;
} Loop;

static void stop(Loop *loop, LoopEnd end, Ending ending, const char *why)
{
    if (loop->end == LOOP_ENDED)
        source_stop(loop->source, ending, why);
    loop->end = end;
}

static void take_cue(Loop *loop)
{
    Source *source = loop->source;
    char line[MAX_TEXT];
    const Event cue = source_take_cue(source, line);
    Command command;
    Problem problem;
    if (!command_parse(line, source->scenario, &command, &problem)) {
        problem_at(&problem, cue.line ? source->scenario->file : "--do", cue.line);
        problem_print(&problem, stderr);
        return;
    }
    if (loop->sink->cue)
        loop->sink->cue(loop->sink, &command, cue.t);
    if (command.kind == COMMAND_MARK && source->tape)
        tape_mark(source->tape, (Spot){tape_tip(source->tape, NO_POSITION).position, cue.t},
                  command.text);
    if (command.kind == COMMAND_QUIT) {
        source_end(source, END_QUIT, cue.t, "");
        loop->end = LOOP_STOPPED;
    }
}

static void take_entry(Loop *loop, const Event *entry)
{
    Source *source = loop->source;
    Sink *sink = loop->sink;
    if (sink->before && entry_is_event(entry))
        sink->before(sink, source, entry);
    if (sink->done)
        return;
    source_fold(source, entry);
    if (sink->after && entry_is_event(entry))
        sink->after(sink, source, entry);
    const bool broken = source->model->violation[0] != '\0';
    source_pop(source);
    if (!sink->wants_all && !broken)
        source_drain(source, sink->wanted);
    if (broken || source->model->violation[0])
        loop->end = LOOP_BROKEN;
}

/* An hour of engine time may pass in a sleep, and a second may take minutes to work through, so the
 * stride follows the wall time that the last one took. */
static void widen_horizon(Loop *loop)
{
    const Nanos wall = nanos_wall();
    const bool quick = wall - loop->wall_at_stride < 10 * MILLISECOND;
    loop->stride = quick ? nanos_after(loop->stride, loop->stride) : loop->stride / 2 + 1;
    loop->wall_at_stride = wall;
    loop->horizon = nanos_after(loop->horizon, loop->stride);
}

static void wait_for_entry(Loop *loop)
{
    Source *source = loop->source;
    if (source->timing != TIME_VIRTUAL)
        source->calls->idle(source);
    else if (loop->horizon != NEVER)
        widen_horizon(loop);
    else
        stop(loop, LOOP_STUCK, END_LIMIT, "nothing more can happen without a command");
}

/* A run is stopped only once it has its names and settings, so that there is something to sum up.
 * A real program may be slow to give them, and gets the signal at once. */
static void stop_if_asked(Loop *loop)
{
    const Source *source = loop->source;
    const bool can_stop = !source->opening || source->timing == TIME_OUTSIDE;
    if (can_stop && (interrupt_came() || loop->sink->failed))
        stop(loop, LOOP_STOPPED, END_QUIT, "");
}

static LoopEnd pour_run(Source *source, Sink *sink)
{
    const bool virtual = source->timing == TIME_VIRTUAL;
    Loop loop = {source,      sink,
                 LOOP_ENDED,  virtual ? nanos_after(source->now, MILLISECOND) : NEVER,
                 MILLISECOND, 0};
    if (source->scenario)
        source_set_speed(source, source->scenario->settings.speed);
    while (!sink->done && loop.end != LOOP_BROKEN && !source_is_over(source)) {
        if (sink->failed && source->timing == TIME_OUTSIDE)
            return LOOP_STOPPED;
        if (sink->most_events > 0 && endless_is_reached(source, sink->most_events))
            return LOOP_ENDLESS;
        stop_if_asked(&loop);
        const Event *entry = source_peek(source, loop.horizon);
        if (sink->poll)
            sink->poll(sink, source, !entry);
        if (entry && entry->kind == ENTRY_CUE)
            take_cue(&loop);
        else if (entry)
            take_entry(&loop, entry);
        else if (!source_is_over(source))
            wait_for_entry(&loop);
    }
    return loop.end;
}

LoopEnd loop_run(Source *source, Sink *sink)
{
    for (;; source_start(source, source->run + 1)) {
        const LoopEnd end = pour_run(source, sink);
        if (sink->run_over)
            sink->run_over(sink, source, end);
        const bool goes_on = (end == LOOP_ENDED || end == LOOP_STUCK) && !sink->done &&
                             !sink->failed && !interrupt_came();
        if (!goes_on || !source->calls->start || source->run + 1 >= source->runs)
            return end;
    }
}
