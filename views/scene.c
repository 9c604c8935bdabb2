#include "views/scene.h"

#include "engine/report/sentence.h"

int32_t procs_in_use(const Model *model)
{
    int32_t count = model->p_count;
    while (count > 1 && model->ps[count - 1].state == P_REMOVED)
        count--;
    return count;
}

int32_t procs_on_stage(const Scene *scene)
{
    enum { GROUP = 8 };
    const ViewState *state = scene->state;
    const int32_t all = procs_in_use(scene->model);
    int32_t count = all;
    for (; count > GROUP; count--) {
        const ModelP *proc = &scene->model->ps[count - 1];
        if (proc->look.state != LOOK_NONE || proc->runs > 0 || proc->robbed > 0 ||
            proc->state != P_IDLE || proc->runnext || proc->local.length > 0 ||
            state->selected_p == count - 1 ||
            target_is(state->pointed, TARGET_P, (uint32_t)count - 1))
            break;
    }
    return int_min(all, (count + GROUP - 1) / GROUP * GROUP);
}

int32_t selected_proc(const ViewState *state, const Model *model)
{
    const int32_t count = procs_in_use(model);
    return count > 0 ? int_clamp(state->selected_p, 0, count - 1) : NO_ID;
}

Label proc_name(const Model *model, int32_t p)
{
    _Static_assert(sizeof(Label) >= SHEET_NAME, "a name fits");
    Label label;
    Text text = TEXT_IN(label.text);
    if (p >= 0 && p < model->p_count && model->ps[p].sheet.name[0])
        text_add(&text, model->ps[p].sheet.name);
    else
        text_addf(&text, "P%d", p);
    return label;
}

Nanos scene_now(const Scene *scene)
{
    return scene->model->ended ? scene->model->now
                               : nanos_max(scene->state->now, scene->model->now);
}

Label scene_stamp(const Scene *scene, Nanos moment)
{
    return nanos_stamp_at_speed(moment - scene->model->started, scene->state->speed);
}

const Note *scene_spotlight(const Scene *scene, EventKind kind)
{
    const Spotlight *spotlight = &scene->state->spotlight;
    return spotlight->on && spotlight->note.event.kind == kind ? &spotlight->note : NULL;
}

bool scene_die_is_rolling(const Scene *scene)
{
    return scene_spotlight(scene, EV_ROLL) && scene->state->spotlight.progress < DIE_LANDS;
}

void scene_sentence(Text *out, const Scene *scene, const Note *note)
{
    const Event *event = &note->event;
    const bool rolling =
        scene_die_is_rolling(scene) && note->number == scene->state->spotlight.note.number;
    if (rolling && scene->model->watched.on)
        text_addf(out, "P%d rolls to steal from P%d…", event->p, event->other);
    else if (rolling)
        text_addf(out, "P%d rolls to steal from P%d, and needs %d…", event->p, event->other,
                  roll_needs(event));
    else
        sentence_write(out, note, scene->model);
}

Ink ink_of_event(const Event *event)
{
    switch (event->kind) {
    case EV_ROLL:
        return roll_special(event) & ROLL_CRIT     ? ROLE_CRIT
               : roll_special(event) & ROLL_FUMBLE ? ROLE_PREEMPT
               : event->how == ROLL_FAILED         ? ROLE_BAD
                                                   : ROLE_GOOD;
    case EV_STEAL:
    case EV_SEARCH:
        return ROLE_STEAL;
    case EV_SIGNAL:
    case EV_PREEMPT:
        return ROLE_PREEMPT;
    case EV_SYSCALL:
    case EV_HANDOFF:
    case EV_BLOCK:
    case EV_UNBLOCK:
        return ROLE_SYSCALL;
    case EV_GC:
        return ROLE_CRIT;
    case EV_THROTTLE:
        return ROLE_BAD;
    case EV_SPILL:
    case EV_REFILL:
    case EV_BURST:
        return ROLE_CHART;
    default:
        return ROLE_TEXT;
    }
}

bool cursor_move(int32_t *row, int32_t count, const Command *command)
{
    enum { PAGE = 8 };
    if (command->kind == COMMAND_SELECT && command->count > 0)
        *row = (int32_t)command->count - 1;
    else if (command->kind == COMMAND_SELECT && command->direction)
        *row += command->direction;
    else if (command->kind == COMMAND_PAN)
        *row += command->direction * PAGE;
    else
        return false;
    *row = int_clamp(*row, 0, count - 1);
    return true;
}
