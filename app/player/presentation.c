#include "app/player/presentation.h"

#include <stdlib.h>
#include <string.h>

#include "app/player/player.h"
#include "app/player/screen_track.h"
#include "engine/base/memory.h"

static const Nanos KEY_SHOWN_FOR = 2 * SECOND;

typedef struct {
    Screen screen;
    Screen *player;
    Travel *travel; /* the player's */
    bool unattended, keep_theme;
    bool presenting, finished;

    /* The track as far as it has been read. Its times are those of the presenter's wall clock. */
    Reader reader;
    Nanos now, pressed_end;
    ViewState view;
    uint64_t position, spotlit;
    size_t
        marks_passed; /* the tape's first so many: they are in the order in which they were set */
} Presentation;

static Tape *tape_of(const Presentation *self)
{
    return self->travel->history->tape;
}

static Playback *clock_of(const Presentation *self)
{
    return &self->screen.state->playhead.clock;
}

/* --- Reading the track --- */

/* A mark is the presenter's note to herself, so her typing it and the answer leave the picture. */
static void pass_mark(Presentation *self, const Event *entry)
{
    const Mark *mark = NULL;
    for (size_t i = self->marks_passed; (mark = tape_mark_at(tape_of(self), i)); i++)
        if (mark->at.position == (uint64_t)entry->value && strcmp(mark->name, entry->text) == 0)
            self->marks_passed = i + 1;
    self->view.notice[0] = '\0';
    self->pressed_end = 0;
}

static void read_change(Presentation *self, const Event *entry)
{
    Problem problem;
    if (entry->other == CHANGE_POSITION) {
        self->position = (uint64_t)entry->value;
    } else if (entry->other == CHANGE_SPOTLIT) {
        self->spotlit = (uint64_t)entry->value;
    } else if (entry->other == CHANGE_THEME && !self->keep_theme && theme_is_named(entry->text)) {
        theme_load(&self->screen.state->theme, entry->text, &problem);
    } else if (entry->other == CHANGE_KEY) {
        text_copy(self->view.pressed, sizeof self->view.pressed, entry->text);
        self->pressed_end = entry->t + KEY_SHOWN_FOR;
    } else if (entry->other == CHANGE_MARK) {
        pass_mark(self, entry);
    } else {
        screen_track_read(&self->view, entry);
    }
}

/* Reads the changes of one instant. In a file that was cut off, they may name events that are lost,
 * and end there. */
static void read_frame(Presentation *self)
{
    const uint64_t end = tape_tip(tape_of(self), NO_POSITION).position;
    const Event *entry = reader_peek(&self->reader);
    const Nanos t = entry ? entry->t : 0;
    for (; entry && entry->t == t; entry = reader_peek(&self->reader)) {
        if (entry->other == CHANGE_POSITION && (uint64_t)entry->value > end) {
            entry = NULL;
            break;
        }
        read_change(self, entry);
        reader_pop(&self->reader);
    }
    self->now = nanos_max(self->now, t);
    self->finished = !entry;
}

static void read_until(Presentation *self, Nanos t)
{
    while (!self->finished && reader_peek(&self->reader)->t <= t)
        read_frame(self);
}

/* Returns false if there is no track: the recording was made with no screen. */
static bool rewind_track(Presentation *self)
{
    reader_start_presentation(&self->reader, tape_of(self));
    self->view = view_initial();
    self->now = self->pressed_end = 0;
    self->position = self->spotlit = self->marks_passed = 0;
    const bool any = reader_peek(&self->reader) != NULL;
    read_frame(self);
    return any;
}

/* --- Showing it --- */

static const Note *find_note(const Notes *notes, uint64_t number)
{
    const Note *note = NULL;
    for (uint32_t age = 0; (note = notes_recent(notes, age)) && note->number != number;)
        age++;
    return note;
}

