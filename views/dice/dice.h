/* The dice view's panes. Each draws its own rule, into an area of any size. */
#pragma once

#include "views/scene.h"

/* The die, or both, and what came of the roll. */
void throw_draw(const Scene *scene, Rect area);
/* The latest rolls, a line each. */
void throw_draw_log(const Scene *scene, Rect area);

/* The faces so far against the fair line. */
void faces_draw(const Scene *scene, Rect area);

/* The exact odds beside the rates seen, and what the dice cost. */
enum { ODDS_HEIGHT = 4, ODDS_FULL_HEIGHT = 7 };
void odds_draw(const Scene *scene, Rect area);

/* A character sheet for each P: cards where they fit, and otherwise a table. */
enum { CARD_HEIGHT = 8, CARD_WIDTH = 22 };
void party_draw(const Scene *scene, Rect area);

/* Who robbed whom, and the columns that it wants if it may take `most`. */
void robberies_draw(const Scene *scene, Rect area);
int32_t robberies_width(const Model *model, int32_t most);

/* A P's tally, or for NO_ID the run's, without the roll whose die still tumbles. */
DiceTally dice_tally(const Scene *scene, int32_t p);

/* Whether this P's die tumbles. */
bool dice_is_rolling_for(const Scene *scene, int32_t p);

/* ROLE_GOOD for a face that passes and ROLE_BAD for one that fails; ROLE_DIM where a real program's
 * log leaves that open. */
Ink dice_ink_of_face(const Model *model, int32_t face);
