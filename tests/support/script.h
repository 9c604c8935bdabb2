/* Writing a run by hand, event by event, for tests of the model and of what reads it. */
#pragma once

#include "engine/model/model.h"

enum { FUNC_MAIN, FUNC_WORKER };

/* An event with its unused ids as event.h says. The arguments' initialisers override those. */
#pragma GCC diagnostic ignored "-Woverride-init"
#define EVENT(...) ((Event){.p = NO_ID, .m = NO_ID, .other = NO_ID, .kind = __VA_ARGS__})
#define GS(...) .gs = (const GId[]){__VA_ARGS__}, .count = COUNT_OF(((GId[]){__VA_ARGS__}))
#define ON(id) .p = (id), .m = (id)

/* Folds an event, at the model's time if its own is 0, and fails the test if it is refused. */
void script_play(Model *model, Event event);
#define PLAY(model, ...) script_play(model, EVENT(__VA_ARGS__))

/* Starts a part with functions main and worker, a channel jobs and a mutex mu, in which each Mn
 * holds Pn. */
void script_begin(Model *model, int32_t part, const char *name, int16_t procs);
Model *script_model(ModelDetail detail, int16_t procs);

/* Spawns workers first..last into p's ring; worker Gn is worker#n. */
void script_fill(Model *model, int16_t p, GId first, GId last);

/* Spawns a worker and runs it on p. */
void script_run(Model *model, int16_t p, GId g);
