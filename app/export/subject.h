/* What is being exported: anything that is handed a wall time and draws itself into a grid. Each
 * kind's own struct starts with a Subject. The same calls must give the same screens, because an
 * export plays its subject more than once. */
#pragma once

#include "app/compare/match.h"
#include "app/player/player.h"

typedef struct Subject Subject;

/* How things stand. What it points to is valid until the next update. */
typedef struct {
    Nanos now; /* the playhead */
    uint64_t events;
    const char *title, *caption;
    const char *violation; /* a broken invariant, or "" */
    const Theme *theme;
    bool animating;
    bool finished; /* and its last caption has been read */
} Glance;

typedef struct {
    char name[MAX_NAME];
    Nanos t;
    MarkState state;
} SubjectMark;

typedef struct {
    /* As player_update, from wall time 0. The playhead should not pass `limit`. */
    Nanos (*update)(Subject *subject, Nanos wall, Nanos limit);
    /* Shows this view and this pane whatever it would show itself, unless they are the counts. */
    void (*draw)(const Subject *subject, Grid *grid, ViewKind view, Pane pane);
    Glance (*glance)(const Subject *subject);
    /* Gives a mark that is known so far; false past the last. May be NULL. */
    bool (*mark)(const Subject *subject, size_t index, SubjectMark *mark);
    /* Jumps ahead to a time, or to the end for NEVER, if that is quicker than playing. May be NULL.
     */
    void (*skip)(Subject *subject, Nanos t);
    /* Comes back to a time, if it has passed that in spite of the limit. May be NULL. */
    void (*pin)(Subject *subject, Nanos t);
    void (*free)(Subject *subject);
} SubjectCalls;

struct Subject {
    const SubjectCalls *calls;
};

/* A player on the source, which it takes over, with no one at the keyboard. `explore` is as in
 * PlayerOptions. */
Subject *subject_of_source(Source *source, const Theme *theme, bool explore);

/* A comparison, which it takes over. */
Subject *subject_of_match(Match *match);

Glance subject_glance_at(const Player *player);
