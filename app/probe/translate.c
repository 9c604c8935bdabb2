/* The way in and out of the translator, the names, and the end of the run. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "app/probe/translator.h"

static const Nanos LATEST_TIME = NEVER / 8;

Translator *translator_new(const TranslatorOptions *options)
{
    Translator *translator = memory_alloc(1, sizeof *translator);
    translator->options = *options;
    translator->model = model_new(MODEL_FIGURES);
    translator->now = options->epoch;
    translator->main.text = memory_copy_text("main.main");
    translator->main.line = options->files->main_line;
    translator->join_count = 1;
    translate_opening(translator, 1);
    return translator;
}

static void free_names(Name *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(names[i].text);
}

void translator_free(Translator *translator)
{
    if (!translator)
        return;
    free_names(translator->funcs, PROBE_FUNCS);
    free_names(&translator->main, 1);
    free_names(translator->reasons, PROBE_REASONS);
    free_names(translator->pauses, PROBE_PAUSES);
    translate_free_sync(translator);
    id_map_free(&translator->threads);
    free(translator->written[OUTPUT_STDOUT].bytes);
    free(translator->written[OUTPUT_STDERR].bytes);
    outbox_free(&translator->outbox);
    model_free(translator->model);
    free(translator);
}

void translate_refuse(Translator *translator, const char *format, ...)
{
    if (translator->fault[0])
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(translator->fault, sizeof translator->fault, format, arguments);
    va_end(arguments);
}

/* After a fault, only the run's opening, the program's output, answers and the end come out. */
static bool outlasts_faults(const Event *event)
{
    return event_opens_run(event) || event->kind == EV_OUTPUT || event->kind == EV_COMMAND ||
           event->kind == EV_END;
}

void translator_emit(Translator *translator, Event event)
{
    if (translator->fault[0] && !outlasts_faults(&event))
        return;
    const Payload payload = event_payload(event.kind);
    event.t = translator->now;
    if (payload == PAYLOAD_TEXT)
        event.count = (uint32_t)strlen(event.text);
    if (!model_apply(translator->model, &event)) {
        translate_refuse(translator, "the program contradicts itself at %s",
                         translator->model->violation);
        return;
    }
    if (!translator->begun)
        return;
    if (payload == PAYLOAD_NONE)
        *outbox_add(&translator->outbox) = event;
    else
        outbox_push(&translator->outbox, &event);
    if (translator->options.hear)
        translator->options.hear(translator->options.context, &event, translator->model);
}

int32_t translate_name(Translator *translator, NameKind kind, Name *name)
{
    if (name->announced)
        return name->index;
    const Model *model = translator->model;
    if (kind == NAME_REASON && model->watched.reason_count == MAX_REASONS)
        return NO_ID;
    name->index = (int32_t)(kind == NAME_FUNC ? model->func_count : model->watched.reason_count);
    name->announced = true;
    translator_emit(translator,
                    event_saying(EV_NAME, kind, name->index, name->text ? name->text : "?"));
    return name->index;
}

/* The goroutines that commands add have the names that they have in a scenario. */
static const char *rename_func(const char *name)
{
    static const char *const OURS[][2] = {{"runtime.gmpTask", "task"},
                                          {"runtime.gmpHog", "hog"},
                                          {"runtime.gmpBlocker", BLOCKER_NAME},
                                          {"runtime.gmpSetProcs", "runtime.GOMAXPROCS"}};
    for (size_t i = 0; i < COUNT_OF(OURS); i++)
        if (strcmp(name, OURS[i][0]) == 0)
            return OURS[i][1];
    /* A long path would crowd out the function: "example.com/shop/cart.Add" is "cart.Add". */
    while (strlen(name) >= MAX_NAME / 2 && name[strcspn(name, "/([")] == '/')
        name += strcspn(name, "/") + 1;
    return name;
}

static void translate_text(Translator *translator, const Record *record)
{
    if (record->how == TEXT_FILE) /* those were read before the run */
        return;
    Name *name =
        record->how == TEXT_FUNC && record->a < PROBE_FUNCS       ? &translator->funcs[record->a]
        : record->how == TEXT_REASON && record->a < PROBE_REASONS ? &translator->reasons[record->a]
        : record->how == TEXT_PAUSE && record->a < PROBE_PAUSES   ? &translator->pauses[record->a]
                                                                  : NULL;
    if (!name || name->text) {
        translate_refuse(translator, "the program gave a name out of turn");
        return;
    }
    char buffer[MAX_TEXT];
    Text text = TEXT_IN(buffer);
    text_add_printable(&text, (const char *)(record + 1), record->b);
    name->text = memory_copy_text(rename_func(buffer));
    name->line = go_files_line(translator->options.files, record->where);
}

static void translate_end(Translator *translator, const Record *record)
{
    translator->last = *record;
    if (record->how == PROGRAM_RETURNS && record->p != NO_ID) {
        Event finish = translate_event(translator, record, EV_EXIT);
        finish.how = 0;
        translator_emit(translator, finish);
    }
}

static void translate_sysmon(Translator *translator, const Record *record)
{
    Event event = event_on(EV_SYSMON, 0, NO_ID, NO_ID);
    event.value = (Nanos)record->value;
    translator_emit(translator, event);
}