static void find_spotlight(Spotlight *spotlight, uint64_t number, const Model *model)
{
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
static void show_frame(Presentation *self)
{
    ViewState *view = &self->screen.state->view;
    Source *history = self->travel->history;
    const uint64_t tip = history_tip(history).position;
    history_seek(history, tape_tip(history->tape, self->position), (Spot){self->position, NEVER});
    history->now = nanos_max(history->now, self->view.now);
    text_copy(view->caption, sizeof view->caption, self->view.caption); /* which it describes */
    player_describe(self->player);
    screen_track_copy(view, &self->view);
    view->now = history->now;
    view->notice_left = 0;
    view->scrub.tape = history->tape;

    if (view->pointed.kind == TARGET_PANE && view->pointed.id >= PANE_COUNT)
        view->pointed.kind = TARGET_NONE;
    if (view->selected.kind == TARGET_G && model_g(history->model, view->selected.id))
        view->followed = *model_g(history->model, view->selected.id);
    view->spotlight.on &= tip == history_tip(history).position;
    find_spotlight(&view->spotlight, self->spotlit, history->model);
    text_copy(view->pressed, sizeof view->pressed,
              self->now < self->pressed_end ? self->view.pressed : "");
    if (clock_of(self)->paused) {
        view->play = PLAY_PAUSED;
        view->notice_is_error = view->notice_is_greeting = false;
        text_copy(view->notice, sizeof view->notice, "The replay is held; space goes on.");
    }
}

static void start(Presentation *self)
{
    self->presenting = rewind_track(self);
    if (self->presenting)
        show_frame(self);
    else
        reader_free(&self->reader);
}

static void leave(Presentation *self)
{
    ScreenState *state = self->screen.state;
    if (!self->presenting)
        return;
    const Spot latest = travel_latest(self->travel);
    const Spot here = travel_here(self->travel);
    if (tape_holds(tape_of(self), latest.position, here.position))
        history_seek(self->travel->history, latest, here);
    self->presenting = false;
    reader_free(&self->reader);

    const bool paused = clock_of(self)->paused || self->view.play == PLAY_PAUSED;
    playhead_pause(&state->playhead, true); /* which ends the animation */
    clock_of(self)->paused = paused;
    state->playhead.asking = self->view.play == PLAY_ASKING;
    state->view.pressed[0] = '\0';
    self->travel->own_theme = state->theme;
    view_notify(&state->view, false, "Exploring freely; r plays it as it was presented.");
    player_describe(self->player);
}

static Nanos update(Screen *screen, Nanos wall)
{
    Presentation *self = (Presentation *)screen;
    if (screen->state->view.prompt.open)
        leave(self);
    if (!self->presenting)
        return self->player->calls->update(self->player, wall);

    /* The limit is in engine time, so it is not this clock's. */
    Playback clock = *clock_of(self);
    clock.limit = NEVER;
    clock.behind = false;
    playback_tick(&clock, wall, self->now, SECOND, 0);
    clock_of(self)->wall = wall;
    clock_of(self)->suspended = false;
    self->now = clock.target;
    read_until(self, self->now);
    show_frame(self);

    if (self->finished && !self->unattended) {
        leave(self);
        clock_of(self)->paused = true;
        view_notify(&screen->state->view, false,
                    "That was the whole recording. Explore it, or r plays it again.");
        return wall;
    }
    if (self->finished || clock.paused)
        return NEVER;
    const Nanos fades = self->pressed_end > self->now ? self->pressed_end : NEVER;
    return wall +
           nanos_min(nanos_min(reader_peek(&self->reader)->t, fades) - self->now, LONGEST_TICK);
}

/* --- Commands --- */

/* A stop is where a caption came up or a mark was set. Returns the time of the next one, or of the
 * one before the latest; NEVER if there is no such stop, or no stop at all to go back by. */
static Nanos find_stop(const Presentation *self, bool forwards)
{
    char caption[sizeof self->view.caption] = "";
    Nanos latest = NEVER;
    Nanos before = NEVER;
    Nanos next = NEVER;
    Reader reader = {0};
    reader_start_presentation(&reader, tape_of(self));
    for (const Event *entry; next == NEVER && (entry = reader_peek(&reader)); reader_pop(&reader)) {
        bool stops = entry->other == CHANGE_MARK;
        if (entry->other == CHANGE_CAPTION) {
            stops = entry->text[0] && strcmp(caption, entry->text) != 0;
            text_copy(caption, sizeof caption, entry->text);
        }
        if (stops && entry->t > self->now) {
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
static bool click_through(Presentation *self, bool forwards)
{
    const Nanos stop = find_stop(self, forwards);
    if (forwards && clock_of(self)->paused) {
        clock_of(self)->paused = false;
    } else if (stop != NEVER) {
        if (!forwards)
            rewind_track(self);
        read_until(self, stop);
    } else if (find_stop(self, false) == NEVER) {
        return false;
    }
    show_frame(self);
    return true;
}

static bool command(Screen *screen, const Command *typed, const char *line, Problem *problem)
{
    Presentation *self = (Presentation *)screen;
    const CommandKind kind = typed->kind;
    if (kind == COMMAND_RESTART && !self->travel->present) {
        travel_to(self->travel, (Spot){0, NEVER}, problem);
        clock_of(self)->paused = false;
        start(self);
        return true;
    }
    if (self->presenting && (kind == COMMAND_PAUSE || kind == COMMAND_RESUME)) {
        clock_of(self)->paused ^= true; /* whichever the presenter's own pause made the key mean */
        show_frame(self);
        return true;
    }
    if (self->presenting && (kind == COMMAND_NEXT || kind == COMMAND_PREVIOUS) &&
        click_through(self, kind == COMMAND_NEXT))
        return true;
    self->keep_theme |= kind == COMMAND_THEME;
    if (self->presenting && (kind == COMMAND_THEME || kind == COMMAND_SHOT || kind == COMMAND_QUIT))
        return screen_apply(screen, typed, problem);
    leave(self);
    return self->player->calls->command(self->player, typed, line, problem);
}

static bool jump(Screen *screen, Spot spot, Problem *problem)
{
    Presentation *self = (Presentation *)screen;
    leave(self);
    return self->player->calls->jump(self->player, spot, problem);
}

static void skip(Screen *screen, Nanos t, bool exactly)
{
    Presentation *self = (Presentation *)screen;
    Problem problem;
    if (!self->presenting) {
        self->player->calls->skip(self->player, t, exactly);
    } else if (exactly) {
        leave(self);
        travel_land(self->travel, (Spot){NO_POSITION, t}, &problem);
        screen->state->view.notice[0] = '\0';
        player_describe(self->player);
    } else {
        while (!self->finished && self->view.now < t)
            read_frame(self);
        show_frame(self);
    }
}

/* A presentation passes a mark when the presenter set it. */
static MarkState mark_state(const Screen *screen, size_t index)
{
    const Presentation *self = (const Presentation *)screen;
    if (!self->presenting)
        return travel_mark_state(self->travel, index);
    return index < self->marks_passed ? MARK_PASSED : MARK_AHEAD;
}

static ScreenStatus status(Screen *screen)
{
    Presentation *self = (Presentation *)screen;
    ScreenStatus result = screen_status(self->player);
    result.finished = self->presenting ? self->finished : result.finished;
    return result;
}

static void draw(const Screen *screen, const ViewState *view, Grid *grid)
{
    view_draw(grid, screen_source(screen)->model, view);
}

static void echo_key(Screen *screen, const char *key, const char *line)
{
    Screen *player = ((Presentation *)screen)->player;
    player->calls->echo_key(player, key, line);
}

static void destroy(Screen *screen)
{
    Presentation *self = (Presentation *)screen;
    reader_free(&self->reader);
    screen_free(self->player);
    free(self);
}

Screen *presentation_or_player(Source *source, const ScreenOptions *options, Nanos wall)
{
    static const ScreenCalls calls = {update, command, draw,       status,  destroy,
                                      jump,   skip,    mark_state, echo_key};
    Screen *player = player_new(source, options, wall);
    if (!source_is_history(source))
        return player;
    Presentation *self = memory_alloc(1, sizeof *self);
    *self = (Presentation){{&calls, player->state}, player,
                           player_travel(player),   options->unattended,
                           options->keep_theme,     .presenting = false};
    if (!options->explore)
        start(self);
    return &self->screen;
}
