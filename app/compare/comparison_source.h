/* The source that runs both sides of a comparison in lockstep, and gives their events in the order
 * of their times. Its model is that of the side whose event is next. */
#pragma once

#include "app/compare/plan.h"
#include "app/source/source.h"

/* Starts both sides at time 0. The plan must outlive the source. For a screen, neither side runs
 * far ahead of the other, where a command would have to follow it. */
Source *comparison_source_new(const ComparisonPlan *plan, ModelDetail detail, bool for_screen);

/* How the sides stand. The caller may fill in what is expected of them, and `stepped`. */
Comparison *comparison_of(const Source *source);

/* Whose event has been peeked. */
int32_t comparison_source_side(const Source *source);

/* How far the engines have run. A command reaches both at that time, once it has been read. */
Nanos comparison_source_reach(const Source *source);
