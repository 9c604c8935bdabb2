/* The screen that plays a comparison. */
#pragma once

#include "app/compare/plan.h"
#include "app/player/screen.h"

/* The plan must outlive it. */
Screen *comparison_screen_new(const ComparisonPlan *plan, const ScreenOptions *options, Nanos wall);
