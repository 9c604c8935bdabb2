#include <stddef.h>
#include <string.h>

#include "app/player/state.h"

/* What an ENTRY_SCREEN's `other` says has changed. Recordings store these numbers: only ever add at
 * the end. A reader passes over those that it does not know. */
typedef enum {
    SHOW_POSITION,
    SHOW_SPOTLIT, /* the number of the event in the spotlight, or 0 */
    SHOW_THEME,
    SHOW_KEY,
    SHOW_END,
    SHOW_NOW,
    SHOW_PROGRESS,
    SHOW_PLAY,
    SHOW_SPEED,
    SHOW_PACE,
    SHOW_CAPTION,
    SHOW_NOTICE,
    SHOW_NOTICE_IS_ERROR,
    SHOW_VIEW,
    SHOW_OVERLAY,
    SHOW_OVERLAY_ROW,
    SHOW_PANES,
    SHOW_SELECTED_P,
    SHOW_SELECTED_KIND,
    SHOW_SELECTED_ID,
    SHOW_POINTED_KIND,
    SHOW_POINTED_ID,
    SHOW_TIMELINE_SPAN,
    SHOW_TIMELINE_END,
    SHOW_SORT,
    SHOW_FILTER,
    SHOW_SCRUB,
    SHOW_ROW,
    SHOW_MARK, /* was set, at the position `value` */
    SHOW_COUNT
} Change;

/* A member of ViewState: a number from `least` to `most`, or else a text. */
typedef struct {
    size_t offset, size;
    int64_t least, most;
} Member;

#define MEMBER(name, least, most)                                                                  \
    {                                                                                              \
        offsetof(ViewState, name), sizeof((ViewState *)0)->name, least, most                       \
    }

/* The changes that are no member have no size. */
static const Member MEMBERS[SHOW_COUNT] = {
    [SHOW_NOW] = MEMBER(now, 0, NEVER / 2),
    [SHOW_PROGRESS] = MEMBER(spotlight.progress, 0, SPOTLIGHT_DONE),
    [SHOW_PLAY] = MEMBER(play, 0, PLAY_ENDED),
    [SHOW_SPEED] = MEMBER(speed, 1, 1000 * SECOND),
    [SHOW_PACE] = MEMBER(pace, 0, 1),
    [SHOW_CAPTION] = MEMBER(caption, 0, 0),
    [SHOW_NOTICE] = MEMBER(notice, 0, 0),
    [SHOW_NOTICE_IS_ERROR] = MEMBER(notice_is_error, 0, 1),
    [SHOW_VIEW] = MEMBER(view, 0, VIEW_COUNT - 1),
    [SHOW_OVERLAY] = MEMBER(overlay, 0, OVERLAY_SETTINGS), /* the lessons were the presenter's */
    [SHOW_OVERLAY_ROW] = MEMBER(overlay_row, 0, INT16_MAX),
    [SHOW_PANES] = MEMBER(panes, 0, ALL_PANES),
    [SHOW_SELECTED_P] = MEMBER(selected_p, 0, MAX_PROCS - 1),
    [SHOW_SELECTED_KIND] = MEMBER(selected.kind, 0, TARGET_G),
    [SHOW_SELECTED_ID] = MEMBER(selected.id, 0, INT32_MAX),
    [SHOW_POINTED_KIND] = MEMBER(pointed.kind, 0, TARGET_PANE),
    [SHOW_POINTED_ID] = MEMBER(pointed.id, 0, INT32_MAX),
    [SHOW_TIMELINE_SPAN] = MEMBER(timeline_span, 0, NEVER / 1024),
    [SHOW_TIMELINE_END] = MEMBER(timeline_end, 0, NEVER),
    [SHOW_SORT] = MEMBER(sort, 0, SORT_COUNT - 1),
    [SHOW_FILTER] = MEMBER(filter, 0, 0),
    [SHOW_ROW] = MEMBER(row, 0, MAX_SCENARIO_BYTES),
    [SHOW_SCRUB] = MEMBER(scrub.wanted, 0, 1),
};

/* In wall time. */
static const Nanos SHORTEST_FRAME = 30 * MILLISECOND;
static const Nanos KEY_SHOWN_FOR = 2 * SECOND;

static int64_t get_number(const ViewState *view, const Member *member)
{
    union {
        uint8_t byte;
        int32_t word;
        int64_t wide;
    } number;
    memcpy(&number, (const char *)view + member->offset, member->size);
    return member->size == 1 ? number.byte : member->size == 4 ? number.word : number.wide;
}

