#include "app/probe/pokes.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

enum { MOST_WAITING = 10000 };

Pokes pokes_start(const Scenario *scenario)
{
    return (Pokes){scenario, timetable_start_for_engine(scenario),
                   .event_cues = cue_index_build(scenario, CUES_FOR_ENGINE)};
}

void pokes_free(Pokes *pokes)
{
    for (size_t i = 0; i < pokes->count; i++)
        free(pokes->waiting[i].line);
    free(pokes->waiting);
    free(pokes->ordered.line);
    timetable_free(&pokes->timetable);
    cue_index_free(&pokes->event_cues);
    memset(pokes, 0, sizeof *pokes);
}

/* --- What real Go can do --- */

static bool is_of_dice(SettingId id)
{
    return id >= SETTING_DICE && id <= SETTING_ROLL_COST;
}

static bool check_setting(SettingId id, int64_t value, Problem *problem)
{
    const SettingInfo *info = setting_info(id);
    if (is_of_dice(id) || info->screen || id == SETTING_PROCS || id == SETTING_SEED ||
        value == info->initial || (id == SETTING_PREEMPT && value == PREEMPT_COOPERATIVE))
        return true;
    const char *why = id == SETTING_CLOCK ? "its threads race for real" : info->in_go;
    return problem_set(problem, "real Go cannot have %s %s: %s. A scenario can", info->name,
                       setting_label(id, value).text,
                       why ? why : "that is a part of the simulation");
}

bool pokes_check_settings(const Settings *settings, Problem *problem)
{
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        if (!check_setting(id, settings_get(settings, id), problem))
            return false;
    return true;
}

/* --- Waiting --- */

static void add(Pokes *pokes, const char *line, Origin origin, uint32_t cue_line)
{
    pokes->waiting =
        memory_reserve(pokes->waiting, &pokes->capacity, pokes->count + 1, sizeof(Poke));
    pokes->waiting[pokes->count++] = (Poke){memory_copy_text(line), origin, cue_line};
}

void pokes_add_typed(Pokes *pokes, const char *line)
{
    add(pokes, line, ORIGIN_TYPED, 0);
}

/* Cues that set each other off are passed over once so many wait, and after the end. */
void pokes_hear(Pokes *pokes, const Event *event, const Model *model)
{
    if (!pokes->event_cues.awaited[event->kind] || !event_fires_cues(event) ||
        (model->ended && event->kind != EV_END))
        return;
    CueMatches matches =
        cue_index_find(&pokes->event_cues, CUE_WHEN, event, cue_ordinal(CUE_WHEN, event, model));
    for (const Cue *cue; pokes->count < MOST_WAITING && (cue = cue_matches_next(&matches));) {
        char line[MAX_TEXT];
        Text text = TEXT_IN(line);
        cue_expand(&text, cue, event, NULL, event->t);
        add(pokes, line, ORIGIN_CUE, cue->line);
    }
}

void pokes_add_due(Pokes *pokes, Nanos elapsed)
{
    while (pokes->timetable.due <= elapsed && pokes->count < MOST_WAITING) {
        const Cue *cue = timetable_take(&pokes->timetable);
        add(pokes, cue->command, ORIGIN_CUE, cue->line);
    }
}

uint32_t pokes_awaited_records(const Pokes *pokes)
{
    static const uint32_t RECORDS[EV_KIND_COUNT] = {
        [EV_SPAWN] = 1 << RECORD_SPAWN,
        [EV_RUN] = 1 << RECORD_RUN,
        [EV_EXIT] = 1 << RECORD_EXIT,
        [EV_PARK] = 1 << RECORD_PARK,
        [EV_READY] = 1 << RECORD_READY,
        [EV_YIELD] = 1 << RECORD_YIELD,
        [EV_SIGNAL] = 1 << RECORD_SIGNAL,
        [EV_PREEMPT] = 1 << RECORD_YIELD,
        [EV_SYSCALL] = 1 << RECORD_SYSCALL,
        [EV_SEARCH] = 1 << RECORD_SEARCH,
        [EV_ROLL] = 1 << RECORD_FAILED_ROLL | 1 << RECORD_STEAL,
        [EV_STEAL] = 1 << RECORD_STEAL,
        [EV_SPILL] = 1 << RECORD_MOVE,
        [EV_REFILL] = 1 << RECORD_MOVE,
        [EV_THREAD] = 1 << RECORD_ACQUIRE,
        [EV_ACQUIRE] = 1 << RECORD_ACQUIRE,
        [EV_RELEASE] = 1 << RECORD_RELEASE,
        [EV_HANDOFF] = 1 << RECORD_ACQUIRE | 1 << RECORD_LEAVE_IDLE,
        [EV_SLEEP] = 1 << RECORD_SLEEP,
        [EV_OUTPUT] = 1 << RECORD_WRITE,
        [EV_GC] = 1 << RECORD_COLLECTOR,
        [EV_CHAN] = 1 << RECORD_CHAN,
        [EV_MUTEX] = 1 << RECORD_MUTEX,
        [EV_LOCK_THREAD] = 1 << RECORD_LOCK_THREAD,
    };
    uint32_t kinds = 0;
    for (size_t kind = 0; pokes->event_cues.count > 0 && kind < EV_KIND_COUNT; kind++)
        kinds |= pokes->event_cues.awaited[kind] ? RECORDS[kind] : 0;
    return kinds;
}

