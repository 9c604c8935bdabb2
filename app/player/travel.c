#include "app/player/travel.h"

#include <string.h>
#include <strings.h>

#include "app/picture/format.h"
#include "app/player/cued_view.h"
#include "engine/base/xdg.h"
#include "engine/record/chunk.h"

typedef enum {
    LAND_EXACTLY,
    LAND_WITH_POINTER, /* and pass the cues that go with a caption, up to the next one */
    LAND_WITH_CUES,    /* and pass all the cues of that moment */
} Landing;

static Tape *tape_of(const Travel *travel)
{
    return travel->history->tape;
}

static Source *source_of(const Travel *travel)
{
    return travel->state->playhead.source;
}

static const ActiveCues *cues_here(const Travel *travel)
{
    return travel_is_in_past(travel) ? &history_moment(travel->history)->cues
                                     : tape_active_cues(tape_of(travel));
}

Spot travel_latest(const Travel *travel)
{
    const Spot tip = tape_tip(tape_of(travel), NO_POSITION);
    return (Spot){tip.position, nanos_max(tip.t, travel->present ? travel->present->now : 0)};
}

Spot travel_here(const Travel *travel)
{
    const Spot at =
        travel_is_in_past(travel) ? history_moment(travel->history)->at : travel_latest(travel);
    return (Spot){at.position, source_of(travel)->now};
}

static Spot current_tip(const Travel *travel)
{
    return travel_is_in_past(travel) ? history_tip(travel->history) : travel_latest(travel);
}

bool travel_can_fork(const Travel *travel)
{
    return source_of(travel)->scenario &&
           source_of(travel)->model->settings.clock == CLOCK_LOCKSTEP;
}

/* --- Jumps --- */

static void find_cued_view(const Travel *travel, CuedView *cued)
{
    cued_view_find(cued, source_of(travel), cues_here(travel), travel_here(travel).position);
}

static void arrive(Travel *travel, Source *source, const CuedView *before)
{
    ScreenState *state = travel->state;
    playhead_rest_on(&state->playhead, source);

    CuedView after;
    Problem problem;
    find_cued_view(travel, &after);
    cued_view_apply(&state->view, &before->view, &after.view);
    state->playhead.asking = after.asking;
    travel->view_by_cue =
        after.view.view != before->view.view ? after.view_by_cue : travel->view_by_cue;
    travel->visited = true;
    if (strcmp(after.theme, before->theme) == 0)
        return;
    if (!after.theme[0])
        state->theme = travel->own_theme;
    else if (!travel->foreign || theme_is_named(after.theme))
        theme_load(&state->theme, after.theme, &problem);
}

static bool land(Travel *travel, Spot tip, Spot goal, Landing landing, Problem *problem)
{
    Source *history = travel->history;
    CuedView before;
    find_cued_view(travel, &before);
    if (!history_seek(history, tip, goal))
        return problem_set(problem, "there are too many goroutines to keep any history");
    if (!travel_is_in_past(travel)) {
        source_set_speed(travel->present, 0);
        history->kind = travel->present->kind;
        travel->was_asking = travel->state->playhead.asking;
    }
    history_pass_opening(history); /* a run with no names or settings yet is no picture */
    if (landing != LAND_EXACTLY)
        history_pass_cues(history, landing == LAND_WITH_CUES);
    arrive(travel, history, &before);
    history_offer_cue(history);
    return true;
}

bool travel_land(Travel *travel, Spot goal, Problem *problem)
{
    return land(travel, current_tip(travel), goal, LAND_EXACTLY, problem);
}

static void jump_to_present(Travel *travel)
{
    if (!travel_is_in_past(travel))
        return;
    CuedView before;
    find_cued_view(travel, &before);
    arrive(travel, travel->present, &before);
    travel->state->playhead.asking = travel->was_asking;
    history_release(travel->history);
}

static void tell_of_edge(Travel *travel)
{
    const bool whole = tape_oldest(tape_of(travel), current_tip(travel).position).position == 0;
    view_notify(&travel->state->view, false, "%s",
                !travel->present ? "The recording starts here."
                : whole          ? "This is the start."
                        : "History starts here: what is older made room. --record keeps it all.");
}

bool travel_to(Travel *travel, Spot goal, Problem *problem)
{
    const Spot tip = travel_latest(travel);
    travel->state->playhead.clock.paused = true;
    travel->state->view.notice[0] = '\0';
    if (goal.position >= tip.position && goal.t >= tip.t && travel->present) {
        travel->visited = true;
        source_set_speed(travel->present, 0);
        jump_to_present(travel);
        return true;
    }
    if (!land(travel, tip, goal, LAND_EXACTLY, problem))
        return false;
    if (goal.t < tape_oldest(tape_of(travel), tip.position).t)
        tell_of_edge(travel);
    return true;
}

