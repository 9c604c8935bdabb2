/* Draws on a thread of its own, so that a slow terminal holds up nothing else. Frames that come
 * while one is being written are dropped, all but the latest. */
#pragma once

#include "app/terminal/display.h"

typedef struct DrawThread DrawThread;

/* Until draw_thread_stop, the caller may neither draw nor write to the terminal. */
DrawThread *draw_thread_start(Display *display);

/* Takes the frame for display_show, and returns at once. */
void draw_thread_show(DrawThread *thread, DisplayFrame frame);

/* Waits for the frame that is being written, and frees the thread. */
void draw_thread_stop(DrawThread *thread);