/* --- Carrying out --- */

/* `refusal` is NULL if it was done. */
static void answer(Translator *translator, Poke poke, const char *refusal)
{
    char buffer[MAX_TEXT];
    Text text = TEXT_IN(buffer);
    const char *said = refusal ? refusal : poke.line;
    text_add_printable(&text, said, strlen(said));
    Event event = event_saying(EV_COMMAND, poke.origin, NO_ID, buffer);
    event.extra = refusal ? ANSWER_REFUSED : ANSWER_DONE;
    event.line = poke.cue_line;
    translator_emit(translator, event);
    free(poke.line);
}

static int32_t place_of(const Command *burst)
{
    return burst->place == PLACE_DEFAULT ? 0 : burst->place == PLACE_GLOBAL ? NO_ID : burst->place;
}

static bool check_place(const Model *model, int32_t p, Problem *problem)
{
    return p < model->settings.procs ||
           problem_set(problem, "there is no P%d; the last is P%d", p, model->settings.procs - 1);
}

static bool order_burst(const Pokes *pokes, const Link *link, const Model *model,
                        const Command *command, Problem *problem)
{
    const Scenario *scenario = pokes->scenario;
    const Op *work = &scenario->ops[scenario->funcs[command->func].entry];
    if (!check_place(model, place_of(command), problem))
        return false;
    if (model->totals.created - model->totals.finished + command->count > MAX_GOROUTINES / 10)
        return problem_set(problem,
                           "that would pass the limit of %d goroutines, each with a real stack",
                           MAX_GOROUTINES / 10);
    link_order(link, work->kind == OP_SPIN ? ORDER_HOGS : ORDER_TASKS, place_of(command),
               command->count, work->shortest, work->longest);
    return true;
}

static bool order_block(const Link *link, const Translator *translator, const Command *command,
                        Problem *problem)
{
    const Model *model = translator_model(translator);
    const uint32_t m = command->target.id;
    if (m >= (uint32_t)model->m_count)
        return problem_set(problem, "there is no M%u yet; the last thread is M%d", m,
                           model->m_count - 1);
    if (model->ms[m].state == M_RETIRED)
        return problem_set(problem, "M%u has ended", m);
    if (command->kind == COMMAND_UNBLOCK && !model->ms[m].blocked)
        return problem_set(problem, "M%u is not blocked", m);
    link_order(link, command->kind == COMMAND_BLOCK ? ORDER_BLOCK : ORDER_UNBLOCK,
               translator_thread_id(translator, (int32_t)m), 0, 0, command->time);
    return true;
}

static bool change_setting(Translator *translator, const Command *command, Problem *problem)
{
    if (!check_setting(command->setting, command->value, problem))
        return false;
    const Settings settings = translator_model(translator)->settings;
    if (!is_of_dice(command->setting) &&
        settings_get(&settings, command->setting) != command->value)
        return problem_set(problem, "real Go takes %s only at its start; give it with --set",
                           setting_info(command->setting)->name);
    Event event = event_saying(EV_SET, SET_CHANGE, (int32_t)command->setting, NULL);
    event.value = command->value;
    translator_emit(translator, event);
    return true;
}

static bool change_sheet(Translator *translator, const Command *command, Problem *problem)
{
    const Model *model = translator_model(translator);
    if (!check_place(model, command->place, problem))
        return false;
    Sheet sheet = model->ps[command->place].sheet;
    sheet_apply(&sheet, &command->sheet);
    Event event = sheet_event(&sheet);
    event.p = (int16_t)command->place;
    event.m = NO_ID;
    translator_emit(translator, event);
    return true;
}

static bool roll(const Link *link, const Model *model, const Command *command, Problem *problem)
{
    if (command->count == 0 && !model->awaiting_roll)
        return problem_set(problem,
                           "no thief waits for a throw; `roll 17` gives the next one its face");
    const bool added = command->count > 0
                           ? link_add_faces(link, command->faces, command->count)
                           : link_add_faces(link, NULL, (uint32_t)model->asked_roll.value);
    return added || problem_set(problem, "too many faces are waiting to be rolled already");
}

