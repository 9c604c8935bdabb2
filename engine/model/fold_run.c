/* Events of the run as a whole: its start, its names, its settings and its end. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "engine/base/memory.h"
#include "engine/model/fold.h"
#include "engine/model/odds.h"
#include "engine/model/summary.h"

void fold_copy_text(char *buffer, size_t size, const Event *event)
{
    Text text = text_in(buffer, size);
    if (event->text)
        text_add_printable(&text, event->text, strnlen(event->text, size));
}

bool fold_start(Model *model, const Event *event)
{
    if (event->other < 0)
        return fold_refuse(model, event, "there is no part %d", event->other);
    if (event->other > model->part_index && model->fired[EV_START] > 0) {
        model->earlier = memory_resize(model->earlier, model->earlier_count + 1, sizeof(Summary));
        model->earlier[model->earlier_count++] = summary_of(model, model->now);
    } else if (event->other == 0 || event->other < model->part_index) {
        while (model->earlier_count > 0)
            summary_free(&model->earlier[--model->earlier_count]);
    }
    model_reset(model);
    model->part_index = event->other;
    fold_copy_text(model->part, sizeof model->part, event);
    return true;
}

static bool is_runtimes(const char *func)
{
    static const char *const packages[] = {"runtime.", "unique.", "os/signal."};
    for (size_t i = 0; i < COUNT_OF(packages); i++)
        if (strncmp(func, packages[i], strlen(packages[i])) == 0)
            return true;
    return false;
}

static bool add_func(Model *model, const Event *event)
{
    const size_t count = model->func_count;
    if (event->other < 0 || (size_t)event->other != count)
        return fold_refuse(model, event, "name %d came where %zu was due", event->other, count);
    char name[MAX_NAME];
    fold_copy_text(name, sizeof name, event);
    model->funcs = memory_reserve(model->funcs, &model->func_room, count + 1, sizeof *model->funcs);
    model->funcs[count].of_runtime = model_is_probed(model) && is_runtimes(name);
    model->funcs[model->func_count++].name = memory_copy_text(name);
    return true;
}

static bool add_reason(Model *model, const Event *event)
{
    Watched *watched = &model->watched;
    if (event->other != (int32_t)watched->reason_count || event->other >= MAX_REASONS)
        return fold_refuse(model, event, "reason %d is out of turn", event->other);
    fold_copy_text(watched->reasons[watched->reason_count++].name, REASON_SIZE, event);
    return true;
}

static bool add_file(Model *model, const Event *event)
{
    Program *program = &model->program;
    if (event->other != (int32_t)program->file_count || event->other >= MAX_PROGRAM_FILES)
        return fold_refuse(model, event, "file %d is out of turn", event->other);
    program->files = memory_reserve(program->files, &program->file_capacity, ++program->file_count,
                                    sizeof(ProgramFile));
    fold_copy_text(program->files[event->other].name, MAX_NAME, event);
    program->files[event->other].before = (uint32_t)event->value;
    return true;
}

bool fold_name(Model *model, const Event *event)
{
    if (event->how == NAME_FILE)
        return add_file(model, event);
    if (event->how == NAME_GO) {
        fold_copy_text(model->program.go, sizeof model->program.go, event);
        return true;
    }
    if (event->how == NAME_TITLE) {
        fold_copy_text(model->title, sizeof model->title, event);
        return true;
    }
    if (event->how == NAME_CHAN || event->how == NAME_MUTEX)
        return fold_name_sync(model, event);
    if (event->how != NAME_SCENARIO)
        return event->how == NAME_REASON ? add_reason(model, event) : add_func(model, event);
    fold_copy_text(model->scenario, sizeof model->scenario, event);
    /* With --part, another lesson may start at a later part than the last one did. */
    while (model->earlier_count > 0 && strcmp(model->earlier[0].scenario, model->scenario) != 0)
        summary_free(&model->earlier[--model->earlier_count]);
    return true;
}

void fold_add_procs(Model *model, int32_t procs)
{
    if (procs > model->p_count)
        model->ps = memory_resize(model->ps, (size_t)procs, sizeof *model->ps);
    while (model->p_count < procs) {
        model->ps[model->p_count++] =
            (ModelP){.since = model->started, .m = NO_ID, .lost_m = NO_ID, .look.victim = NO_ID};
    }
    for (int32_t p = 0; p < procs; p++) {
        if (model->ps[p].state == P_REMOVED) {
            model->ps[p].absent += model->now - model->ps[p].since;
            p_enter(model, &model->ps[p], P_IDLE);
        }
    }
}

bool fold_set(Model *model, const Event *event)
{
    const SettingId id = (SettingId)event->other;
    settings_put(&model->settings, id, event->value);
    model->awaiting_roll =
        model->awaiting_roll &&
        settings_allow_request(&model->settings, model->asked_roll.kind, model->asked_roll.other,
                               model->totals.dice.rerolls);
    if (id == SETTING_PROCS) {
        fold_add_procs(model, model->settings.procs);
        if (model->watched.on) /* the engine gives each removed P a RELEASE of its own */
            fold_remove_procs(model);
    } else if (id >= SETTING_DC && id <= SETTING_ADVANTAGE) {
        model->roll_odds = odds_of_roll(&model->settings);
        model->search_odds = odds_of_search(&model->settings);
    }
    return true;
}

/* Goroutines that the end cut off stay where they are, but their Ps' busy time stands still. */
static void set_ended(Model *model, bool ended)
{
    for (int32_t p = 0; p < model->p_count; p++) {
        if (model->ps[p].state == P_RUNNING) {
            model->ps[p].busy = model_busy(model, p, model->now);
            model->ps[p].since = model->now;
        }
    }
    model->ended = ended;
}

bool fold_end(Model *model, const Event *event)
{
    set_ended(model, true);
    model->ended_at = model->now;
    model->ending = (Ending)event->how;
    model->end_is_fatal = event->extra != 0;
    model->end_line = event->line;
    starved_record(model);
    model->awaiting_roll = false;
    fold_copy_text(model->end_message, sizeof model->end_message, event);
    return true;
}

void fold_resume(Model *model)
{
    set_ended(model, false);
    model->end_message[0] = '\0';
    model->end_line = 0;
    model->score = (Score){0};
}

bool fold_burst(Model *model, const Event *event)
{
    if (model->ended)
        fold_resume(model);
    model->last.func = event->other;
    return true;
}

bool fold_sysmon(Model *model, const Event *event)
{
    if (event->value < 0)
        return fold_refuse(model, event, "a sleep cannot be negative");
    model->sysmon_looked = model->now;
    model->sysmon_sleep = event->value;
    return true;
}

/* The command that answers a request ends the wait. If a `roll` gave too few faces, the engine asks
 * again. */
bool fold_command(Model *model, const Event *event)
{
    const char *answer = model_awaits(model, EV_ASK_ROLL)     ? "roll"
                         : model_awaits(model, EV_ASK_VICTIM) ? "rob"
                                                              : "reroll";
    const char *line = event->text ? event->text + strspn(event->text, " ") : "";
    if (event->extra == ANSWER_DONE && strncasecmp(line, answer, strlen(answer)) == 0)
        model->awaiting_roll = false;
    return true;
}
