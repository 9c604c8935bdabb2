/* The timeline's lines from each steal's victim to its thief. */
#pragma once

#include "views/scene.h"
#include "views/widgets/window.h"

/* Some Ps' lanes, one under another. */
typedef struct {
    Rect area;
    int32_t first, count; /* of the Ps */
    int32_t pitch;        /* the rows that each has */
    int32_t lane_rows;    /* the last so many of those are its lane */
} ProcRows;

static inline Rect proc_rows_of(const ProcRows *rows, int32_t p)
{
    return rect_part(rows->area, 0, (p - rows->first) * rows->pitch, rows->area.width, rows->pitch);
}

/* Draws over the lanes. Where there are too many steals to tell apart, it connects only those of
 * the selected P, or none. Returns whether it drew any. */
bool steals_draw(const Scene *scene, const ProcRows *rows, Window window);

/* What a line starts with, on the victim's lane. */
uint32_t steals_victim_sign(const Grid *grid);
