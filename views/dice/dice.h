/* The dice view's panes. Each draws its own box, at any size. */
#pragma once

#include "views/scene.h"

/* The die, or both, and what came of the roll; with the earlier faces, if they are wanted. */
void throw_draw(const Scene *scene, Rect box, bool with_earlier);
/* The latest rolls, a line each. */
void throw_draw_log(const Scene *scene, Rect box);

/* The faces so far, against the DC and what a fair die would have given. Its bottom border has the
 * odds of a roll, if they are wanted. */
enum { FACES_LEAST_WIDTH = 44, FACES_LEAST_HEIGHT = 6 };
enum { FACES_NUMBERED_WIDTH = 68 }; /* from here every face has its number */
void faces_draw(const Scene *scene, Rect box, bool with_odds);

/* The exact odds beside the rates seen, and what the dice cost. */
enum { ODDS_HEIGHT = 5, ODDS_FULL_HEIGHT = 7 };
void odds_draw(const Scene *scene, Rect box);

/* The rules whose odds are on show: those of the latest or awaited roll, or before any, the
 * selected P's. Where sheets have a part in them, `whose` gets the pair. */
Settings dice_rules_on_show(const Scene *scene, Text *whose);

/* Under `victim manual`: each P with its queue and the thief's odds against it. */
enum { VICTIMS_LEAST_WIDTH = 36 };
void victims_draw(const Scene *scene, Rect box);

/* Under `score on`: the points of each part so far, in a box of three rows; and a finished run
 * against its rivals, with the parts before it. */
void score_draw_progress(const Scene *scene, Rect box);
void score_draw(const Scene *scene, Rect area);

/* A row for each P. */
enum { PARTY_WIDTH = 44 };
void party_draw(const Scene *scene, Rect box);

/* Who robbed whom, and the columns that it wants at a height. */
void robberies_draw(const Scene *scene, Rect box);
int32_t robberies_width(const Model *model, int32_t height);

/* The house rules with their keys, in as many columns as the height makes necessary. */
void rules_draw(const Scene *scene, Rect area);
int32_t rules_width(int32_t height, bool explained);
extern const KeyInfo RULES_KEYS[];

/* A P's tally, or for NO_ID the run's, without the roll whose die still tumbles. */
DiceTally dice_tally(const Scene *scene, int32_t p);

/* A pen on a box's bottom border. What it writes should begin and end with a space. */
static inline Pen dice_footer(Grid *grid, Rect box)
{
    return pen_at(grid, rect_inset(box, 2, 0), box.height < 3 ? -1 : box.height - 1);
}

/* Fills the share of the area's width, and the rest faintly. Anything above 0 shows. A bar that is
 * `packed` between others is a little lower than its row, so that they stay apart. */
void dice_draw_bar(Grid *grid, Rect area, Ink ink, double share, bool packed);

/* Returns the rows from one of `count` lines to the next, and cuts the area's top so that they
 * stand in its middle. */
int32_t dice_spread_rows(Rect *area, int32_t count);
