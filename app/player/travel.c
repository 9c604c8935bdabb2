/* The commands that move the playhead about the tape. */
#include <string.h>
#include <strings.h>

#include "app/export/format.h"
#include "app/player/state.h"
#include "engine/base/xdg.h"

typedef enum {
    LAND_EXACTLY,
    LAND_WITH_POINTER, /* and pass the cues that go with a caption, up to the next one */
    LAND_WITH_CUES,    /* and pass all the cues of that moment */
} Landing;

static Spot latest_tip(const Player *player)
{
    const Spot tip = tape_tip(player->past.tape, NO_POSITION);
    const Nanos now = past_is_showing(player) ? player->past.present.now : player->view.now;
    return (Spot){tip.position, nanos_max(tip.t, now)};
}

static Spot current_tip(const Player *player)
{
    return past_is_showing(player) ? player->past.tip : latest_tip(player);
}

static void come_to_rest(Player *player, const CuedLook *before)
{
    look_restore(player, before);
    player->goal.kind = GOAL_NONE;
    player->dwell_end = player->caption_end = 0;
    player->pacing = (Pacing){0};
    player->past.visited = true;
    const Note *last = &player->model->last;
    player->view.spotlight.on = false;
    if (last->event.t == player->view.now && event_weight(&last->event) != WEIGHT_QUIET)
        playhead_shine(player, 0);
    playhead_settle_spotlight(player);
}

static bool opens_run(const Event *entry)
{
    return entry->kind == ENTRY_RUN || event_opens_run(entry);
}

/* A run with no names or settings yet is no picture, so a landing in its opening goes on past it.
 */
static void finish_opening(Player *player, Spot tip)
{
    const Moment *moment = &player->past.moment;
    if (moment->model->events > 0 && !event_opens_run(&moment->model->last.event))
        return;
    Reader ahead = {0};
    uint64_t end = moment->at.position;
    reader_start(&ahead, player->past.tape, tip.position, end);
    for (const Event *entry;
         (entry = reader_peek(&ahead)) && (opens_run(entry) || !entry_is_event(entry));) {
        reader_pop(&ahead);
        end = opens_run(entry) ? ahead.position : end;
    }
    reader_free(&ahead);
    if (end > moment->at.position)
        past_move(player, tip, (Spot){end, NEVER});
}

static bool land(Player *player, Spot tip, Spot goal, Landing landing, Problem *problem)
{
    CuedLook before;
    look_find(player, &before);
    if (!past_move(player, tip, goal))
        return problem_set(problem, "there are too many goroutines to keep any history");
    finish_opening(player, tip);
    if (landing != LAND_EXACTLY)
        past_pass_cues(player, landing == LAND_WITH_CUES);
    come_to_rest(player, &before);
    past_recall_cues(player, false);
    return true;
}

static void jump_to_present(Player *player)
{
    if (!past_is_showing(player))
        return;
    CuedLook before;
    look_find(player, &before);
    past_return(player);
    come_to_rest(player, &before);
    player->asking = player->past.present.asking;
}

static void tell_of_edge(Player *player)
{
    if (past_is_replay(player))
        player_notify(player, false, "The recording starts here.");
    else if (tape_oldest(player->past.tape, current_tip(player).position).position == 0)
        player_notify(player, false, "This is the start.");
    else
        player_notify(player, false,
                      "History starts here: what is older made room. --record keeps it all.");
}

bool travel_to(Player *player, Spot goal, Problem *problem)
{
    const Spot tip = latest_tip(player);
    player->paused = true;
    player->view.notice[0] = '\0';
    if (goal.position >= tip.position && goal.t >= tip.t && !past_is_replay(player)) {
        player->past.visited = true;
        playhead_drive_source(player, 0);
        jump_to_present(player);
        return true;
    }
    if (!land(player, tip, goal, LAND_EXACTLY, problem))
        return false;
    if (goal.t < tape_oldest(player->past.tape, tip.position).t)
        tell_of_edge(player);
    return true;
}

bool travel_to_present(Player *player, const Command *command, Problem *problem)
{
    if (!past_is_showing(player))
        return true;
    const char *name = command_info(command->kind)->name;
    const bool can_fork = fork_is_possible(player) && command_is_for_engine(command);
    if (past_is_replay(player))
        return problem_set(problem, "`%s` needs a running engine, and this is a replay%s", name,
                           can_fork ? "; w forks one from here" : "");
    jump_to_present(player);
    if (command_is_for_engine(command))
        player_notify(player, false, "Back in the present, for `%s`.%s", name,
                      can_fork ? " To change the past, fork there first (w)." : "");
    return true;
}