static void put_number(ViewState *view, const Member *member, int64_t value)
{
    const uint8_t byte = (uint8_t)value;
    const int32_t word = (int32_t)value;
    const void *number = member->size == 1   ? &byte
                         : member->size == 4 ? (const void *)&word
                                             : &value;
    memcpy((char *)view + member->offset, number, member->size);
}

static const char *get_text(const ViewState *view, const Member *member)
{
    return (const char *)view + member->offset;
}

/* --- Writing --- */

static void write_change(Player *player, Change change, int64_t value, const char *text)
{
    tape_add(player->past.tape, &(Event){.kind = ENTRY_SCREEN,
                                         .t = nanos_max(player->wall - player->show.began, 0),
                                         .other = (int32_t)change,
                                         .value = value,
                                         .text = text});
}

static bool has_changed(const Player *player, Change change)
{
    const Member *member = &MEMBERS[change];
    const ViewState *was = &player->show.view;
    if (member->size == 0)
        return false;
    return member->most == 0 ? strcmp(get_text(was, member), get_text(&player->view, member)) != 0
                             : get_number(was, member) != get_number(&player->view, member);
}

static void write_marks(Player *player)
{
    const Tape *tape = player->past.tape;
    const size_t count = tape_mark_count(tape);
    const uint64_t fresh = tape_marks_made(tape) - player->show.marks_made;
    for (size_t i = fresh < count ? count - (size_t)fresh : 0; i < count; i++) {
        const Mark *mark = tape_mark_at(tape, i);
        write_change(player, SHOW_MARK, (int64_t)mark->at.position, mark->name);
    }
    player->show.marks_made += fresh;
}

void show_write(Player *player, bool soon)
{
    Show *show = &player->show;
    const ViewState *view = &player->view;
    if (past_is_replay(player))
        return;
    const uint64_t keyframes = tape_keyframe_count(player->past.tape);
    const bool all = !show->primed || keyframes != show->keyframes;
    const bool new_theme = strcmp(show->theme, player->theme.name) != 0;
    bool urgent = all || new_theme || !soon || player->wall - show->written_at >= SHORTEST_FRAME ||
                  tape_marks_made(player->past.tape) != show->marks_made;
    for (Change change = SHOW_PLAY; change < SHOW_COUNT && !urgent; change++)
        urgent = has_changed(player, change);
    if (!urgent)
        return;

    const uint64_t position = past_here(player).position;
    const uint64_t spotlit = view->spotlight.on ? view->spotlight.note.number : 0;
    if (all || position != show->position)
        write_change(player, SHOW_POSITION, (int64_t)position, NULL);
    if (all || spotlit != show->spotlit)
        write_change(player, SHOW_SPOTLIT, (int64_t)spotlit, NULL);
    if (all || new_theme)
        write_change(player, SHOW_THEME, 0, player->theme.name);
    for (Change change = SHOW_NOW; change < SHOW_COUNT; change++) {
        const Member *member = &MEMBERS[change];
        if ((all && member->size > 0) || has_changed(player, change))
            write_change(player, change, member->most ? get_number(view, member) : 0,
                         member->most ? NULL : get_text(view, member));
    }
    write_marks(player);
    text_copy(show->theme, sizeof show->theme, player->theme.name);
    show->view = *view;
    show->position = position;
    show->spotlit = spotlit;
    show->keyframes = keyframes;
    show->written_at = player->wall;
    show->primed = true;
}

void show_write_key(Player *player, const char *key, const char *command)
{
    char buffer[sizeof player->view.pressed];
    Text text = TEXT_IN(buffer);
    text_addf(&text, "%s %s", key, command);
    if (!past_is_replay(player))
        write_change(player, SHOW_KEY, 0, buffer);
}

/* --- Presenting --- */

/* A mark is the presenter's note to herself, so her typing it and the answer leave the picture. */
static void pass_mark(Player *player, const Event *entry)
{
    Show *show = &player->show;
    const Mark *mark = NULL;
    for (size_t i = show->marks_passed; (mark = tape_mark_at(player->past.tape, i)); i++)
        if (mark->at.position == (uint64_t)entry->value && strcmp(mark->name, entry->text) == 0)
            show->marks_passed = i + 1;
    show->view.notice[0] = '\0';
    show->pressed_end = 0;
}

