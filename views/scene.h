/* What every part of the screen draws from, and the tables of views and overlays. */
#pragma once

#include "views/canvas/draw.h"
#include "views/keys.h"
#include "views/view.h"

typedef struct {
    Grid *grid;
    const Model *model;
    const ViewState *state;
    int32_t lent_rows; /* that the view has had until now, and has given up for the result */
} Scene;

/* A view, or an overlay on top of one. To add one, define its descriptor in a folder of its own,
 * and name it in views/lists.h. */
typedef struct {
    const char *name; /* as `view` takes it; an overlay's is the command that opens and closes it */

    /* The area may have any size. A long caption may cover a view's first row, so that row should
     * hold no more than a heading. */
    void (*draw)(const Scene *scene, Rect area);
    /* Sees each of view_apply's commands first, and returns true if it has dealt with it. May be
     * NULL. */
    bool (*apply)(ViewState *state, const Model *model, const Command *command);
    /* The keys that mean something else here, up to a row with no key. May be NULL. */
    const KeyInfo *keys;
} ViewInfo;

#define DECLARE_VIEW(id) extern const ViewInfo id##_VIEW;
#define DECLARE_OVERLAY(id) extern const ViewInfo id##_OVERLAY;
ALL_VIEWS(DECLARE_VIEW)
ALL_OVERLAYS(DECLARE_OVERLAY)

/* NULL where there is none. */
const ViewInfo *view_info(ViewKind view);
const ViewInfo *overlay_info(Overlay overlay);

/* What is drawn for a view: a real Go program has some of its own. Never NULL. */
const ViewInfo *view_shown(ViewKind view, const Model *model);

/* How many Ps to show: a P that is being removed counts until it has gone. */
int32_t procs_in_use(const Model *model);

/* How many of those are worth their room: Go wakes the lowest idle P first, so all beyond some
 * number may never have been needed. It grows in steps of eight. */
int32_t procs_on_stage(const Scene *scene);

/* The selected P, kept within the run's; NO_ID before there are any. */
int32_t selected_proc(const ViewState *state, const Model *model);

/* "P2", or its character's name. */
Label proc_name(const Model *model, int32_t p);

/* The playhead, which is never behind the model and stops with the run. */
Nanos scene_now(const Scene *scene);

/* A moment on the model's clock as time into the run: in ms, or in µs where the run is played so
 * slowly that ms would hardly move. */
Label scene_stamp(const Scene *scene, Nanos moment);

/* The spotlight's note, if it is on an event of this kind; else NULL. */
const Note *scene_spotlight(const Scene *scene, EventKind kind);

/* A roll's die tumbles until the spotlight has got this far, and nothing gives its face away. */
enum { DIE_LANDS = 450 };
bool scene_die_is_rolling(const Scene *scene);

/* Adds the note's sentence, or only its first half while its die tumbles. */
void scene_sentence(Text *out, const Scene *scene, const Note *note);

/* The colour of a kind of event: in its sentence, its path and its mark. */
Ink ink_of_event(const Event *event);

/* Where `select next`, `previous` or `select ROW` moves a cursor that is on `row` of `count`,
 * counted from 0; `pan` moves it by a page. Returns false for any other command. */
bool cursor_move(int32_t *row, int32_t count, const Command *command);

/* The first row to show of `count`, so that the cursor's is in the middle of `shown`. */
static inline int32_t cursor_top(int32_t row, int32_t shown, int32_t count)
{
    return int_clamp(row - shown / 2, 0, count - shown);
}

static inline bool target_is(Target target, TargetKind kind, uint32_t id)
{
    return target.kind == kind && target.id == id;
}
