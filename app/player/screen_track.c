#include "app/player/screen_track.h"

#include <stddef.h>
#include <string.h>

static const Nanos SHORTEST_FRAME = 30 * MILLISECOND; /* in wall time */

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
static const Member MEMBERS[CHANGE_COUNT] = {
    [CHANGE_NOW] = MEMBER(now, 0, NEVER / 2),
    [CHANGE_PROGRESS] = MEMBER(spotlight.progress, 0, SPOTLIGHT_DONE),
    [CHANGE_PLAY] = MEMBER(play, 0, PLAY_ENDED),
    [CHANGE_SPEED] = MEMBER(speed, 1, 1000 * SECOND),
    [CHANGE_PACE] = MEMBER(pace, 0, 1),
    [CHANGE_CAPTION] = MEMBER(caption, 0, 0),
    [CHANGE_NOTICE] = MEMBER(notice, 0, 0),
    [CHANGE_NOTICE_IS_ERROR] = MEMBER(notice_is_error, 0, 1),
    [CHANGE_VIEW] = MEMBER(view, 0, VIEW_COUNT - 1),
    [CHANGE_OVERLAY] = MEMBER(overlay, 0, OVERLAY_SETTINGS), /* the lessons were the presenter's */
    [CHANGE_OVERLAY_ROW] = MEMBER(overlay_row, 0, INT16_MAX),
    [CHANGE_PANES] = MEMBER(panes, 0, ALL_PANES),
    [CHANGE_SELECTED_P] = MEMBER(selected_p, 0, MAX_PROCS - 1),
    [CHANGE_SELECTED_KIND] = MEMBER(selected.kind, 0, TARGET_G),
    [CHANGE_SELECTED_ID] = MEMBER(selected.id, 0, INT32_MAX),
    [CHANGE_POINTED_KIND] = MEMBER(pointed.kind, 0, TARGET_MUTEX),
    [CHANGE_POINTED_ID] = MEMBER(pointed.id, 0, INT32_MAX),
    [CHANGE_TIMELINE_SPAN] = MEMBER(timeline_span, 0, NEVER / 1024),
    [CHANGE_TIMELINE_END] = MEMBER(timeline_end, 0, NEVER),
    [CHANGE_SORT] = MEMBER(sort, 0, SORT_COUNT - 1),
    [CHANGE_FILTER] = MEMBER(filter, 0, 0),
    [CHANGE_ROW] = MEMBER(row, 0, MAX_SCENARIO_BYTES),
    [CHANGE_NOTICE_IS_GREETING] = MEMBER(notice_is_greeting, 0, 1),
    [CHANGE_CARD] = MEMBER(caption_is_card, 0, 1),
    [CHANGE_NOTE] = MEMBER(note, 0, 0),
    [CHANGE_SCRUB] = MEMBER(scrub.wanted, 0, 1),
};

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

void screen_track_read(ViewState *view, const Event *entry)
{
    if (entry->other < CHANGE_NOW || entry->other >= CHANGE_COUNT ||
        MEMBERS[entry->other].size == 0)
        return;
    const Member *member = &MEMBERS[entry->other];
    const bool allowed = entry->value >= member->least && entry->value <= member->most;
    if (member->most == 0)
        text_copy((char *)view + member->offset, member->size, entry->text);
    else
        put_number(view, member, allowed ? entry->value : member->least);
    view->panes = panes_widen(view->panes);
}

void track_start(TrackReader *track, Tape *tape)
{
    reader_start_presentation(&track->reader, tape);
    track->view = view_initial();
    track->position = track->spotlit = 0;
    track->t = 0;
}

Nanos track_next_time(TrackReader *track)
{
    const Event *entry = reader_peek(&track->reader);
    return entry ? nanos_max(track->t, nanos_min(entry->t, NEVER / 4)) : NEVER;
}

