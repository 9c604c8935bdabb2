#include "app/player/presentation.h"

#include <stdlib.h>
#include <string.h>

#include "app/player/player.h"
#include "app/player/screen_track.h"
#include "app/player/talk.h"
#include "engine/base/memory.h"

/* In playing time. */
static const Nanos KEY_SHOWN_FOR = 2 * SECOND;
static const Nanos LONGEST_STILL = 2 * SECOND; /* on the way to a stop */
static const Nanos AT_ONCE = SECOND / 2;

typedef struct {
    Screen screen;
    Screen *player;
    Travel *travel; /* the player's */
    Talk talk;      /* its track is NULL if there is nothing to present */
    bool unattended, keep_theme;
    bool by_clicks; /* a click plays on to the next stop, and holds there */
    bool presenting, finished;
    bool says_held;   /* the hold came from the space bar, and has a notice */
    bool lost_words;  /* a caption or a note was typed off the script */
    bool was_running; /* when the script was left */

    /* The track as far as it has been read. */
    TrackReader track;
    Nanos now, pressed_end;
    Nanos stop; /* at which it will hold, or NEVER */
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
    self->track.view.notice[0] = '\0';
    self->pressed_end = 0;
}

static void read_change(Presentation *self, const Event *entry)
{
    Problem problem;
    if (entry->other == CHANGE_THEME && !self->keep_theme && theme_is_named(entry->text)) {
        theme_load(&self->screen.state->theme, entry->text, &problem);
    } else if (entry->other == CHANGE_KEY) {
        text_copy(self->track.view.pressed, sizeof self->track.view.pressed, entry->text);
        self->pressed_end = self->track.t + KEY_SHOWN_FOR;
    } else if (entry->other == CHANGE_MARK) {
        pass_mark(self, entry);
    }
}

/* Reads the changes of one instant. In a file that was cut off, they may name events that are lost,
 * and end there. */
static void read_frame(Presentation *self)
{
    const uint64_t end = tape_tip(tape_of(self), NO_POSITION).position;
    const uint64_t position = self->track.position;
    const Nanos t = track_next_time(&self->track);
    for (const Event *entry; (entry = track_take(&self->track, t)) && self->track.position <= end;)
        read_change(self, entry);
    self->now = nanos_max(self->now, self->track.t);
    self->finished = self->track.position > end || track_next_time(&self->track) == NEVER;
    self->track.position = self->track.position > end ? position : self->track.position;
}

static void read_until(Presentation *self, Nanos t)
{
    while (!self->finished && track_next_time(&self->track) <= t)
        read_frame(self);
    self->now = self->finished ? self->now : nanos_max(self->now, t);
}

/* A card that comes at once is the opening screen, though the track has a few frames before it. */
static Nanos opening_time(const Script *script)
{
    for (size_t i = 0; i < script->count && script->lines[i].t < AT_ONCE; i++)
        if (command_is_caption(script->lines[i].kind))
            return script->lines[i].kind == COMMAND_CARD ? script->lines[i].t : 0;
    return 0;
}

/* Reads the track afresh, up to t or to its opening. */
static void go_to(Presentation *self, Nanos t)
{
    track_start(&self->track, self->talk.track);
    self->now = self->pressed_end = 0;
    self->marks_passed = 0;
    self->stop = NEVER;
    read_frame(self);
    read_until(self, nanos_max(t, opening_time(&self->talk.script)));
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
    history_seek(history, tape_tip(history->tape, self->track.position),
                 (Spot){self->track.position, NEVER});
    history->now = nanos_max(history->now, self->track.view.now);
    text_copy(view->caption, sizeof view->caption,
              self->track.view.caption); /* which it describes */
    player_describe(self->player);
    ViewState shown = self->track.view;
    if (view->notice_left > 0 && view->notice[0] &&
        !self->unattended) { /* the answer to a key that was pressed here */
        text_copy(shown.notice, sizeof shown.notice, view->notice);
        shown.notice_is_error = view->notice_is_error;
        shown.notice_is_greeting = false;
    } else {
        view->notice_left = 0;
    }
    screen_track_copy(view, &shown);
    view->now = history->now;
    view->scrub.tape = history->tape;

    if (view->pointed.kind == TARGET_PANE && view->pointed.id >= PANE_COUNT)
        view->pointed.kind = TARGET_NONE;
    if (view->selected.kind == TARGET_G && model_g(history->model, view->selected.id))
        view->followed = *model_g(history->model, view->selected.id);
    view->spotlight.on &= tip == history_tip(history).position;
    find_spotlight(&view->spotlight, self->track.spotlit, history->model);
    text_copy(view->pressed, sizeof view->pressed,
              self->now < self->pressed_end && !self->by_clicks ? self->track.view.pressed : "");
    if (clock_of(self)->paused && view->play == PLAY_RUNNING)
        view->play = PLAY_PAUSED;
    if (clock_of(self)->paused && self->says_held && view->notice_left == 0) {
        view->notice_is_error = view->notice_is_greeting = false;
        text_copy(view->notice, sizeof view->notice, "The replay is held; space goes on.");
    }
}

