/* What a goroutine did over some time, from left to right. The height of the strip, as well as its
 * colour, says how near it was to running. */
#pragma once

#include "views/goroutines/rows.h"
#include "views/widgets/window.h"

enum { MOST_STRIPS = 64 };

typedef struct {
    const ModelG *g;
    Rect area;
} StripPlace;

/* Draws up to MOST_STRIPS of one width, in one pass over what the model remembers. What it has
 * forgotten stays blank. */
void strips_draw(const Scene *scene, const StripPlace *places, int32_t count, Window window);

/* The time that a G spent in each way. As in the stats, a sleep or a network wait ends when it
 * falls due, whenever that is noticed. */
typedef struct {
    Nanos in[DOING_NOTHING];
} TimeSpent;

/* Draws all that is remembered of one G's life, with the times along `axis`. */
TimeSpent strip_draw_life(const Scene *scene, const ModelG *g, Rect area, Rect axis);

/* One cell of a strip, for a legend. */
void strip_put_sample(Pen *pen, Doing doing);