/* --- back and previous --- */

static bool is_step(const Event *entry, const void *context)
{
    const EventKind kind = *(const EventKind *)context;
    return kind == EV_KIND_COUNT ? entry_is_event(entry) && event_weight(entry) != WEIGHT_QUIET
                                 : entry->kind == kind && event_fires_cues(entry);
}

static bool is_notable(const Event *entry, const void *context)
{
    (void)context;
    return entry_is_event(entry) && event_weight(entry) == WEIGHT_NOTABLE;
}

static bool is_caption(const Event *entry, const void *context)
{
    (void)context;
    return entry_is_caption(entry);
}

static bool find_before(const Player *player, uint64_t position, EntryTest *test,
                        const void *context, Spot *found)
{
    return reader_find_before(player->past.tape, current_tip(player).position, position, test,
                              context, found);
}

/* The latest event that passes the test, but not the one on screen. */
static bool find_event(const Player *player, EntryTest *test, const void *context, Spot *found)
{
    const Spot here = past_here(player);
    Spot latest = {0, 0};
    if (!find_before(player, here.position, test, context, found))
        return false;
    const bool on_screen =
        found->t == here.t &&
        find_before(player, here.position, is_step, &(EventKind){EV_KIND_COUNT}, &latest) &&
        latest.position <= found->position;
    return !on_screen || find_before(player, found->position - 1, test, context, found);
}

static bool go_to_edge(Player *player, Problem *problem)
{
    if (!land(player, current_tip(player), (Spot){0, 0}, LAND_EXACTLY, problem))
        return false;
    tell_of_edge(player);
    return true;
}

static bool go_back(Player *player, EventKind kind, Problem *problem)
{
    Spot found;
    const bool any = find_event(player, is_step, &kind, &found);
    if (!any && kind != EV_KIND_COUNT)
        return problem_set(problem, "the history has no earlier %s", event_name(kind));
    player->paused = true;
    return any ? land(player, current_tip(player), (Spot){found.position, NEVER}, LAND_WITH_CUES,
                      problem)
               : go_to_edge(player, problem);
}

/* The position of the caption on screen, or that just after the playhead if there is none. */
static uint64_t caption_position(const Player *player)
{
    const ActiveCues *props = past_props(player);
    for (size_t i = props->count; player->view.caption[0] && i-- > 0;) {
        const Event entry = active_cue_entry(&props->items[i]);
        if (entry_is_caption(&entry))
            return props->items[i].at.position;
    }
    return past_here(player).position + 1;
}

/* It waits there as for a question, so that a clicker's other button carries on as before. */
static bool go_to_previous(Player *player, Problem *problem)
{
    Spot found = {0, 0};
    const bool captioned = script_has_captions(player->source->scenario);
    const bool any =
        captioned ? find_before(player, caption_position(player) - 1, is_caption, NULL, &found)
                  : find_event(player, is_notable, NULL, &found);
    const Landing landing = captioned ? LAND_WITH_POINTER : LAND_WITH_CUES;
    if (!(any ? land(player, current_tip(player), (Spot){found.position, NEVER}, landing, problem)
              : go_to_edge(player, problem)))
        return false;
    player->asking = !player->paused || player->asking;
    return true;
}

/* --- seek and save --- */

static bool find_mark(const Player *player, const char *name, Spot *at, Problem *problem)
{
    const Tape *tape = player->past.tape;
    const Spot tip = latest_tip(player);
    const char *names[MAX_MARKS + 2] = {"start", "end"};
    size_t count = 2;
    for (const Mark *mark; (mark = tape_mark_at(tape, count - 2)); names[count++] = mark->name) {
        if (strcasecmp(mark->name, name) != 0)
            continue;
        *at = mark->at;
        return tape_holds(tape, tip.position, at->position) ||
               problem_set(problem, "the mark '%s' is no longer in the history", mark->name);
    }
    *at = strcasecmp(name, "end") == 0 ? tip : tape_oldest(tape, tip.position);
    return strcasecmp(name, "end") == 0 || strcasecmp(name, "start") == 0 ||
           problem_unknown(problem, "mark", name, names, count);
}

