/* The views, the overlays and the overview's panes. Each list makes its enum and its table.
 * Recordings store the positions: only ever add at the end. */
#pragma once

#include <stdint.h>

/* X(NAME) stands for VIEW_NAME, and for the ViewInfo NAME_VIEW in the view's own folder. Its key is
 * its position, from 1. */
#define ALL_VIEWS(X) X(OVERVIEW) X(DICE) X(TIMELINE) X(STATS) X(GOROUTINES) X(SOURCE) X(SYNC)

/* Likewise for OVERLAY_NAME and NAME_OVERLAY. */
#define ALL_OVERLAYS(X) X(HELP) X(SETTINGS) X(LESSONS)

// clang-format off
#define ALL_PANE_NAMES(X) \
    X(PROCS, "procs") X(GLOBAL, "global") X(WAITING, "waiting") X(THREADS, "threads") \
    X(DICE, "dice") X(QUEUES, "queues") X(TOTALS, "totals") X(STORY, "story") \
    X(LOOKED, "looked") X(SOURCE, "source") X(SYNC, "sync") X(OUTPUT, "output")
// clang-format on

#define VIEW_CONSTANT(id) VIEW_##id,
#define OVERLAY_CONSTANT(id) OVERLAY_##id,
#define PANE_CONSTANT(id, name) PANE_##id,

typedef enum { ALL_VIEWS(VIEW_CONSTANT) VIEW_COUNT } ViewKind;
typedef enum { OVERLAY_NONE, ALL_OVERLAYS(OVERLAY_CONSTANT) OVERLAY_COUNT } Overlay;
typedef enum { ALL_PANE_NAMES(PANE_CONSTANT) PANE_COUNT } Pane;

enum { ALL_PANES = (1 << PANE_COUNT) - 1 };

/* A set with every pane of gmpscope 0.1.0 meant all, and so it has the later ones too. */
static inline uint32_t panes_widen(uint32_t panes)
{
    enum { FIRST_PANES = (1 << (PANE_SOURCE + 1)) - 1 };
    return (panes & FIRST_PANES) == FIRST_PANES ? ALL_PANES : panes;
}