static void read_change(Player *player, const Event *entry)
{
    Show *show = &player->show;
    Problem problem;
    if (entry->other == SHOW_POSITION) {
        show->position = (uint64_t)entry->value;
    } else if (entry->other == SHOW_SPOTLIT) {
        show->spotlit = (uint64_t)entry->value;
    } else if (entry->other == SHOW_THEME) {
        if (!show->keep_theme && look_is_theme_name(entry->text))
            theme_load(&player->theme, entry->text, &problem);
    } else if (entry->other == SHOW_KEY) {
        text_copy(show->view.pressed, sizeof show->view.pressed, entry->text);
        show->pressed_end = entry->t + KEY_SHOWN_FOR;
    } else if (entry->other == SHOW_MARK) {
        pass_mark(player, entry);
    } else if (entry->other >= SHOW_NOW && entry->other < SHOW_COUNT) {
        const Member *member = &MEMBERS[entry->other];
        const bool allowed = entry->value >= member->least && entry->value <= member->most;
        if (member->most == 0)
            text_copy((char *)&show->view + member->offset, member->size, entry->text);
        else
            put_number(&show->view, member, allowed ? entry->value : member->least);
    }
}

static const Note *find_note(const Notes *notes, uint64_t number)
{
    const Note *note = NULL;
    for (uint32_t age = 0; (note = notes_recent(notes, age)) && note->number != number;)
        age++;
    return note;
}

static void find_spotlight(Player *player)
{
    Spotlight *spotlight = &player->view.spotlight;
    const uint64_t number = player->show.spotlit;
    const Model *model = player->model;
    if (spotlight->on && spotlight->note.number == number && number <= model->events &&
        spotlight->note.event.t > model->started)
        return;
    const Note *note = find_note(&model->story, number);
    note = note ? note : find_note(&model->steps, number);
    note = !note && number > 0 && model->last.number == number ? &model->last : note;
    spotlight->on = note != NULL;
    if (note)
        spotlight->note = *note;
}

/* Puts the state that has been read on the screen. */
static void stage_frame(Player *player)
{
    const Show *show = &player->show;
    ViewState *view = &player->view;
    Tape *tape = player->past.tape;
    const uint64_t tip = player->past.tip.position;
    past_move(player, tape_tip(tape, show->position), (Spot){show->position, NEVER});
    const Nanos earliest = view->now;
    for (Change change = SHOW_NOW; change < SHOW_COUNT; change++)
        memcpy((char *)view + MEMBERS[change].offset, get_text(&show->view, &MEMBERS[change]),
               MEMBERS[change].size);
    view->now = nanos_max(view->now, earliest);
    if (view->pointed.kind == TARGET_PANE && view->pointed.id >= PANE_COUNT)
        view->pointed.kind = TARGET_NONE;
    if (view->selected.kind == TARGET_G && model_g(player->model, view->selected.id))
        view->followed = *model_g(player->model, view->selected.id);
    view->spotlight.on &= tip == player->past.tip.position;
    find_spotlight(player);
    text_copy(view->pressed, sizeof view->pressed,
              show->clock < show->pressed_end ? show->view.pressed : "");
    if (show->halted) {
        view->play = PLAY_PAUSED;
        view->notice_is_error = false;
        text_copy(view->notice, sizeof view->notice, "The replay is held; space goes on.");
    }
    player_refresh_view(player);
}

/* Reads the changes of one instant. A cut file's show may go on beyond its story. */
static void read_frame(Player *player)
{
    Show *show = &player->show;
    const uint64_t end = tape_tip(player->past.tape, NO_POSITION).position;
    const Event *entry = reader_peek(&show->reader);
    const Nanos t = entry ? entry->t : 0;
    for (; entry && entry->t == t; entry = reader_peek(&show->reader)) {
        if (entry->other == SHOW_POSITION && (uint64_t)entry->value > end) {
            entry = NULL;
            break;
        }
        read_change(player, entry);
        reader_pop(&show->reader);
    }
    show->clock = nanos_max(show->clock, t);
    show->finished = !entry;
}

static void rewind_show(Player *player)
{
    Show *show = &player->show;
    reader_start_presentation(&show->reader, player->past.tape);
    show->view = view_initial();
    show->clock = show->pressed_end = 0;
    show->position = show->spotlit = 0;
    show->marks_passed = 0;
    read_frame(player);
}

Nanos show_present(Player *player, Nanos wall)
{
    Show *show = &player->show;
    if (!show->halted && !player->suspended)
        show->clock += wall - player->wall;
    player->wall = wall;
    player->suspended = false;
    while (!show->finished && reader_peek(&show->reader)->t <= show->clock)
        read_frame(player);
    stage_frame(player);
    if (show->finished && !player->unattended) {
        show_leave(player);
        player->paused = true;
        player_notify(player, false,
                      "That was the whole recording. Explore it, or r plays it again.");
        return wall;
    }
    if (show->finished || show->halted)
        return NEVER;
    const Nanos next = reader_peek(&show->reader)->t;
    const Nanos fades = show->pressed_end > show->clock ? show->pressed_end : NEVER;
    return wall + (nanos_min(next, fades) - show->clock);
}

