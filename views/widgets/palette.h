/* What the goroutines' colours mean. Each has its function's. Where one function is all there is
 * besides main, each has that of the P on which it was started, so that stealing shows as mixing.
 */
#pragma once

#include "views/scene.h"

/* For a ModelG's or a Span's `func` and `home`. */
Ink palette_ink(const Scene *scene, int32_t func, uint32_t home);

/* For a goroutine that is alive or has lately finished; the text's for any other. */
Ink palette_ink_of_g(const Scene *scene, GId g);

/* The legend, at the right end of a line such as a box's top, in as much of it as is needed. */
void palette_draw_legend(const Scene *scene, Rect line);

/* The columns that it takes of so many. */
int32_t palette_legend_width(const Scene *scene, int32_t room);
