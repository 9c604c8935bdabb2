/* Running without a screen: any source, written out as text or JSON. */
#pragma once

#include "app/cli/options.h"
#include "app/source/source.h"

/* Pours the source, which it frees, to standard output in the options' format. Prints its own
 * errors. SIGINT and SIGTERM end the run as `quit` while it lasts. */
Status headless_run(Source *source, const Options *options);

/* Whether the run ended in a deadlock, a panic or at a limit; if so, the problem says how and
 * where. */
bool headless_run_failed(const Model *model, const char *file, Problem *problem);