const Event *track_take(TrackReader *track, Nanos t)
{
    const Event *entry = reader_peek(&track->reader);
    if (!entry || track_next_time(track) > t)
        return NULL;
    track->t = track_next_time(track);
    if (entry->other == CHANGE_POSITION)
        track->position = (uint64_t)entry->value;
    if (entry->other == CHANGE_SPOTLIT)
        track->spotlit = (uint64_t)entry->value;
    screen_track_read(&track->view, entry);
    reader_pop(&track->reader);
    return entry;
}

void screen_track_copy(ViewState *to, const ViewState *from)
{
    for (const Member *member = MEMBERS; member < MEMBERS + CHANGE_COUNT; member++)
        memcpy((char *)to + member->offset, get_text(from, member), member->size);
}

void screen_track_add(ScreenTrack *track, const ScreenState *state, Change change, int64_t value,
                      const char *text)
{
    const Nanos wall = state->playhead.clock.wall;
    track->began = track->begun ? track->began : wall;
    track->begun = true;
    tape_add(track->tape ? track->tape : state->playhead.source->tape,
             &(Event){.kind = ENTRY_SCREEN,
                      .t = nanos_max(wall - track->began, 0),
                      .other = (int32_t)change,
                      .value = value,
                      .text = text});
}

static bool differs(const ViewState *was, const ViewState *is, Change change)
{
    const Member *member = &MEMBERS[change];
    if (member->size == 0)
        return false;
    return member->most == 0 ? strcmp(get_text(was, member), get_text(is, member)) != 0
                             : get_number(was, member) != get_number(is, member);
}

static void write_marks(ScreenTrack *track, const ScreenState *state)
{
    const Tape *tape = state->playhead.source->tape;
    const size_t count = tape_mark_count(tape);
    const uint64_t fresh = tape_marks_made(tape) - track->marks_made;
    for (size_t i = fresh < count ? count - (size_t)fresh : 0; i < count; i++) {
        const Mark *mark = tape_mark_at(tape, i);
        screen_track_add(track, state, CHANGE_MARK, (int64_t)mark->at.position, mark->name);
    }
    track->marks_made += fresh;
}

void screen_track_write(ScreenTrack *track, const ScreenState *state, uint64_t position, bool soon)
{
    const ViewState *view = &state->view;
    const Tape *tape = state->playhead.source->tape;
    const Nanos wall = state->playhead.clock.wall;
    const bool all = !track->primed || tape_keyframe_count(tape) != track->keyframes;
    const bool new_theme = strcmp(track->theme, state->theme.name) != 0;
    bool urgent = all || new_theme || !soon || wall - track->written_at >= SHORTEST_FRAME ||
                  tape_marks_made(tape) != track->marks_made;
    for (Change change = CHANGE_PLAY; change < CHANGE_COUNT && !urgent; change++)
        urgent = differs(&track->view, view, change);
    if (!urgent)
        return;

    const uint64_t spotlit = view->spotlight.on ? view->spotlight.note.number : 0;
    if (all || position != track->position)
        screen_track_add(track, state, CHANGE_POSITION, (int64_t)position, NULL);
    if (all || spotlit != track->spotlit)
        screen_track_add(track, state, CHANGE_SPOTLIT, (int64_t)spotlit, NULL);
    if (all || new_theme)
        screen_track_add(track, state, CHANGE_THEME, 0, state->theme.name);
    for (Change change = CHANGE_NOW; change < CHANGE_COUNT; change++) {
        const Member *member = &MEMBERS[change];
        if ((all && member->size > 0) || differs(&track->view, view, change))
            screen_track_add(track, state, change, member->most ? get_number(view, member) : 0,
                             member->most ? NULL : get_text(view, member));
    }
    write_marks(track, state);

    text_copy(track->theme, sizeof track->theme, state->theme.name);
    track->view = *view;
    track->position = position;
    track->spotlit = spotlit;
    track->keyframes = tape_keyframe_count(tape);
    track->written_at = wall;
    track->primed = true;
}
