/* The speaker's own screen, on a second terminal: the note, what comes next, and a clock. It sets
 * no mode there, so there is nothing to restore however the program ends. */
#pragma once

#include "app/player/screen.h"

typedef struct Speaker Speaker;

/* NULL and the problem unless the path is a terminal other than the dashboard's. */
Speaker *speaker_open(const char *path, Problem *problem);
void speaker_close(Speaker *speaker);

/* Brings it up to date, and returns the wall time at which to call again. It never waits for the
 * terminal, and the talk goes on if that is closed. The clock starts once the run moves or a key
 * is `pressed`. */
Nanos speaker_show(Speaker *speaker, Screen *screen, Nanos wall, bool pressed);
