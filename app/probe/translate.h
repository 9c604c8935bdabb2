/* Turns the probe's records into the engine's events. It folds each event into a model of its own
 * before giving it out, so that one that contradicts the others is never shown. */
#pragma once

#include "app/probe/shared.h"
#include "engine/import/go_files.h"
#include "engine/scenario/scenario.h"

typedef struct Translator Translator;
typedef struct Model Model;

/* All that it points to must outlive the translator. */
typedef struct {
    const GoFiles *files;
    const Scenario *scenario;
    const char *go; /* "Go 1.26.1" */
    Settings settings;
    Nanos epoch; /* the events' time when the user's code begins */

    /* Hears of each event that the model has just folded. It may be NULL. */
    void (*hear)(void *context, const Event *event, const Model *model);
    void *context;
} TranslatorOptions;

Translator *translator_new(const TranslatorOptions *options);
void translator_free(Translator *translator);

/* Takes a record, after which lie the rest of its record_slots. */
void translator_add(Translator *translator, const Record *record);

/* Gives out what it holds back in case the next record belongs with it. */
void translator_flush(Translator *translator);

/* Takes bytes that the program wrote, before the records that say whose they are; and gives out, as
 * no goroutine's, those that it still has. */
void translator_add_output(Translator *translator, OutputStream stream, const char *bytes,
                           size_t size);
void translator_release_output(Translator *translator);
size_t translator_output_held(const Translator *translator, OutputStream stream);

/* Adds an event of the caller's own, at the present time. */
void translator_emit(Translator *translator, Event event);

/* No later event is earlier than this. */
void translator_advance(Translator *translator, Nanos t);

/* End the run: as the program's last record and its wait status say, or in the caller's words. */
void translator_finish(Translator *translator, int status);
void translator_end(Translator *translator, Ending ending, const char *why);

/* The next event, valid until the next call of any function here; or NULL. */
const Event *translator_peek(Translator *translator);
void translator_pop(Translator *translator);

/* The state after all the records so far. Before translator_has_begun it is Go's start-up. */
const Model *translator_model(const Translator *translator);
bool translator_has_begun(const Translator *translator);

/* Why it takes no more records, or NULL. */
const char *translator_fault(const Translator *translator);

/* Between the program's clock and the events' time. NEVER stays NEVER. */
Nanos translator_event_time(const Translator *translator, Nanos clock);
Nanos translator_clock_time(const Translator *translator, Nanos t);

/* Go's id of a thread of the model. */
int32_t translator_thread_id(const Translator *translator, int32_t m);

/* An event of no G. */
static inline Event event_on(EventKind kind, uint32_t how, int32_t p, int32_t m)
{
    return (Event){.kind = (uint8_t)kind,
                   .how = (uint8_t)how,
                   .p = (int16_t)p,
                   .m = (int16_t)m,
                   .other = NO_ID};
}

static inline Event event_saying(EventKind kind, uint32_t how, int32_t other, const char *text)
{
    return (Event){.kind = (uint8_t)kind,
                   .how = (uint8_t)how,
                   .p = NO_ID,
                   .m = NO_ID,
                   .other = other,
                   .text = text};
}
