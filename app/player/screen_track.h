/* A tape's second track: what the audience saw, and when by the wall clock. It is written down as
 * changes of state, not as the commands behind them, so a replay looks the same whatever a later
 * version makes of pacing, and has nothing in it that could be run. */
#pragma once

#include "app/player/screen.h"
#include "engine/record/reader.h"

/* What an ENTRY_SCREEN's `other` says has changed. Recordings store these numbers: only ever add at
 * the end. A reader passes over those that it does not know. */
typedef enum {
    CHANGE_POSITION,
    CHANGE_SPOTLIT, /* the number of the event in the spotlight, or 0 */
    CHANGE_THEME,
    CHANGE_KEY,
    CHANGE_END,
    CHANGE_NOW,
    CHANGE_PROGRESS,
    CHANGE_PLAY,
    CHANGE_SPEED,
    CHANGE_PACE,
    CHANGE_CAPTION,
    CHANGE_NOTICE,
    CHANGE_NOTICE_IS_ERROR,
    CHANGE_VIEW,
    CHANGE_OVERLAY,
    CHANGE_OVERLAY_ROW,
    CHANGE_PANES,
    CHANGE_SELECTED_P,
    CHANGE_SELECTED_KIND,
    CHANGE_SELECTED_ID,
    CHANGE_POINTED_KIND,
    CHANGE_POINTED_ID,
    CHANGE_TIMELINE_SPAN,
    CHANGE_TIMELINE_END,
    CHANGE_SORT,
    CHANGE_FILTER,
    CHANGE_SCRUB,
    CHANGE_ROW,
    CHANGE_MARK, /* was set, at the position `value` */
    CHANGE_NOTICE_IS_GREETING,
    CHANGE_CARD,
    CHANGE_NOTE,
    CHANGE_COUNT
} Change;

/* For the changes that are members of a ViewState: takes one from an entry, whose value need not be
 * trusted; and copies them all. */
void screen_track_read(ViewState *view, const Event *entry);
void screen_track_copy(ViewState *to, const ViewState *from);

/* Reads a track an instant at a time. Its times are *playing times*: the presenter's wall clock. */
typedef struct {
    Reader reader;
    Nanos t; /* of the latest instant */
    ViewState view;
    uint64_t position, spotlit;
} TrackReader;

/* Starts one that is zeroed or in use. Release it with reader_free. */
void track_start(TrackReader *track, Tape *tape);

/* When the next instant is, or NEVER. It is never before the latest. */
Nanos track_next_time(TrackReader *track);

/* Takes the next change into the reader's state, and returns it; or NULL if it is later than t. */
const Event *track_take(TrackReader *track, Nanos t);

/* Whether no animation is running at the latest instant. */
static inline bool track_is_at_rest(const TrackReader *track)
{
    return track->spotlit == 0 || track->view.spotlight.progress == SPOTLIGHT_DONE;
}

/* A zeroed one has written nothing. */
typedef struct {
    Tape *tape;              /* to write to; NULL for that of the state's source */
    Nanos began, written_at; /* wall times */
    bool begun, primed;

    /* As last written. */
    uint64_t keyframes, marks_made; /* the tape's counts */
    uint64_t position, spotlit;
    ViewState view;
    char theme[MAX_NAME];
} ScreenTrack;

/* Writes what has changed. While only the playhead and the
 * animation move, and more will come `soon`, it writes no more often than a screen would show. */
void screen_track_write(ScreenTrack *track, const ScreenState *state, uint64_t position, bool soon);

/* Writes a change that is no part of the state: a key, or the end. */
void screen_track_add(ScreenTrack *track, const ScreenState *state, Change change, int64_t value,
                      const char *text);