/* A kind that is left out is no event. */
static const struct {
    Translate *translate;
    bool has_p;
} KINDS[RECORD_KIND_COUNT] = {
    [RECORD_TEXT] = {translate_text, false},
    [RECORD_BEGIN] = {translate_begin, false},
    [RECORD_END] = {translate_end, false},
    [RECORD_SPAWN] = {translate_spawn, false},
    [RECORD_READY] = {translate_ready, false},
    [RECORD_YIELD] = {translate_yield, false},
    [RECORD_MOVE] = {translate_move, false},
    [RECORD_RUN] = {translate_run, true},
    [RECORD_PARK] = {translate_park, true},
    [RECORD_EXIT] = {translate_exit, true},
    [RECORD_SIGNAL] = {translate_signal, true},
    [RECORD_SYSCALL] = {translate_syscall, true},
    [RECORD_WRITE] = {translate_write, false},
    [RECORD_SEARCH] = {translate_search, true},
    [RECORD_ASK_ROLL] = {translate_ask_roll, true},
    [RECORD_FAILED_ROLL] = {translate_steal, true},
    [RECORD_STEAL] = {translate_steal, true},
    [RECORD_ACQUIRE] = {translate_acquire, true},
    [RECORD_RELEASE] = {translate_release, true},
    [RECORD_TAKE] = {translate_take, true},
    [RECORD_LEAVE_IDLE] = {translate_leave_idle, true},
    [RECORD_SLEEP] = {translate_sleep, false},
    [RECORD_SYSMON] = {translate_sysmon, false},
    [RECORD_PROCS] = {translate_procs, false},
    [RECORD_COLLECTOR] = {translate_collector, false},
    [RECORD_CHAN] = {translate_chan, false},
    [RECORD_MUTEX] = {translate_mutex, false},
    [RECORD_LOCK_THREAD] = {translate_lock_thread, true},
    [RECORD_BLOCK] = {translate_block, false},
};

void translator_add(Translator *translator, const Record *record)
{
    if (translator->fault[0] || translator->model->ended)
        return;
    if (record->kind != RECORD_MOVE && translator->moving.count > 0)
        translator_flush(translator);
    if (record_slots(record) == 0 || record->t < 0 || record->t > LATEST_TIME ||
        record->p >= translator->model->p_count ||
        record->p < (KINDS[record->kind].has_p ? 0 : NO_ID)) {
        translate_refuse(translator, "the program wrote garbage where its events belong");
        return;
    }
    translator_advance(translator, translator_event_time(translator, record->t));
    if (KINDS[record->kind].translate)
        KINDS[record->kind].translate(translator, record);
}

void translator_advance(Translator *translator, Nanos t)
{
    if (!translator->model->ended)
        translator->now = nanos_max(translator->now, t);
}

static void end_with(Translator *translator, Ending ending, const char *why, uint32_t line)
{
    if (translator->model->ended)
        return;
    translator_flush(translator);
    translate_begin(translator, &(Record){.kind = RECORD_BEGIN});
    translator_release_output(translator);
    translate_flush_lines(translator);
    Event end = event_saying(EV_END, ending, NO_ID, why);
    end.line = line;
    translator_emit(translator, end);
}

void translator_end(Translator *translator, Ending ending, const char *why)
{
    end_with(translator, ending, why, 0);
}

void translator_finish(Translator *translator, int status)
{
    const Record *last = &translator->last;
    const bool told = last->kind == RECORD_END;
    const ModelG *g = model_g(translator->model, last->g);
    char buffer[MAX_TEXT];
    Text why = TEXT_IN(buffer);
    Ending ending = END_DONE;
    if (told && last->how == PROGRAM_DEADLOCKS) {
        ending = END_DEADLOCK;
    } else if (told && last->how == PROGRAM_PANICS) {
        ending = END_PANIC;
        if (g)
            text_addf(&why, "G%u (%s)", g->id, model_func_name(translator->model, g->func));
        else
            text_add(&why, "the runtime");
    } else if (WIFSIGNALED(status)) {
        ending = END_CUT;
        text_addf(&why, "the program was ended by signal %d (%s)", WTERMSIG(status),
                  strsignal(WTERMSIG(status)));
    } else if (told && last->how == PROGRAM_RETURNS && WEXITSTATUS(status) == 0) {
        text_add(&why, "main returned");
    } else {
        text_addf(&why, "the program exited with status %d", WEXITSTATUS(status));
    }
    end_with(translator, ending, buffer,
             ending == END_PANIC ? go_files_line(translator->options.files, last->where) : 0);
}

const Event *translator_peek(Translator *translator)
{
    return outbox_peek(&translator->outbox);
}

void translator_pop(Translator *translator)
{
    outbox_pop(&translator->outbox);
}

const Model *translator_model(const Translator *translator)
{
    return translator->model;
}

bool translator_has_begun(const Translator *translator)
{
    return translator->begun;
}

const char *translator_fault(const Translator *translator)
{
    return translator->fault[0] ? translator->fault : NULL;
}

Nanos translator_event_time(const Translator *translator, Nanos clock)
{
    if (clock < 0 || clock > LATEST_TIME)
        return NEVER;
    return translator->options.epoch +
           (translator->begun ? nanos_max(clock - translator->origin, 0) : 0);
}

Nanos translator_clock_time(const Translator *translator, Nanos t)
{
    return nanos_after(translator->origin,
                       nanos_max(t - (t == NEVER ? 0 : translator->options.epoch), 0));
}
