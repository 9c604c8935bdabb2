#include "engine/event/event.h"

const char *event_name(EventKind kind)
{
    static const char *const names[] = {
#define EVENT_KIND(kind, name, ...) name,
#include "engine/event/kinds.h"
    };
    return (uint32_t)kind < EV_KIND_COUNT ? names[kind] : "?";
}

const char *ending_name(Ending ending)
{
    static const char *const names[] = {"done",  "time",  "deadlock", "quit",
                                        "limit", "panic", "cut"};
    return (uint32_t)ending < COUNT_OF(names) ? names[ending] : "?";
}

Weight event_weight(const Event *event)
{
    switch (event->kind) {
    case EV_SET:
        return event->how == SET_OPENING ? WEIGHT_QUIET : WEIGHT_NOTABLE;
    case EV_STEAL:
        return event->count == 0 ? WEIGHT_ROUTINE : WEIGHT_NOTABLE;
    case EV_RELEASE:
        if (event->how == RELEASE_IDLE && event->m == NO_ID)
            return WEIGHT_QUIET; /* it was idle from the start, or its handoff has said so */
        return event->how == RELEASE_RETIRED ? WEIGHT_NOTABLE : WEIGHT_ROUTINE;
    case EV_SYSCALL: /* a real program makes one for each line that it prints */
        return event->how == SYSCALL_BY_PROGRAM ? WEIGHT_ROUTINE : WEIGHT_NOTABLE;
    case EV_GC:
        return event->how >= GC_WORKER_BEGIN ? WEIGHT_ROUTINE : WEIGHT_NOTABLE;
    case EV_THROTTLE:
        return event->how == THROTTLE_BEGIN ? WEIGHT_NOTABLE : WEIGHT_ROUTINE;
    case EV_COMMAND: /* the events of its effects already describe one that was carried out */
        return event->extra == ANSWER_DONE ? WEIGHT_QUIET : WEIGHT_NOTABLE;
    }
    return event->kind < EV_KIND_COUNT ? EVENT_TRAITS[event->kind].weight : WEIGHT_QUIET;
}

bool settings_allow_request(const Settings *settings, EventKind request, int32_t victim,
                            uint64_t rerolls)
{
    if (settings->steal == STEAL_NONE || victim >= settings->procs)
        return false;
    if (request == EV_ASK_REROLL)
        return settings->dice != DICE_OFF && rerolls < settings->inspiration;
    return request == EV_ASK_VICTIM ? settings->victim == VICTIM_MANUAL
                                    : settings->dice == DICE_MANUAL;
}
