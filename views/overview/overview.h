/* The overview's panes, and what they share while one frame is drawn. */
#pragma once

#include "views/scene.h"

/* The goroutines that the spotlight's event moved. The model already has them at their goal; the
 * panes keep them out of sight until the animation has brought them there. */
typedef struct {
    int32_t from, to; /* a P's number, PLACE_GLOBAL, or NO_ID */
    uint32_t count;   /* 0 if nothing is moving between queues */
    bool from_ring;   /* they leave the head of `from`'s ring */
    bool departed, arrived;
    int32_t width; /* of the convoy */
} Flight;

/* Where a P, the global queue or the list of threads was drawn; all zero if it was not. */
typedef struct {
    Rect name, running, queue;
    Rect last;   /* the end of what the queue holds */
    int32_t gap; /* a column after `running` that is kept clear for paths */
} Anchor;

typedef struct {
    const Scene *scene;
    Flight flight;
    Anchor ps[MAX_PROCS], global, threads;
    bool one_column; /* every P has a whole row, so paths can run between them */
    Rect heading;    /* the row above the Ps' rows; empty over a heat map */
} Overview;

/* The columns after a P's queue that are kept clear for a path to turn in. */
enum { PATH_WIDTH = 4 };

/* Draws a pane, with its rule, into an area that is not empty. To add one, give it a row in
 * overview.c. */
typedef void PaneDraw(Overview *overview, Rect area);
PaneDraw procs_draw, global_draw, waiting_draw, threads_draw, charts_draw, totals_draw, story_draw,
    looked_draw, history_draw, source_draw;

/* A name and its figure, on a row that it cuts off the top of the area. */
void totals_draw_one(const Scene *scene, Rect *area, const char *name, const char *figure);

/* The rows that the Ps take at this width, if they should not take more than `most`. */
int32_t procs_height(const Model *model, int32_t width, int32_t most);

/* One P on one line, in as much detail as its width allows, and the heading for such lines. */
void proc_row_draw(Overview *overview, Rect line, int32_t p);
void proc_row_draw_heading(const Overview *overview, Rect line, Ink ink);
int32_t proc_row_least_width(const Model *model);

/* Too many Ps for a line each: a tile each, and the selected one's line below. */
void heat_map_draw(Overview *overview, Rect area);
int32_t heat_map_height(const Model *model, int32_t width, int32_t most);

/* Adds what a thread is doing: "in a syscall for 38ms". */
void thread_write_state(Text *out, const Scene *scene, int32_t m);

/* Before the panes are drawn, and after. */
Flight flight_plan(const Scene *scene);
void flight_draw(const Overview *overview);

/* The handoff that is being shown for this P, or NULL. */
const Event *flight_handoff(const Overview *overview, int32_t p);

/* Whether a path starts where this P's running goroutine was. */
bool flight_leaves_seat(const Overview *overview, int32_t p);

/* A queue as it should look at this point of the flight: draws its chips, notes them in the anchor,
 * and gives its length. `place` is a P's number or PLACE_GLOBAL. */
void flight_draw_queue(Overview *overview, Anchor *anchor, int32_t place);
uint32_t flight_queue_length(const Overview *overview, int32_t place);
