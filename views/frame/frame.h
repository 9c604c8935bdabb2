/* The frame that all views share. */
#pragma once

#include "views/keys.h"
#include "views/scene.h"

/* The title, the state of the clock, and the house rules. */
void top_bar_draw(const Scene *scene, Rect line);

/* The same, but with the house rules of the runs that are compared. */
void top_bar_draw_compared(const Scene *scene, Rect line, const Model *const *models,
                           int32_t count);

/* On a tall screen, cuts a row off the top of the area for the views' tabs. Otherwise they share
 * the key line. */
void tab_row_draw(const Scene *scene, Rect *area);
bool tabs_have_own_row(const Scene *scene);

/* Unless `all_named`, only the current view has its name beside its digit. */
int32_t tabs_width(const Scene *scene, bool all_named);
void tabs_draw(const Scene *scene, Rect line, bool all_named, Ink digit_ink, Ink name_ink);

/* Whether the caption puts a question or asks for a throw, and does not merely wait. */
bool caption_asks(const Scene *scene);

/* Cuts the caption's rows off the top of `body`, and returns where to draw it. So that the view
 * does not jump about, a caption one row too long covers the view's first row instead. */
Rect caption_take_room(const Scene *scene, Rect *body);
void caption_draw(const Scene *scene, Rect area);

/* A caption that is a title card, in letters as large as the area allows. */
void card_draw(const Scene *scene, Rect area);

/* If the run has ended and the caption has other things to say, cuts rows off the bottom of `body`
 * and puts the result there. */
void result_draw(const Scene *scene, Rect *body);

/* The answer to a key or a command, over the last rows of the area. */
void notice_draw(const Scene *scene, Rect area);

/* Cuts the line for bottom_line_draw off the area. A bare screen has none. */
static inline Rect bottom_line_take_room(const ViewState *state, Rect *area)
{
    return rect_cut_bottom(area, state->bare ? 0 : 1);
}

/* The prompt if it is open, a notice if there is one, or else the keys that matter most just now.
 * The first two take the last rows of `above` if they need more than the line. */
void bottom_line_draw(const Scene *scene, Rect line, Rect above);

/* In a replay, covers the key line with the key that the presenter has just pressed. */
void pressed_key_draw(const Scene *scene, Rect line);

/* Cuts a row off the bottom of the area for the scrub bar, if that is to be shown. */
void scrub_bar_draw(const Scene *scene, Rect *area);

/* The ":" line. Its usage, completions and error cover the last rows of `above`. */
void prompt_draw(const Scene *scene, Rect line, Rect above);

/* One of several things that compete for room on a line. */
typedef struct {
    int32_t width;
    int32_t rank; /* 0 once it is dropped */
} Claim;

/* Drops the lowest ranks until the rest fit, and returns the width of those. */
int32_t claims_fit(Claim *claims, size_t count, int32_t room);
