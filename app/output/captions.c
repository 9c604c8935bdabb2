#include "app/output/captions.h"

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

static void find_due(Captions *captions)
{
    captions->due = nanos_after(captions->epoch, timetable_due(&captions->timetable));
}

Captions captions_start(const Scenario *scenario, Sink *sink, Nanos epoch)
{
    Captions captions = {
        .scenario = scenario, .sink = sink, .timetable = timetable_start(scenario), .epoch = epoch};
    for (size_t i = 0; i < scenario->cue_count; i++) {
        const Cue *cue = &scenario->cues[i];
        if (matters(&captions, cue) && (cue->kind == CUE_WHEN || cue->kind == CUE_BEFORE)) {
            captions.watched |= UINT64_C(1) << cue->event;
        }
    }
    find_due(&captions);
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
               &(Event){.kind = ENTRY_CUE,
                        .t = now,
                        .how = cue->kind == CUE_BEFORE ? TRIGGER_BEFORE : TRIGGER_CUE,
                        .extra = first,
                        .text = buffer});
    } else {
        problem_at(&problem, cue->line ? captions->scenario->file : "--do", cue->line);
        problem_print(&problem, stderr);
    }
}

void captions_fire_due(Captions *captions)
{
    const Cue *cue = timetable_take(&captions->timetable);
    if (cue && matters(captions, cue)) {
        fire(captions, cue, captions->due - captions->epoch == cue->time, NULL, captions->due);
    }
    find_due(captions);
}

void captions_fire(Captions *captions, CueKind kind, const Event *event)
{
    if (kind == CUE_WHEN) {
        timetable_hear(&captions->timetable, event);
        find_due(captions);
    }
    if (event->kind >= EV_KIND_COUNT || !(captions->watched >> event->kind & 1)) {
        return;
    }
    for (size_t i = 0; i < captions->scenario->cue_count; i++) {
        const Cue *cue = &captions->scenario->cues[i];
        if (cue->kind != kind || !matters(captions, cue)) {
            continue;
        }
        /* Before a START, the model still counts the events of the part before. */
        const uint64_t folded = cue_events_seen(cue, sink_model(captions->sink));
        const uint64_t nth = event->kind == EV_START ? 1 : folded + (kind == CUE_BEFORE);
        if (cue_matches(cue, event, nth)) {
            fire(captions, cue, cue->nth != 0 || nth == 1, event, event->t);
        }
    }
}