void show_skip_to(Player *player, Spot spot)
{
    Show *show = &player->show;
    rewind_show(player);
    while (!show->finished && (show->view.now < spot.t ||
                               (spot.position != NO_POSITION && show->position < spot.position)))
        read_frame(player);
    stage_frame(player);
}

/* A stop is where a caption came up or a mark was set. Returns the time of the next one, or of the
 * one before the latest; NEVER if there is no such stop, or no stop at all to go back by. */
static Nanos find_stop(const Player *player, bool forwards)
{
    char caption[sizeof player->view.caption] = "";
    Nanos latest = NEVER;
    Nanos before = NEVER;
    Nanos next = NEVER;
    Reader reader = {0};
    reader_start_presentation(&reader, player->past.tape);
    for (const Event *entry; next == NEVER && (entry = reader_peek(&reader)); reader_pop(&reader)) {
        bool stops = entry->other == SHOW_MARK;
        if (entry->other == SHOW_CAPTION) {
            stops = entry->text[0] && strcmp(caption, entry->text) != 0;
            text_copy(caption, sizeof caption, entry->text);
        }
        if (stops && entry->t > player->show.clock) {
            next = entry->t;
        } else if (stops && entry->t != latest) {
            before = latest == NEVER ? 0 : latest;
            latest = entry->t;
        }
    }
    reader_free(&reader);
    return forwards ? next : before == NEVER && next != NEVER ? 0 : before;
}

/* A clicker moves about the presentation without ending it. False if it has no stops. */
static bool click_through(Player *player, bool forwards)
{
    Show *show = &player->show;
    const Nanos stop = find_stop(player, forwards);
    if (forwards && show->halted) {
        show->halted = false;
    } else if (stop != NEVER) {
        if (!forwards)
            rewind_show(player);
        while (!show->finished && reader_peek(&show->reader)->t <= stop)
            read_frame(player);
    } else if (find_stop(player, false) == NEVER) {
        return false;
    }
    stage_frame(player);
    return true;
}

void show_leave(Player *player)
{
    Show *show = &player->show;
    Past *past = &player->past;
    if (!show->presenting)
        return;
    const Spot latest = tape_tip(past->tape, NO_POSITION);
    const Spot here = past_here(player);
    if (tape_holds(past->tape, latest.position, here.position))
        past_move(player, latest, here);
    show->presenting = false;
    player->paused = show->halted || show->view.play == PLAY_PAUSED;
    player->asking = show->view.play == PLAY_ASKING;
    player->goal.kind = GOAL_NONE;
    player->view.pressed[0] = '\0';
    past->own_theme = player->theme;
    playhead_settle_spotlight(player);
    player_notify(player, false, "Exploring freely; r plays it as it was presented.");
    player_refresh_view(player);
}

/* A recording that was made with no screen has no show, and simply plays from its start. */
static void start_presenting(Player *player)
{
    Show *show = &player->show;
    reader_start_presentation(&show->reader, player->past.tape);
    show->presenting = reader_peek(&show->reader) != NULL;
    if (show->presenting) {
        rewind_show(player);
        stage_frame(player);
    }
}

bool show_intercept(Player *player, const Command *command)
{
    Show *show = &player->show;
    Problem problem;
    const CommandKind kind = command->kind;
    if (kind == COMMAND_RESTART && past_is_replay(player)) {
        travel_to(player, (Spot){0, NEVER}, &problem);
        player->paused = show->halted = false;
        start_presenting(player);
        return true;
    }
    if (show->presenting && (kind == COMMAND_PAUSE || kind == COMMAND_RESUME)) {
        show->halted = !show->halted; /* whichever the presenter's own pause made the key mean */
        stage_frame(player);
        return true;
    }
    if (show->presenting && (kind == COMMAND_NEXT || kind == COMMAND_PREVIOUS) &&
        click_through(player, kind == COMMAND_NEXT))
        return true;
    show->keep_theme |= kind == COMMAND_THEME;
    if (kind != COMMAND_THEME && kind != COMMAND_SHOT && kind != COMMAND_QUIT)
        show_leave(player);
    return false;
}

void show_begin_afresh(Player *player)
{
    reader_free(&player->show.reader);
    player->show = (Show){.began = player->wall};
}

void show_begin(Player *player, const PlayerOptions *options)
{
    show_begin_afresh(player);
    player->show.keep_theme = options->keep_theme;
    player->show.halted = options->paused;
    if (past_is_replay(player) && !options->explore)
        start_presenting(player);
}

void show_end(Player *player)
{
    if (!past_is_replay(player) && player->show.primed)
        write_change(player, SHOW_END, 0, NULL);
    reader_free(&player->show.reader);
}