static void hold(Presentation *self)
{
    clock_of(self)->paused = true;
    self->says_held = false;
    self->stop = NEVER;
}

/* The time in which the presenter talked or typed is the speaker's own now, so it is passed over:
 * all but the last `most` of it. */
static void skip_stillness(Presentation *self, Nanos most)
{
    while (!self->finished && reader_peek(&self->track.reader)->other == CHANGE_KEY &&
           track_next_time(&self->track) < self->stop)
        read_frame(self);
    if (!self->finished)
        self->now =
            nanos_max(self->now, nanos_min(track_next_time(&self->track), self->stop) - most);
}

/* Takes up the script at a playing time, whatever has been done meanwhile. */
static void present_from(Presentation *self, Nanos t, bool paused)
{
    Playhead *playhead = &self->screen.state->playhead;
    player_return_to_recording(self->player);
    playhead_rest_on(playhead, self->travel->history);
    playhead->asking = self->says_held = false;
    playhead->clock.paused = paused;
    self->screen.state->view.script = self->unattended ? SCRIPT_NONE : SCRIPT_FOLLOWED;
    self->screen.state->view.notice[0] = '\0';
    self->presenting = true;
    go_to(self, t);
    show_frame(self);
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
    self->was_running = !clock_of(self)->paused;
    state->view.script = self->unattended ? SCRIPT_NONE : SCRIPT_LEFT;
    reader_free(&self->track.reader);

    const bool paused = clock_of(self)->paused || self->track.view.play == PLAY_PAUSED;
    playhead_pause(&state->playhead, true); /* which ends the animation */
    clock_of(self)->paused = paused;
    state->playhead.asking = self->track.view.play == PLAY_ASKING;
    state->view.pressed[0] = '\0';
    self->travel->own_theme = state->theme;
    view_notify(&state->view, false, "Exploring freely; u rejoins the talk where you left it.");
    player_describe(self->player);
}

static Nanos update(Screen *screen, Nanos wall)
{
    Presentation *self = (Presentation *)screen;
    if (!self->presenting)
        return self->player->calls->update(self->player, wall);

    /* The limit is in engine time, so it is not this clock's. An open prompt holds it. */
    Playback clock = *clock_of(self);
    clock.limit = self->stop;
    clock.behind = false;
    clock.paused |= screen->state->view.prompt.open;
    playback_tick(&clock, wall, self->now, SECOND, 0);
    clock_of(self)->wall = wall;
    clock_of(self)->suspended = clock.paused;
    read_until(self, clock.target);
    if (self->stop != NEVER && (self->finished || self->now >= self->stop))
        hold(self);
    else if (self->stop != NEVER)
        skip_stillness(self, LONGEST_STILL);
    show_frame(self);

    if (self->finished && !self->unattended && !self->by_clicks && !clock.paused) {
        leave(self);
        clock_of(self)->paused = true;
        screen->state->view.script = SCRIPT_NONE;
        view_notify(&screen->state->view, false,
                    "That was the whole recording. Explore it, or r plays it again.");
        return wall;
    }
    if (self->finished || clock.paused || clock_of(self)->paused)
        return NEVER;
    const Nanos fades = self->pressed_end > self->now ? self->pressed_end : NEVER;
    const Nanos next = nanos_min(nanos_min(track_next_time(&self->track), fades), self->stop);
    return wall + nanos_min(next - self->now, LONGEST_TICK);
}