bool travel_to_present(Travel *travel, const Command *command, Problem *problem)
{
    if (!travel_is_in_past(travel))
        return true;
    const char *name = command_info(command->kind)->name;
    const bool can_fork = travel_can_fork(travel) && command_is_for_engine(command);
    if (!travel->present)
        return problem_set(problem, "`%s` needs a running engine, and this is a replay%s", name,
                           can_fork ? "; w forks one from here" : "");
    jump_to_present(travel);
    if (command_is_for_engine(command))
        view_notify(&travel->state->view, false, "Back in the present, for `%s`.%s", name,
                    can_fork ? " To change the past, fork there first (w)." : "");
    return true;
}

bool travel_catch_up(Travel *travel, Nanos until)
{
    Source *history = travel->history;
    Playhead *playhead = &travel->state->playhead;
    if (!travel_is_in_past(travel) || !source_is_over(history) ||
        (until < history_tip(history).t && !history->model->ended))
        return false;
    if (!travel->present) {
        playhead->goal.kind = GOAL_NONE;
        history->opening = false;
        return false;
    }
    playhead->source = travel->present;
    history_release(history);
    view_notify(&travel->state->view, false, "This is the present again.");
    return true;
}

/* --- Beginning and end --- */

void travel_begin(Travel *travel, ScreenState *state, const ScreenOptions *options)
{
    Source *source = state->playhead.source;
    *travel = (Travel){state, .own_theme = options->theme, .foreign = source_is_history(source)};
    if (travel->foreign) {
        travel->history = source;
        CuedView blank = {.view = view_initial()};
        arrive(travel, source, &blank);
        if (tape_warning(source->tape))
            view_notify(&state->view, true, "%s", tape_warning(source->tape)->message);
        return;
    }
    source->tape = tape_new(options->history_bytes ? options->history_bytes : HISTORY_BYTES,
                            options->recorder);
    travel->present = source;
    travel->history = history_new(source->tape);
}

void travel_end(Travel *travel)
{
    source_free(travel->present);
    source_free(travel->history);
    source_free(travel->recording);
}

void travel_replace_present(Travel *travel, Source *source, Model *model, Tape *fresh)
{
    if (fresh) {
        travel->recording = travel->history;
        history_release(travel->recording);
        travel->history = history_new(fresh);
    }
    if (travel->present != source)
        source_free(travel->present);
    history_release(travel->history);
    model_free(source->model);
    source->model = model;
    source->tape = tape_of(travel);
    travel->present = travel->state->playhead.source = source;
}

