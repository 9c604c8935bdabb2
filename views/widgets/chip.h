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

/* As draw_pane, for one of the overview's panes: it is marked if a caption points at it. */
Rect pane_box(const Scene *scene, Rect area, Pane pane, const char *title, const char *figure);

/* The name of a pane that is a part of another's box, marked likewise. */
Rect part_label(Pen *pen, const Scene *scene, Pane pane, const char *name);
