#include "tests/conformance/log.h"

#include <stdlib.h>

#include "engine/base/fatal.h"
#include "engine/base/memory.h"
#include "engine/engine.h"
#include "engine/model/model.h"

void log_add(Log *log, RecordKind kind, int64_t value, int32_t p, const char *text)
{
    log->records = memory_reserve(log->records, &log->capacity, log->count + 1, sizeof(Record));
    Record *record = &log->records[log->count++];
    *record = (Record){.kind = kind, .p = p, .value = value};
    text_copy(record->text, sizeof record->text, text);
}

void log_free(Log *log)
{
    free(log->records);
}

char *log_order(const Log *log)
{
    const size_t size = (log->count + 1) * MAX_NAME;
    Text order = text_in(memory_alloc(size, 1), size);
    for (size_t i = 0; i < log->count; i++)
        if (log->records[i].kind == RECORD_PRINT)
            text_addf(&order, "%s,", log->records[i].text);
    text_add(&order, log->ending == END_DONE       ? "(done)"
                     : log->ending == END_DEADLOCK ? "(deadlock)"
                     : log->ending == END_PANIC    ? "(panic)"
                                                   : "(stopped)");
    return order.data;
}

/* For each goroutine, when the wait that it is in falls due; or 0. */
typedef struct {
    Nanos *of;
    size_t capacity;
} DueTimes;

static void note(Log *log, DueTimes *dues, const Event *event, const Model *model)
{
    dues->of = memory_reserve(dues->of, &dues->capacity, (size_t)event->g + 1, sizeof(Nanos));
    Nanos *due = &dues->of[event->g];
    if (event->kind == EV_PRINT) {
        log_add(log, RECORD_PRINT, event->t, event->p, event->text);
    } else if (event->kind == EV_PARK && (event->how == WAIT_SLEEP || event->how == WAIT_NET)) {
        *due = event->value;
    } else if (event->kind == EV_RUN && *due != 0) {
        log_add(log, RECORD_LATE, event->t - *due, event->p,
                model_func_name(model, model_g(model, event->g)->func));
        *due = 0;
    }
}

Log log_of_engine(const Scenario *scenario, ClockKind clock, int64_t seed)
{
    EngineOptions options = {.settings = scenario->settings, .unattended = true};
    options.settings.clock = clock;
    options.settings.seed = seed;
    Engine *engine = engine_start(scenario, &options);
    engine_set_speed(engine, SECOND);
    Model *model = model_new(MODEL_FIGURES);
    Log log = {0};
    DueTimes dues = {0};
    while (!model->ended) {
        const Event *event = engine_peek(engine, NEVER);
        if (!event && clock == CLOCK_LOCKSTEP)
            fatal("%s stopped without an end", scenario->name);
        if (!event) {
            engine_idle(engine);
            continue;
        }
        if (!model_apply(model, event))
            fatal("%s broke an invariant at %s", scenario->name, model->violation);
        note(&log, &dues, event, model);
        engine_pop(engine);
    }
    log_add(&log, RECORD_THREADS, model->m_count, 0, "");
    if (model->watched.totals.gc_cycles == 1)
        log_add(&log, RECORD_PAUSES, model->watched.totals.pause_time, 0, "");
    log.ending = model->ending;
    free(dues.of);
    model_free(model);
    engine_stop(engine);
    return log;
}
