#include "engine/event/event.h"

static const struct {
    const char *name;
    Weight weight; /* in the usual case */
} kinds[EV_KIND_COUNT] = {
    [EV_START] = {"start", WEIGHT_QUIET},       [EV_NAME] = {"name", WEIGHT_QUIET},
    [EV_SET] = {"set", WEIGHT_NOTABLE},         [EV_END] = {"end", WEIGHT_NOTABLE},
    [EV_SPAWN] = {"spawn", WEIGHT_ROUTINE},     [EV_RUN] = {"run", WEIGHT_ROUTINE},
    [EV_WORK] = {"work", WEIGHT_QUIET},         [EV_EXIT] = {"exit", WEIGHT_ROUTINE},
    [EV_PARK] = {"park", WEIGHT_ROUTINE},       [EV_READY] = {"ready", WEIGHT_ROUTINE},
    [EV_YIELD] = {"yield", WEIGHT_ROUTINE},     [EV_SIGNAL] = {"signal", WEIGHT_ROUTINE},
    [EV_PREEMPT] = {"preempt", WEIGHT_NOTABLE}, [EV_SYSCALL] = {"syscall", WEIGHT_NOTABLE},
    [EV_PRINT] = {"print", WEIGHT_ROUTINE},     [EV_SEARCH] = {"search", WEIGHT_QUIET},
    [EV_ROLL] = {"roll", WEIGHT_NOTABLE},       [EV_STEAL] = {"steal", WEIGHT_NOTABLE},
    [EV_SPILL] = {"spill", WEIGHT_NOTABLE},     [EV_REFILL] = {"refill", WEIGHT_ROUTINE},
    [EV_CONTEND] = {"contend", WEIGHT_ROUTINE}, [EV_ASK_ROLL] = {"ask-roll", WEIGHT_NOTABLE},
    [EV_THREAD] = {"thread", WEIGHT_ROUTINE},   [EV_ACQUIRE] = {"acquire", WEIGHT_ROUTINE},
    [EV_RELEASE] = {"release", WEIGHT_ROUTINE}, [EV_HANDOFF] = {"handoff", WEIGHT_NOTABLE},
    [EV_SLEEP] = {"sleep", WEIGHT_ROUTINE},     [EV_SYSMON] = {"sysmon", WEIGHT_QUIET},
    [EV_BURST] = {"burst", WEIGHT_NOTABLE},     [EV_BLOCK] = {"block", WEIGHT_NOTABLE},
    [EV_UNBLOCK] = {"unblock", WEIGHT_NOTABLE}, [EV_COMMAND] = {"command", WEIGHT_NOTABLE},
    [EV_SOURCE] = {"source", WEIGHT_QUIET},     [EV_SAMPLE] = {"sample", WEIGHT_NOTABLE},
    [EV_SEEN_G] = {"seen-g", WEIGHT_QUIET},     [EV_SEEN_M] = {"seen-m", WEIGHT_QUIET},
    [EV_OUTPUT] = {"output", WEIGHT_ROUTINE},   [EV_TORN] = {"torn", WEIGHT_ROUTINE},
    [EV_GC] = {"gc", WEIGHT_NOTABLE},
};

const char *event_name(EventKind kind)
{
    return (uint32_t)kind < EV_KIND_COUNT ? kinds[kind].name : "?";
}

Weight event_weight(const Event *event)
{
    switch (event->kind) {
    case EV_SET:
        return event->how == SET_OPENING ? WEIGHT_QUIET : WEIGHT_NOTABLE;
    case EV_STEAL:
        return event->count == 0 ? WEIGHT_ROUTINE : WEIGHT_NOTABLE;
    case EV_RELEASE:
        if (event->how == RELEASE_IDLE && event->m == NO_ID) {
            return WEIGHT_QUIET; /* it was idle from the start, or its handoff has said so */
        }
        return event->how == RELEASE_RETIRED ? WEIGHT_NOTABLE : WEIGHT_ROUTINE;
    case EV_COMMAND: /* one that was carried out has been told by its effects */
        return event->extra == ANSWER_DONE ? WEIGHT_QUIET : WEIGHT_NOTABLE;
    default:
        return event->kind < EV_KIND_COUNT ? kinds[event->kind].weight : WEIGHT_QUIET;
    }
}