/* --- Commands --- */

/* A stop is where a caption or a mark has come to rest. Returns the first after t, or NEVER. */
static Nanos stop_after(const Presentation *self, Nanos t)
{
    const Script *script = &self->talk.script;
    for (size_t i = 0; i < script->count; i++)
        if (script_line_is_cue(&script->lines[i]) && script->lines[i].settled > t)
            return script->lines[i].settled;
    return NEVER;
}

/* The last that is no later than t, or -1. */
static Nanos stop_by(const Presentation *self, Nanos t)
{
    const Script *script = &self->talk.script;
    for (size_t i = script->count; i-- > 0;)
        if (script_line_is_cue(&script->lines[i]) && script->lines[i].settled <= t)
            return script->lines[i].settled;
    return -1;
}

/* A click during the way to a stop goes straight there. */
static void click_forwards(Presentation *self)
{
    const Nanos next = stop_after(self, self->now);
    const Nanos stop = next == NEVER && self->by_clicks ? self->talk.script.length : next;
    if (clock_of(self)->paused && self->by_clicks) {
        self->stop = stop;
        skip_stillness(self, 0);
    } else if (!clock_of(self)->paused && stop != NEVER) {
        read_until(self, stop);
        self->stop = self->by_clicks ? stop : NEVER;
    }
    clock_of(self)->paused = false;
}

/* While it plays, the latest stop has only just gone by, so back means the one before. */
static void click_back(Presentation *self)
{
    const Nanos latest = self->by_clicks ? self->now : stop_by(self, self->now);
    go_to(self, nanos_max(stop_by(self, latest - 1), 0));
    if (self->by_clicks)
        hold(self);
}

/* Adds a typed line to the script. At a cue's stop, it takes the place of that cue's own. */
static void amend(Presentation *self, const Command *typed)
{
    const Script *script = &self->talk.script;
    Script wanted = {.length = script->length};
    Nanos t = self->now;
    for (size_t i = 0; i < script->count; i++) {
        const ScriptLine *line = &script->lines[i];
        script_add(&wanted, line->t, line->kind, line->text);
        if (script_line_is_cue(line) && line->settled == self->now && typed->kind != COMMAND_MARK)
            t = line->t;
    }
    const ScriptLine *old = script_line_at(&wanted, t, typed->kind);
    if (old && typed->kind != COMMAND_MARK)
        script_remove(&wanted, old);
    script_add(&wanted, t, typed->kind, typed->text);
    reader_free(&self->track.reader);
    talk_edit(&self->talk, &wanted);
    script_free(&wanted);
    if (typed->kind == COMMAND_MARK)
        tape_mark(tape_of(self), travel_here(self->travel), typed->text);
    go_to(self, command_waits(typed->kind) ? t : self->now);
    show_frame(self);
    view_notify(&self->screen.state->view, false, "The script is changed; `save FILE` keeps it.");
}

static bool save(Presentation *self, const Command *typed, Problem *problem)
{
    ViewState *view = &self->screen.state->view;
    const bool edited = self->talk.rewordings && !self->travel->present;
    const TapeEdit edit = edited ? talk_as_edit(&self->talk) : (TapeEdit){0};
    if (!travel_save(self->travel, typed->text, edited ? &edit : NULL, problem))
        return false;
    if (self->lost_words && !self->travel->present) {
        char saved[MAX_TEXT];
        text_copy(saved, sizeof saved, view->notice);
        view_notify(view, true,
                    "%s It lacks what you typed while exploring; `gmpscope edit` adds that.",
                    saved);
    }
    return true;
}

