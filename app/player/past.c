#include <stdlib.h>

#include "app/player/state.h"

static const Nanos LINGER = 2500 * MILLISECOND; /* in wall time, on a result */

static const Event *peek(Source *source, Nanos until)
{
    (void)until;
    const Event *entry = reader_peek(&((Past *)source)->moment.reader);
    return entry && entry_is_event(entry) ? entry : NULL;
}

static void pop(Source *source)
{
    Moment *moment = &((Past *)source)->moment;
    moment_pass(moment, reader_peek(&moment->reader));
}

static Nanos now(Source *source)
{
    return ((Past *)source)->tip.t;
}

bool past_is_showing(const Player *player)
{
    return player->past.present.source != NULL;
}

bool past_is_replay(const Player *player)
{
    return past_is_showing(player) && player->past.present.source->tape;
}

bool past_is_spent(const Player *player)
{
    const Past *past = &player->past;
    return past_is_replay(player) && past->moment.reader.position >= past->tip.position;
}

bool past_has_captions_ahead(const Player *player)
{
    const Past *past = &player->past;
    Reader reader = {0};
    const Event *entry = NULL;
    if (script_has_captions(past->source.scenario) &&
        reader_start(&reader, past->tape, past->tip.position, past->moment.at.position))
        while ((entry = reader_peek(&reader)) && !entry_is_caption(entry))
            reader_pop(&reader);
    reader_free(&reader);
    return entry || (!past_is_replay(player) &&
                     script_has_captions_ahead(&past->present.script, past->present.model));
}

const ActiveCues *past_props(const Player *player)
{
    return past_is_showing(player) ? &player->past.moment.cues
                                   : tape_active_cues(player->past.tape);
}

Spot past_here(const Player *player)
{
    const Past *past = &player->past;
    const Spot at = past_is_showing(player) ? past->moment.at : tape_tip(past->tape, NO_POSITION);
    return (Spot){at.position, player->view.now};
}

static void forget_act(Past *past)
{
    scenario_free(past->act.scenario);
    past->act = (RecalledAct){0};
    past->act_position = 0;
}

static void recall_act(Past *past)
{
    const ActiveCue *prop = active_cues_run(&past->moment.cues);
    if (!prop || prop->at.position != past->act_position) {
        forget_act(past);
        past->act = act_recall(prop ? prop->text : "{}");
        past->act_position = prop ? prop->at.position : 0;
    }
    past->source.scenario = past->act.scenario;
    past->source.act = past->act.act;
    past->source.acts = past->act.acts > past->act.act ? past->act.acts : past->act.act + 1;
}

static void put_present_aside(Player *player)
{
    static const SourceCalls calls = {.peek = peek, .pop = pop, .now = now};
    Past *past = &player->past;
    playhead_drive_source(player, 0);
    past->present.source = player->source;
    past->present.model = player->model;
    past->present.script = player->script;
    player->script.timetable = timetable_start(NULL);
    past->present.now = player->view.now;
    past->present.asking = player->asking;
    past->present.opening = player->opening;
    past->present.unanswered = player->unanswered;
    past->source = (Source){.calls = &calls, .kind = player->source->kind};
    player->source = &past->source;
    player->unanswered = 0;
}

bool past_move(Player *player, Spot tip, Spot goal)
{
    Past *past = &player->past;
    if (!moment_seek(&past->moment, past->tape, tip.position, goal))
        return false;
    if (!past_is_showing(player))
        put_present_aside(player);
    past->tip = (Spot){tip.position, nanos_max(tip.t, past->present.now)};
    past->lingered = false;
    recall_act(past);
    script_start(&player->script, NULL, 0);
    player->model = past->moment.model;
    player->opening = player->model->fired[EV_START] == 0;
    const bool between = goal.t != NEVER && !player->model->ended;
    player->view.now = nanos_max(past->moment.at.t, between ? nanos_min(goal.t, past->tip.t) : 0);
    player->target = player->view.now;
    return true;
}

void past_return(Player *player)
{
    Past *past = &player->past;
    if (!past_is_showing(player))
        return;
    player->source = past->present.source;
    player->model = past->present.model;
    player->script = past->present.script;
    player->view.now = past->present.now;
    player->opening = past->present.opening;
    player->unanswered = past->present.unanswered;
    player->source_speed = 0;
    past->present.source = NULL;
    moment_free(&past->moment);
    forget_act(past);
}

void past_leave_source(Player *player)
{
    Past *past = &player->past;
    const bool replay = past_is_replay(player);
    past_return(player);
    if (replay) {
        past->tape = tape_new(HISTORY_BYTES, NULL);
        show_begin_afresh(player);
    }
    past->foreign = false;
    past->source_since = tape_tip(past->tape, NO_POSITION).position + 1;
}

void past_begin(Player *player, const PlayerOptions *options)
{
    Past *past = &player->past;
    Tape *recorded = player->source->tape;
    past->own_theme = options->theme;
    past->recorder = options->recorder;
    past->foreign = recorded != NULL;
    past->tape = recorded
                     ? recorded
                     : tape_new(options->history_bytes ? options->history_bytes : HISTORY_BYTES,
                                options->recorder);
    if (!recorded)
        return;
    CuedLook blank;
    look_find(player, &blank);
    if (past_move(player, tape_tip(recorded, NO_POSITION), (Spot){0, 0}))
        look_restore(player, &blank);
    if (tape_warning(recorded))
        player_notify(player, true, "%s", tape_warning(recorded)->message);
}

