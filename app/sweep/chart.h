/* A sweep's results as a picture for a slide, with a panel for each measure. */
#pragma once

#include "app/sweep/sweep.h"
#include "themes/theme.h"

/* Whether a chart of the planned sweep can be written there. It is for before the runs. */
bool chart_check(const Sweep *sweep, const char *path, bool replace, Problem *problem);

bool chart_write(const Sweep *sweep, const char *path, bool replace, const Theme *theme,
                 Text *warning, Problem *problem);
