#include "app/output/captions.h"

#include "engine/scenario/cue.h"

_Static_assert(EV_KIND_COUNT <= 64, "Captions.watched has a bit for each kind");

/* A recording keeps every cue for the screen, since its replay may have one. */
static bool matters(const Captions *captions, const Cue *cue)
{
    if (sink_tape(captions->sink)) {
        return !cue->for_engine;
    }
    return cue->command_kind == COMMAND_SAY || cue->command_kind == COMMAND_ASK ||
           cue->command_kind == COMMAND_QUIT;
}

static void find_due(Captions *captions, Nanos after)
{
    Nanos next = NEVER;
    for (size_t i = 0; i < captions->scenario->cue_count; i++) {
        const Cue *cue = &captions->scenario->cues[i];
        next = matters(captions, cue) ? nanos_min(next, cue_next_due(cue, after)) : next;
    }
    captions->due = nanos_after(captions->epoch, next);
}

Captions captions_start(const Scenario *scenario, Sink *sink, Nanos epoch)
{
    Captions captions = {.scenario = scenario, .sink = sink, .epoch = epoch};
    for (size_t i = 0; i < scenario->cue_count; i++) {
        const Cue *cue = &scenario->cues[i];
        if (matters(&captions, cue) && (cue->kind == CUE_WHEN || cue->kind == CUE_BEFORE)) {
            captions.watched |= UINT64_C(1) << cue->event;
        }
    }
    find_due(&captions, -1);
    return captions;
}

static void record(Tape *tape, const Command *command, const Event *aside)
{
    if (tape && command->kind == COMMAND_MARK) {
        tape_mark(tape, (Spot){tape_tip(tape, NO_POSITION).position, aside->t}, command->text);
    } else if (tape) {
        tape_add(tape, aside);
    }
}

static void fire(Captions *captions, const Cue *cue, bool first, const Event *event, Nanos now)
{
    if (captions->quit) {
        return;
    }
    if (cue->command_kind == COMMAND_QUIT) {
        captions->quit = true;
        captions->quit_at = now;
        return;
    }
    char buffer[MAX_TEXT];
    Text line = TEXT_IN(buffer);
    cue_expand(&line, cue, event, sink_model(captions->sink), now);
    Command command;
    Problem problem;
    if (command_parse(buffer, captions->scenario, &command, &problem)) {
        if (command.kind == COMMAND_SAY || command.kind == COMMAND_ASK) {
            sink_caption(captions->sink, now, command.text, command.kind == COMMAND_ASK);
        }
        record(sink_tape(captions->sink), &command,
               &(Event){.kind = ASIDE_CUE,
                        .t = now,
                        .how = cue->kind == CUE_BEFORE ? PROMPTED_BEFORE : PROMPTED_BY_CUE,
                        .extra = first,
                        .text = buffer});
    } else {
        problem_at(&problem, cue->line ? captions->scenario->file : "--do", cue->line);
        problem_print(&problem, stderr);
    }
}

void captions_fire_due(Captions *captions)
{
    const Nanos time = captions->due - captions->epoch;
    for (size_t i = 0; i < captions->scenario->cue_count; i++) {
        const Cue *cue = &captions->scenario->cues[i];
        if (matters(captions, cue) && cue_next_due(cue, time - 1) == time) {
            fire(captions, cue, time == cue->time, NULL, captions->due);
        }
    }
    find_due(captions, time);
}

void captions_fire(Captions *captions, CueKind kind, const Event *event)
{
    if (event->kind >= EV_KIND_COUNT || !(captions->watched >> event->kind & 1)) {
        return;
    }
    /* Before a START, the model still counts the events of the part before. */
    const uint64_t folded = sink_model(captions->sink)->fired[event->kind];
    const uint64_t nth = event->kind == EV_START ? 1 : folded + (kind == CUE_BEFORE);
    for (size_t i = 0; i < captions->scenario->cue_count; i++) {
        const Cue *cue = &captions->scenario->cues[i];
        if (cue->kind == kind && matters(captions, cue) && cue_matches(cue, event, nth)) {
            fire(captions, cue, cue->nth != 0 || nth == 1, event, event->t);
        }
    }
}