/* A time counts from the start of the run on screen, as the top bar's does. One that is still to
 * come is reached by running on. */
static bool seek(Player *player, const Command *command, Problem *problem)
{
    Spot goal = {NO_POSITION, nanos_after(player->model->started, command->time)};
    if (command->text[0] && !find_mark(player, command->text, &goal, problem))
        return false;
    const bool to_come = goal.t > latest_tip(player).t;
    if (!travel_to(player, goal, problem))
        return false;
    if (to_come && (past_is_replay(player) || player->model->ended)) {
        player_notify(player, false, "The %s ends here.",
                      past_is_replay(player) ? "recording" : "run");
    } else if (to_come) {
        playhead_aim(player, GOAL_TIME, EV_KIND_COUNT);
        player->goal.give_up = goal.t;
    }
    return true;
}

static bool save(Player *player, const char *name, Problem *problem)
{
    static const char ending[] = RECORDING_ENDING;
    Tape *tape = player->past.tape;
    const char *last_part = strrchr(name, '/') ? strrchr(name, '/') : name;
    const char *dot = strrchr(last_part, '.');
    if (medium_of(name, false, problem))
        return problem_set(problem,
                           "`save` makes a recording, which `gmpscope export` can turn into a %s; "
                           "leave the ending out, or take a still with `shot`",
                           dot);
    char buffer[MAX_PATH];
    Text path = TEXT_IN(buffer);
    xdg_add_expanded(&path, name);
    text_add(&path, dot && strcasecmp(dot, ending) == 0 ? "" : ending);
    player_suspend(player);
    if (!tape_save(tape, buffer, problem))
        return false;
    const Spot oldest = tape_oldest(tape, latest_tip(player).position);
    if (oldest.position == 0)
        player_notify(player, false, "Saved %s.", buffer);
    else
        player_notify(player, false, "Saved the last %s in %s: what is older had left the history.",
                      nanos_label(latest_tip(player).t - oldest.t).text, buffer);
    return true;
}

bool travel_command(Player *player, const Command *command, Problem *problem)
{
    switch (command->kind) {
    case COMMAND_BACK:
        return go_back(player, command->event, problem);
    case COMMAND_PREVIOUS:
        return go_to_previous(player, problem);
    case COMMAND_SEEK:
        return seek(player, command, problem);
    case COMMAND_FORK:
        return fork_here(player, problem);
    default:
        return save(player, command->text, problem);
    }
}

bool player_seek(Player *player, Spot spot, Problem *problem)
{
    const bool paused = player->paused;
    const bool done = player->show.presenting || travel_to(player, spot, problem);
    if (player->show.presenting)
        show_skip_to(player, spot);
    player->paused = paused;
    player_refresh_view(player);
    return done;
}

void player_pin(Player *player, Nanos t)
{
    Problem problem;
    if (!player->show.presenting)
        return;
    show_leave(player);
    land(player, player->past.tip, (Spot){NO_POSITION, t}, LAND_EXACTLY, &problem);
    player->view.notice[0] = '\0';
    player_refresh_view(player);
}

MarkState player_mark_state(const Player *player, size_t index)
{
    const Past *past = &player->past;
    if (player->show.presenting)
        return index < player->show.marks_passed ? MARK_PASSED : MARK_AHEAD;
    const Spot at = tape_mark_at(past->tape, index)->at;
    const Spot here = past_here(player);
    if (past_is_replay(player) && !tape_holds(past->tape, past->tip.position, at.position))
        return MARK_DROPPED;
    return here.position >= at.position && here.t >= at.t ? MARK_PASSED : MARK_AHEAD;
}

void travel_describe(Player *player)
{
    Past *past = &player->past;
    const Spot tip = current_tip(player);
    const bool running = player->view.play == PLAY_RUNNING;
    past->visited &= past_is_showing(player) || !running;
    Scrub *scrub = &player->view.scrub;
    const bool wanted = past_is_showing(player) || past->visited;
    *scrub = (Scrub){.tape = player->unattended && !player->show.presenting ? NULL : past->tape,
                     .tip = tip.position,
                     .end = tip.t,
                     .wanted = player->show.presenting ? scrub->wanted : wanted,
                     .only_if_wanted = player->unattended,
                     .in_past = past_is_showing(player) && !past_is_replay(player),
                     .can_fork = past_is_showing(player) && fork_is_possible(player),
                     .replay = past_is_replay(player)};
}
