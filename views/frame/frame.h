/* The frame that all views share. */
#pragma once

#include "views/keys.h"
#include "views/scene.h"

/* The title, and the state of the clock, the dice and the seed. */
void top_bar_draw(const Scene *scene, Rect line);

/* Cuts the caption's rows off the top of `body`, and returns where to draw it. So that the view
 * does not jump about, a caption one row too long covers the view's first row instead. */
Rect caption_take_room(const Scene *scene, Rect *body);
void caption_draw(const Scene *scene, Rect area);

/* If the run has ended and the caption has other things to say, cuts rows off the bottom of `body`
 * and puts the result there. */
void result_draw(const Scene *scene, Rect *body);

/* The answer to a key or a command, over the last rows of the area. */
void notice_draw(const Scene *scene, Rect area);

/* The prompt, if it is open; or else the keys that matter most just now, and any notice. Those two
 * cover the last rows of `above` and of `body`. */
void bottom_line_draw(const Scene *scene, Rect line, Rect above, Rect body);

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
