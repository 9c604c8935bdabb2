/* A Go program with the probe in it, as a source of events.
 *
 * A CPU cannot be slowed down, so in slow motion the program runs at full speed into a short
 * stretch of its time, and halts with its clock frozen while that stretch is played. */
#pragma once

#include "app/probe/build.h"
#include "app/source/source.h"
#include "app/watch/watch.h"

/* Takes the executable over. The source has no run until source_start. The outcome, which may be
 * NULL, is that of its last run, and is filled in when it is freed. */
Source *go_source_new(Executable executable, const Options *options, WatchOutcome *outcome,
                      Problem *problem);
