/* The names of Gs, Ms and Ps. Each can be clicked, and shows if it is selected or pointed at. The
 * pointer goes in the cell before the name, so leave that one blank. */
#pragma once

#include "views/scene.h"

/* `look` is 0, or INK_REVERSE for a goroutine that runs or has just moved. */
Rect chip_g(Pen *pen, const Scene *scene, GId g, Ink look);
Rect chip_m(Pen *pen, const Scene *scene, int32_t m);
Rect chip_p(Pen *pen, const Scene *scene, int32_t p);

/* Whether the chip of this P, M or G has been drawn. */
bool chip_is_on_screen(const Grid *grid, Target target);

/* The columns that a letter and this number take. */
int32_t chip_width(uint64_t id);

/* A queue's chips, oldest first, flowing over the area's rows; of too many, the oldest, "…" and
 * the newest. The cost depends on the area alone. Returns the last thing drawn, or an empty
 * rectangle at the start. */
typedef struct {
    GList list;
    uint32_t unseen; /* of the newest: left out, as they are still on their way */
    uint32_t fresh;  /* of the newest: highlighted */
} QueueChips;
Rect chip_queue(const Scene *scene, Rect area, QueueChips queue);

/* A pane's rule and title, marked if a caption points at it. Returns the area below. */
Rect pane_rule(const Scene *scene, Rect area, Pane pane, const char *title, const char *figure);

/* As draw_pane, for one of the overview's panes: it is marked if a caption points at it. */
Rect pane_box(const Scene *scene, Rect area, Pane pane, const char *title, const char *figure);

/* The name of a pane that is a part of another's box, marked likewise. */
Rect part_label(Pen *pen, const Scene *scene, Pane pane, const char *name);
