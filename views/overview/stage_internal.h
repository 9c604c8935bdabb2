/* What the parts of the stage share while one frame is drawn. */
#pragma once

#include "views/overview/stage.h"
#include "views/widgets/queue.h"

/* The goroutines that the spotlight's event moved. The model already has them at their goal; the
 * stage keeps them out of sight until the animation has brought them there. */
typedef struct {
    const Event *event; /* the spotlight's, if it is still worth a path; or NULL */
    int32_t from, to;   /* a P's number, PLACE_GLOBAL, or NO_ID */
    uint32_t count;     /* 0 if nothing is moving between queues */
    bool from_ring;     /* they leave the head of `from`'s ring */
    bool departed, arrived;
} Flight;

/* Where a P or the global queue is drawn. A field that it has no room for is empty. */
typedef struct {
    Rect name, thread, running, next, length, queue;
} Fields;

typedef struct {
    const Scene *scene;
    Flight flight;
    QueueScale scale;
    bool close;  /* the rows touch */
    bool towers; /* only `name` and `queue` are known of each P */
    Rect inside, threads, waiting;
    Fields ps[MAX_PROCS], global;
} Stage;

/* --- rows.c --- */

/* Shares a row out. With `boxed`, it leaves room for the boxes of a diagram. */
Fields row_fields(const Model *model, Rect row, bool boxed);
void row_draw(const Stage *stage, const Fields *fields, int32_t p);
void row_draw_global(const Stage *stage);

/* The boxes and the words that make a row a diagram; `area` holds them all. */
enum { DIAGRAM_EXTRA_ROWS = 4 };
void row_draw_diagram(const Stage *stage, Rect area, int32_t p);

/* --- towers.c --- */

int32_t towers_least_height(const Scene *scene, int32_t width);
void towers_draw(Stage *stage, Rect area, bool with_global, uint32_t least_peak);

/* --- off_stage.c: what no P holds --- */

void waiting_draw(const Scene *scene, Rect area);
void threads_draw(const Scene *scene, Rect area);

/* Adds what a thread is doing: "in a syscall for 38ms". */
void thread_write_state(Text *out, const Scene *scene, int32_t m);

/* --- world.c: what holds up the whole program --- */

static inline bool p_is_stopped(const Model *model, int32_t p)
{
    return model->watched.paused && model->ps[p].state == P_IDLE;
}

/* A line on the collector or the machine, if there is something to say. Returns its columns. */
int32_t world_draw(const Scene *scene, Rect line);

/* --- looked.c --- */

/* One line on the selection. Returns the columns that it took. */
int32_t looked_draw(const Scene *scene, Rect line);

/* --- flight.c --- */

Flight flight_plan(const Scene *scene);

/* A queue as it should look at this point of the flight. `place` is a P's number or PLACE_GLOBAL.
 */
uint32_t flight_queue_length(const Stage *stage, int32_t place);
void flight_draw_queue(const Stage *stage, Rect area, int32_t place);

/* After all else: the path, and what travels on it. */
void flight_draw(const Stage *stage, Rect woken);

static inline int32_t middle_row(Rect area)
{
    return area.y + (area.height - 1) / 2;
}

/* A pen on that row. */
static inline Pen pen_in_middle(Grid *grid, Rect area)
{
    return pen_at(grid, area, (area.height - 1) / 2);
}
