#include "tests/support/script.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

void script_play(Model *model, Event event)
{
    event.t = event.t == 0 ? model->now : event.t;
    if (!model_apply(model, &event)) {
        fail_msg("%s was refused: %s", event_name(event.kind), model->violation);
    }
}

void script_begin(Model *model, int32_t part, const char *name, int16_t procs)
{
    PLAY(model, EV_START, .other = part, .text = name);
    PLAY(model, EV_NAME, .how = NAME_SCENARIO, .text = "script");
    PLAY(model, EV_NAME, .how = NAME_FUNC, .other = FUNC_MAIN, .text = "main");
    PLAY(model, EV_NAME, .how = NAME_FUNC, .other = FUNC_WORKER, .text = "worker");
    PLAY(model, EV_NAME, .how = NAME_CHAN, .other = 0, .text = "jobs");
    PLAY(model, EV_NAME, .how = NAME_MUTEX, .other = 0, .text = "mu");
    PLAY(model, EV_SET, .other = SETTING_SEED, .value = 7);
    PLAY(model, EV_SET, .other = SETTING_PROCS, .value = procs);
    for (int16_t p = 0; p < procs; p++) {
        PLAY(model, EV_THREAD, .m = p);
        PLAY(model, EV_ACQUIRE, ON(p));
    }
}

Model *script_model(ModelDetail detail, int16_t procs)
{
    Model *model = model_new(detail);
    script_begin(model, 0, "", procs);
    return model;
}

void script_fill(Model *model, int16_t p, GId first, GId last)
{
    for (GId g = first; g <= last; g++) {
        PLAY(model, EV_SPAWN, .g = g, .p = p, .how = QUEUE_LOCAL, .other = FUNC_WORKER, .extra = g);
    }
}

void script_run(Model *model, int16_t p, GId g)
{
    script_fill(model, p, g, g);
    PLAY(model, EV_RUN, .g = g, ON(p), .how = FROM_LOCAL);
}
