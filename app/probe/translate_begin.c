/* The run begins with the user's code. Go's start-up before that is folded, but not shown: the
 * first events put each goroutine and thread where it has left them. */
#include <stdlib.h>
#include <string.h>

#include "app/probe/translator.h"

void translate_opening(Translator *translator, int32_t procs)
{
    const TranslatorOptions *options = &translator->options;
    const Scenario *scenario = options->scenario;
    translator_emit(translator,
                    event_saying(EV_START, 0, (int32_t)scenario->part,
                                 scenario->part_count > 0 ? scenario->parts[scenario->part] : ""));
    translator_emit(translator, event_saying(EV_NAME, NAME_SCENARIO, 0, scenario->name));
    translator_emit(translator, event_saying(EV_NAME, NAME_TITLE, 0, scenario->title));
    translator_emit(translator, event_saying(EV_NAME, NAME_GO, 0, options->go));
    for (size_t i = 0; i < options->files->joined_count; i++) {
        Event file = event_saying(EV_NAME, NAME_FILE, (int32_t)i, options->files->joined[i]->name);
        file.value = options->files->joined[i]->before;
        translator_emit(translator, file);
    }
    translate_name(translator, NAME_FUNC, &translator->main);
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        Event set = event_saying(EV_SET, SET_OPENING, (int32_t)id, NULL);
        set.value = id == SETTING_PROCS ? procs : settings_get(&options->settings, id);
        if (!setting_info(id)->screen)
            translator_emit(translator, set);
    }
    for (size_t p = 0; p < MAX_PROCS; p++)
        translator->taken[p] = NOT_TAKEN;
}

/* What the start-up left. */
typedef struct {
    Translator *translator;
    const Model *model;
    int32_t thread_ids[MAX_THREADS];
    Name **funcs, *reasons[MAX_REASONS]; /* by their indexes in that model */
} StartUp;

static void forget_names(Name *names, size_t count, Name **by_index)
{
    for (Name *name = names; name < names + count; name++) {
        if (name->announced)
            by_index[name->index] = name;
        name->announced = false;
    }
}

static Event event_of(const StartUp *start, EventKind kind, const ModelG *g, int32_t p)
{
    Event event = event_on(kind, 0, p, NO_ID);
    event.g = g->id;
    event.line = g->line;
    event.extra = g->n;
    event.other = translate_name(start->translator, NAME_FUNC, start->funcs[g->func]);
    return event;
}

static void restate_queued(const StartUp *start, Slot slot, Queue queue, int32_t p)
{
    Event spawn = event_of(start, EV_SPAWN, &start->model->gs[slot], p);
    spawn.how = (uint8_t)queue;
    translator_emit(start->translator, spawn);
}

static void restate_waiting(const StartUp *start, const ModelG *g)
{
    Event found = event_of(start, EV_SEEN_G, g, NO_ID);
    found.how = SEEN_WAITING;
    found.value = found.other;
    found.other = g->reason == WAIT_NAMED && g->object != NO_ID
                      ? translate_name(start->translator, NAME_REASON, start->reasons[g->object])
                      : NO_ID;
    translator_emit(start->translator, found);
}

/* A thread that is in a syscall with no P has come there by way of P0. */
static void restate_thread(const StartUp *start, int32_t index)
{
    Translator *translator = start->translator;
    const ModelM *was = &start->model->ms[index];
    const ModelG *g = model_g(start->model, was->g);
    const int16_t p = (int16_t)(was->p == NO_ID ? 0 : was->p);
    if (g)
        restate_queued(start, (Slot)(g - start->model->gs), QUEUE_RUNNEXT, p);
    const int32_t m = translate_new_thread(translator, start->thread_ids[index]);
    translate_hold(translator, m, p, g ? ACQUIRE_FOR_WORK : ACQUIRE_TO_SPIN);
    if (!g)
        return;
    Event event = event_on(EV_RUN, FROM_RUNNEXT, p, m);
    event.g = g->id;
    event.value = start->model->ps[p].tick;
    translator_emit(translator, event);
    event.kind = EV_SYSCALL;
    event.how = SYSCALL_BY_PROGRAM;
    event.value = NEVER;
    if (g->place == G_SYSCALL)
        translator_emit(translator, event);
    if (was->p == NO_ID)
        translate_lose_p(translator, m);
}

static void restate(const StartUp *start, int32_t main_thread)
{
    const Model *model = start->model;
    for (size_t slot = 1; slot < model->g_capacity; slot++)
        if (model->gs[slot].place == G_WAITING)
            restate_waiting(start, &model->gs[slot]);
    for (int32_t m = 0; m < model->m_count; m++)
        if (model->ms[m].p == NO_ID && model->ms[m].g != NO_G)
            restate_thread(start, m);
    if (main_thread != NO_ID && model->ms[main_thread].p != NO_ID)
        restate_thread(start, main_thread);
    for (int32_t m = 0; m < model->m_count; m++)
        if (model->ms[m].p != NO_ID && m != main_thread)
            restate_thread(start, m);
    for (int32_t p = 0; p < model->p_count; p++) {
        for (Slot slot = model->ps[p].local.head; slot; slot = model->gs[slot].next)
            restate_queued(start, slot, QUEUE_LOCAL, p);
        if (model->ps[p].runnext)
            restate_queued(start, model->ps[p].runnext, QUEUE_RUNNEXT, p);
    }
    for (Slot slot = model->global.head; slot; slot = model->gs[slot].next)
        restate_queued(start, slot, QUEUE_GLOBAL, NO_ID);
}

void translate_begin(Translator *translator, const Record *record)
{
    if (translator->begun)
        return;
    Model *before = translator->model;
    const int32_t main_thread = translate_thread(translator, record->m);
    StartUp start = {translator, before,
                     .funcs = memory_alloc(before->func_count + 1, sizeof(Name *))};
    memcpy(start.thread_ids, translator->thread_ids, sizeof start.thread_ids);
    forget_names(translator->funcs, PROBE_FUNCS, start.funcs);
    forget_names(&translator->main, 1, start.funcs);
    forget_names(translator->reasons, PROBE_REASONS, start.reasons);
    id_map_free(&translator->threads);
    translate_free_sync(translator);
    translator->retired_count = 0;

    translator->model = model_new(MODEL_FIGURES);
    translator->begun = true;
    translator->origin = record->t;
    translate_opening(translator, before->settings.procs);
    if (!translator->fault[0])
        restate(&start, main_thread);
    free(start.funcs);
    model_free(before);
}