/* Whether the program must run to carry it out. */
static bool is_order(const Command *command)
{
    const CommandKind kind = command->kind;
    return kind == COMMAND_BURST || kind == COMMAND_HOG || kind == COMMAND_GC ||
           kind == COMMAND_BLOCK || kind == COMMAND_UNBLOCK ||
           (kind == COMMAND_SET && command->setting == SETTING_PROCS);
}

static bool carry_out(const Pokes *pokes, const Link *link, Translator *translator,
                      const Command *command, Problem *problem)
{
    const Model *model = translator_model(translator);
    if (model->ended)
        return problem_set(problem, "the program has ended; `restart` runs it again");
    if (is_order(command) && model->awaiting_roll)
        return problem_set(problem, "the program waits for a roll; give that first");
    if (command->kind == COMMAND_BURST || command->kind == COMMAND_HOG)
        return order_burst(pokes, link, model, command, problem);
    if (command->kind == COMMAND_BLOCK || command->kind == COMMAND_UNBLOCK)
        return order_block(link, translator, command, problem);
    if (command->kind == COMMAND_ROLL)
        return roll(link, model, command, problem);
    if (command->kind == COMMAND_SHEET)
        return change_sheet(translator, command, problem);
    if (command->kind == COMMAND_GC) { /* which marks for as long as the real heap takes */
        link_order(link, ORDER_COLLECT, NO_ID, 0, 0, 0);
        return true;
    }
    if (command->kind != COMMAND_SET)
        return problem_set(problem, "`%s` is for scenarios, and has no place in real Go",
                           command_info(command->kind)->name);
    if (command->setting != SETTING_PROCS)
        return change_setting(translator, command, problem);
    link_order(link, ORDER_PROCS, NO_ID, (uint32_t)command->value, 0, 0);
    return true;
}

/* A thief that waits is halted, so it cannot say itself that it now wants another number of dice.
 */
static void pass_on_rules(const Link *link, Translator *translator)
{
    const Model *model = translator_model(translator);
    link_set_dice(link, &model->settings, model->ps, model->p_count);
    Event request = model->asked_roll;
    request.value = model->awaiting_roll ? link_faces_missing(link, request.p) : 0;
    if (request.value > 0 && request.value != model->asked_roll.value)
        translator_emit(translator, request);
}

/* One order is with the program at a time. Others wait for it, but a roll must not: the order may
 * be waiting for that. */
void pokes_serve(Pokes *pokes, const Link *link, Translator *translator)
{
    const Model *model = translator_model(translator);
    if (model->ended && pokes->ordered.line) {
        answer(translator, pokes->ordered, "the program ended first");
        pokes->ordered.line = NULL;
    }
    const size_t count = pokes->count; /* those that these fire have a later turn */
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const Poke poke = pokes->waiting[i];
        Command command;
        Problem problem;
        const bool parsed = command_parse(poke.line, pokes->scenario, &command, &problem);
        if (parsed && is_order(&command) && pokes->ordered.line) {
            pokes->waiting[kept++] = poke;
        } else if (!parsed || !carry_out(pokes, link, translator, &command, &problem)) {
            answer(translator, poke, problem.message);
        } else if (is_order(&command)) {
            pokes->ordered = poke;
            pokes->order = command;
        } else {
            answer(translator, poke, NULL);
        }
    }
    for (size_t i = count; i < pokes->count; i++)
        pokes->waiting[kept++] = pokes->waiting[i];
    pokes->count = kept;
    if (!model->ended)
        pass_on_rules(link, translator);
}

static int32_t func_named(const Model *model, const char *name)
{
    for (size_t func = 0; func < model->func_count; func++)
        if (strcmp(model->funcs[func].name, name) == 0)
            return (int32_t)func;
    return NO_ID;
}

void pokes_answer(Pokes *pokes, Translator *translator, const Record *record)
{
    static const char *const REFUSALS[] = {
        [ORDER_NO_SAFE_POINT] =
            "no P could be reached: its goroutine comes to no safe point, or its thread is stuck",
        [ORDER_IS_LOCKED] = "that thread is locked to its goroutine, and can run no other",
        [ORDER_TOO_MANY] = "too many threads are blocked already"};
    const Command *order = &pokes->order;
    const Poke poke = pokes->ordered;
    if (!poke.line)
        return;
    pokes->ordered.line = NULL;
    if (record->how == ORDER_DONE && (order->kind == COMMAND_BURST || order->kind == COMMAND_HOG)) {
        Event burst = event_on(EV_BURST, order->kind == COMMAND_HOG ? BURST_HOG : BURST_TASKS,
                               place_of(order), NO_ID);
        burst.g = record->g;
        burst.value = order->count;
        burst.other =
            func_named(translator_model(translator), pokes->scenario->funcs[order->func].name);
        translator_emit(translator, burst);
    }
    answer(translator, poke, REFUSALS[record->how % COUNT_OF(REFUSALS)]);
}