void travel_return_to_recording(Travel *travel)
{
    if (!travel->recording)
        return;
    source_free(travel->present);
    source_free(travel->history);
    travel->history = travel->state->playhead.source = travel->recording;
    travel->present = travel->recording = NULL;
    travel->present_since = 0;
    travel->foreign = true;
    history_seek(travel->history, tape_tip(tape_of(travel), NO_POSITION), (Spot){0, 0});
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

static bool find_before(const Travel *travel, uint64_t position, EntryTest *test,
                        const void *context, Spot *found)
{
    return reader_find_before(tape_of(travel), current_tip(travel).position, position, test,
                              context, found);
}

/* The latest event that passes the test, but not the one on screen. */
static bool find_event(const Travel *travel, EntryTest *test, const void *context, Spot *found)
{
    const Spot here = travel_here(travel);
    Spot latest = {0, 0};
    if (!find_before(travel, here.position, test, context, found))
        return false;
    const bool on_screen =
        found->t == here.t &&
        find_before(travel, here.position, is_step, &(EventKind){EV_KIND_COUNT}, &latest) &&
        latest.position <= found->position;
    return !on_screen || find_before(travel, found->position - 1, test, context, found);
}

static bool go_to_edge(Travel *travel, Problem *problem)
{
    if (!land(travel, current_tip(travel), (Spot){0, 0}, LAND_EXACTLY, problem))
        return false;
    tell_of_edge(travel);
    return true;
}

static bool go_back(Travel *travel, EventKind kind, Problem *problem)
{
    Spot found;
    const bool any = find_event(travel, is_step, &kind, &found);
    if (!any && kind != EV_KIND_COUNT)
        return problem_set(problem, "the history has no earlier %s", event_name(kind));
    travel->state->playhead.clock.paused = true;
    return any ? land(travel, current_tip(travel), (Spot){found.position, NEVER}, LAND_WITH_CUES,
                      problem)
               : go_to_edge(travel, problem);
}

/* The position of the caption on screen, or that just after the playhead if there is none. */
static uint64_t caption_position(const Travel *travel)
{
    const ActiveCues *cues = cues_here(travel);
    for (size_t i = cues->count; travel->state->view.caption[0] && i-- > 0;) {
        const Event entry = active_cue_entry(&cues->items[i]);
        if (entry_is_caption(&entry))
            return cues->items[i].at.position;
    }
    return travel_here(travel).position + 1;
}

/* It waits there as for a question, so that a clicker's other button carries on as before. */
static bool go_to_previous(Travel *travel, Problem *problem)
{
    Spot found = {0, 0};
    const bool captioned = scenario_has_captions(source_of(travel)->scenario);
    const bool any =
        captioned ? find_before(travel, caption_position(travel) - 1, is_caption, NULL, &found)
                  : find_event(travel, is_notable, NULL, &found);
    const Landing landing = captioned ? LAND_WITH_POINTER : LAND_WITH_CUES;
    if (!(any ? land(travel, current_tip(travel), (Spot){found.position, NEVER}, landing, problem)
              : go_to_edge(travel, problem)))
        return false;
    travel->state->playhead.asking =
        !travel->state->playhead.clock.paused || travel->state->playhead.asking;
    return true;
}

/* --- seek and save --- */

static bool find_mark(const Travel *travel, const char *name, Spot *at, Problem *problem)
{
    const Tape *tape = tape_of(travel);
    const Spot tip = travel_latest(travel);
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
static bool seek(Travel *travel, const Command *command, Problem *problem)
{
    Spot goal = {NO_POSITION, nanos_after(source_of(travel)->model->started, command->time)};
    if (command->text[0] && !find_mark(travel, command->text, &goal, problem))
        return false;
    const bool to_come = goal.t > travel_latest(travel).t;
    if (!travel_to(travel, goal, problem))
        return false;
    if (to_come && (!travel->present || source_of(travel)->model->ended)) {
        view_notify(&travel->state->view, false, "The %s ends here.",
                    travel->present ? "run" : "recording");
    } else if (to_come) {
        playhead_aim_at_time(&travel->state->playhead, goal.t);
    }
    return true;
}

bool travel_save(Travel *travel, const char *name, const TapeEdit *edit, Problem *problem)
{
    static const char ending[] = RECORDING_ENDING;
    Tape *tape = tape_of(travel);
    const char *last_part = strrchr(name, '/') ? strrchr(name, '/') : name;
    const char *dot = strrchr(last_part, '.');
    if (file_format_of(name, false, problem))
        return problem_set(problem,
                           "`save` makes a recording, which `gmpscope export` can turn into a %s; "
                           "leave the ending out, or take a still with `shot`",
                           dot);
    char buffer[MAX_PATH];
    Text path = TEXT_IN(buffer);
    xdg_add_expanded(&path, name);
    text_add(&path, dot && strcasecmp(dot, ending) == 0 ? "" : ending);
    source_set_speed(source_of(travel), 0);
    travel->state->playhead.clock.suspended = true;
    if (!tape_save(tape, buffer, edit, problem))
        return false;
    const Spot oldest = tape_oldest(tape, travel_latest(travel).position);
    if (oldest.position == 0)
        view_notify(&travel->state->view, false, "Saved %s.", buffer);
    else
        view_notify(&travel->state->view, false,
                    "Saved the last %s in %s: what is older had left the history.",
                    nanos_label(travel_latest(travel).t - oldest.t).text, buffer);
    return true;
}

bool travel_command(Travel *travel, const Command *command, Problem *problem)
{
    if (command->kind == COMMAND_BACK)
        return go_back(travel, command->event, problem);
    if (command->kind == COMMAND_PREVIOUS)
        return go_to_previous(travel, problem);
    return command->kind == COMMAND_SEEK ? seek(travel, command, problem)
                                         : travel_save(travel, command->text, NULL, problem);
}

MarkState travel_mark_state(const Travel *travel, size_t index)
{
    const Spot at = tape_mark_at(tape_of(travel), index)->at;
    const Spot here = travel_here(travel);
    if (!travel->present && !tape_holds(tape_of(travel), current_tip(travel).position, at.position))
        return MARK_DROPPED;
    return here.position >= at.position && here.t >= at.t ? MARK_PASSED : MARK_AHEAD;
}

/* Whether the caption on screen is the tape's latest, and that came from `say`. */
static bool caption_is_said(const Travel *travel)
{
    const ActiveCues *cues = cues_here(travel);
    const char *shown = travel->state->view.caption;
    for (size_t i = cues->count; shown[0] && i-- > 0;) {
        const Event entry = active_cue_entry(&cues->items[i]);
        if (entry_is_caption(&entry))
            return strncasecmp(entry.text, "say ", 4) == 0 && strstr(entry.text, shown);
    }
    return false;
}

void travel_describe(Travel *travel, bool unattended)
{
    ViewState *view = &travel->state->view;
    const Spot tip = current_tip(travel);
    const bool in_past = travel_is_in_past(travel);
    view->caption_is_said = caption_is_said(travel);
    travel->visited &= in_past || view->play != PLAY_RUNNING;
    view->scrub = (Scrub){.tape = unattended ? NULL : tape_of(travel),
                          .tip = tip.position,
                          .end = tip.t,
                          .wanted = in_past || travel->visited,
                          .only_if_wanted = unattended,
                          .in_past = in_past && travel->present,
                          .can_fork = in_past && travel_can_fork(travel),
                          .replay = !travel->present};
}