/* Carries out a command without leaving the script, if it can. */
static bool steer(Presentation *self, const Command *typed)
{
    const CommandKind kind = typed->kind;
    const bool clicks = self->by_clicks || stop_after(self, -1) != NEVER;
    if (kind == COMMAND_PAUSE || kind == COMMAND_RESUME) {
        clock_of(self)->paused ^= true; /* whichever the presenter's own pause made the key mean */
        self->says_held = !self->by_clicks;
        self->stop = NEVER;
    } else if (kind == COMMAND_NEXT && (clicks || clock_of(self)->paused)) {
        click_forwards(self);
    } else if (kind == COMMAND_PREVIOUS && clicks) {
        click_back(self);
    } else if (command_is_scripted(kind)) {
        amend(self, typed);
    } else if (kind != COMMAND_REJOIN) {
        return false;
    }
    show_frame(self);
    return true;
}

static bool command(Screen *screen, const Command *typed, const char *line, Problem *problem)
{
    Presentation *self = (Presentation *)screen;
    const CommandKind kind = typed->kind;
    if (kind == COMMAND_SAVE)
        return save(self, typed, problem);
    if (self->presenting && steer(self, typed))
        return true;
    if (kind == COMMAND_REJOIN && screen->state->view.script == SCRIPT_LEFT) {
        present_from(self, self->now, self->by_clicks || !self->was_running);
        return true;
    }
    if (kind == COMMAND_RESTART && !self->travel->present) {
        travel_to(self->travel, (Spot){0, NEVER}, problem);
        clock_of(self)->paused = false;
        if (self->talk.track && !screen->state->playhead.narrator.listener) /* who needs events */
            present_from(self, 0, self->by_clicks);
        return true;
    }
    self->keep_theme |= kind == COMMAND_THEME;
    if (self->presenting && (kind == COMMAND_THEME || kind == COMMAND_SHOT || kind == COMMAND_QUIT))
        return screen_apply(screen, typed, problem);
    leave(self);
    self->lost_words |= !self->travel->present && command_is_scripted(kind) && kind != COMMAND_MARK;
    if (kind == COMMAND_MARK && !self->travel->present && self->talk.track)
        tape_mark(self->talk.track, travel_here(self->travel), typed->text);
    return self->player->calls->command(self->player, typed, line, problem);
}

static void next_cue(const Screen *screen, Text *out)
{
    const Presentation *self = (const Presentation *)screen;
    const Script *script = &self->talk.script;
    if (screen->state->view.script == SCRIPT_NONE) {
        self->player->calls->next_cue(self->player, out);
        return;
    }
    for (size_t i = 0; i < script->count && out->length == 0; i++) {
        const ScriptLine *line = &script->lines[i];
        if (line->t > self->now && command_is_caption(line->kind) && line->text[0])
            text_addf(out, "%s %s", command_info(line->kind)->name, line->text);
    }
}

static Nanos time_to_stop(const Screen *screen)
{
    const Presentation *self = (const Presentation *)screen;
    const Nanos stop = self->presenting ? stop_after(self, self->now) : NEVER;
    return stop == NEVER ? NEVER : stop - self->now;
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
        while (!self->finished && self->track.view.now < t)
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
    reader_free(&self->track.reader);
    talk_free(&self->talk);
    screen_free(self->player);
    free(self);
}

static bool has_cues(const Tape *tape)
{
    const uint8_t *cells = tape_outline(tape)->cells;
    return tape_mark_count(tape) > 0 || memchr(cells, OUTLINE_CAPTION, OUTLINE_CELLS);
}

Screen *presentation_or_player(Source *source, const ScreenOptions *options, Nanos wall)
{
    static const ScreenCalls calls = {update, command,    draw,     status,   destroy,     jump,
                                      skip,   mark_state, echo_key, next_cue, time_to_stop};
    Screen *player = player_new(source, options, wall);
    if (!source_is_history(source))
        return player;
    Presentation *self = memory_alloc(1, sizeof *self);
    *self = (Presentation){.screen = {&calls, player->state},
                           .player = player,
                           .travel = player_travel(player),
                           .unattended = options->unattended,
                           .keep_theme = options->keep_theme,
                           .by_clicks = options->paused && !options->unattended};
    /* A lesson that was recorded with no screen needs a track only to be clicked through. */
    const bool rehearse = self->by_clicks && !options->explore && has_cues(source->tape);
    Problem problem;
    if (talk_open(&self->talk, source->tape, rehearse, &problem) && !options->explore)
        present_from(self, 0, options->paused);
    return &self->screen;
}
