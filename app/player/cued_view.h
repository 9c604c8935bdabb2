/* Cues change the screen as the playhead passes them, and a jump passes none. So a jump works out
 * what the cues had made of the screen at either end, and changes whatever differs. That leaves the
 * user's own choices alone. */
#pragma once

#include "app/source/source.h"
#include "engine/record/active_cues.h"
#include "views/view.h"

typedef struct {
    ViewState view;
    char theme[MAX_TEXT]; /* "" if no cue chose one */
    bool view_by_cue, asking;
} CuedView;

/* For a source that is at this position of its tape, with these cues. */
void cued_view_find(CuedView *cued, const Source *source, const ActiveCues *cues,
                    uint64_t position);

/* Changes in the view what differs between the two. */
void cued_view_apply(ViewState *view, const ViewState *was, const ViewState *is);