void past_end(Player *player)
{
    past_return(player);
    if (player->past.tape != player->source->tape)
        tape_free(player->past.tape);
}

void past_watch_recorder(Player *player)
{
    Problem problem;
    if (player->past.recorder && !recorder_check(player->past.recorder, &problem)) {
        player_notify(player, true, "%s: %s. The run goes on, and `save` can still keep it.",
                      problem.file, problem.message);
        player->past.recorder = NULL;
    }
}

void past_note_event(Player *player, const Event *event)
{
    if (past_is_showing(player))
        return;
    if (event->kind == EV_START) {
        char *description = act_describe(player->source);
        tape_add(player->past.tape,
                 &(Event){.kind = ENTRY_RUN, .t = event->t, .text = description});
        free(description);
    }
    tape_add_event(player->past.tape, event, player->model);
}

void past_note_cue(Player *player, const ScriptLine *line)
{
    Past *past = &player->past;
    const bool before = line->cue && line->cue->kind == CUE_BEFORE;
    if (!past_is_showing(player)) {
        const CueTrigger how = !line->cue ? TRIGGER_TYPED : before ? TRIGGER_BEFORE : TRIGGER_CUE;
        tape_add(past->tape, &(Event){.kind = ENTRY_CUE,
                                      .t = player->view.now,
                                      .how = (uint8_t)how,
                                      .extra = line->first,
                                      .text = line->command});
    } else if (line->cue) {
        moment_take(&past->moment, reader_peek(&past->moment.reader));
        past_recall_cues(player, before);
    }
}

/* The entry stays the tape's next until the line is carried out, so that the playhead's position
 * is always that of the caption on screen. Returns false if it is passed over instead. */
static bool put_in_line(Player *player, const Event *entry)
{
    Past *past = &player->past;
    Command command;
    Problem problem;
    if (!command_parse(entry->text, past->source.scenario, &command, &problem) ||
        command_is_for_engine(&command) || !look_recalls(command.kind)) {
        moment_take(&past->moment, entry);
        return false;
    }
    past->cue = (Cue){.kind = entry->how == TRIGGER_BEFORE ? CUE_BEFORE : CUE_WHEN,
                      .command_kind = command.kind};
    script_recall(&player->script, &past->cue, entry->extra != 0, entry->text);
    return true;
}

static const Event *cue_of_this_moment(Player *player, bool also_before)
{
    const Event *entry = reader_peek(&player->past.moment.reader);
    const bool belongs = entry && entry->kind == ENTRY_CUE && entry->t <= player->view.now &&
                         (entry->how != TRIGGER_BEFORE || also_before);
    return belongs ? entry : NULL;
}

void past_recall_cues(Player *player, bool also_before)
{
    const Event *entry = NULL;
    while (past_is_showing(player) && !script_peek(&player->script) &&
           (entry = cue_of_this_moment(player, also_before)))
        put_in_line(player, entry);
}

void past_pass_cues(Player *player, bool captions_too)
{
    const ActiveCues *props = &player->past.moment.cues;
    const ActiveCue *latest = props->count > 0 ? &props->items[props->count - 1] : NULL;
    const bool before = !captions_too && latest && latest->how == TRIGGER_BEFORE;
    /* What follows a question is its answer. */
    if (!captions_too && latest && strncasecmp(latest->text, "ask", 3) == 0)
        return;
    for (const Event *entry; (entry = cue_of_this_moment(player, before)) &&
                             (captions_too || !entry_is_caption(entry));)
        moment_take(&player->past.moment, entry);
}

static bool reach_the_end(Player *player, Nanos until)
{
    if (until < player->past.tip.t && !player->model->ended)
        return false;
    if (past_is_replay(player)) {
        player->goal.kind = GOAL_NONE;
        player->opening = false;
        return false;
    }
    past_return(player);
    player_notify(player, false, "This is the present again.");
    return true;
}

bool past_recall(Player *player, Nanos until)
{
    Past *past = &player->past;
    if (!past_is_showing(player) || script_peek(&player->script))
        return false;
    const Event *entry = reader_peek(&past->moment.reader);
    if (!entry)
        return reach_the_end(player, until);
    const bool stopped = player->model->ended || player->model->awaiting_roll || player->opening;
    if (stopped) /* the clock does not run, so nothing would ever fall due */
        player->target = player->view.now = nanos_max(player->view.now, entry->t);
    if (entry_is_event(entry) || (entry->t > until && !stopped))
        return false;

    player->view.now = nanos_max(player->view.now, entry->t);
    if (entry->kind == ENTRY_CUE) {
        put_in_line(player, entry);
    } else if (player->model->ended && player->goal.kind == GOAL_NONE && !past->lingered) {
        past->lingered = true;
        player->dwell_end = player->wall + LINGER;
    } else {
        past->lingered = false;
        moment_take(&past->moment, entry);
        recall_act(past);
    }
    return true;
}
