#include "app/player/pacing.h"

#include <math.h>

/* The dwells below suit this speed. Whoever asks for more is given shorter ones too. */
static const double USUAL_SPEED = (double)SECOND / 50;

static const double CROWD_MEMORY = 100.0 * (double)MILLISECOND; /* of wall time without dwells */
static const double WAKE_UP_MEMORY =
    2.0 * (double)SECOND; /* they come steadily, and all look alike */
static const double EACH_REPEAT = 0.75;
static const Nanos SHORTEST_DWELL = 60 * MILLISECOND;

static const double FIRST_HURRY = 3;
static const double HURRY_DOUBLES = 400.0 * (double)MILLISECOND;

static bool is_in_story(const Model *model)
{
    const Note *told = notes_recent(&model->story, 0);
    return told && told->number == model->last.number;
}

bool pacing_is_notable(const Model *model)
{
    const Event *event = &model->last.event;
    /* With the dice off, a look into an empty queue is all that there is to see of a search. */
    return event_weight(event) == WEIGHT_NOTABLE || (event->kind == EV_STEAL && is_in_story(model));
}

static Nanos full_dwell(const Event *event)
{
    switch (event->kind) {
    case EV_ROLL:
        return (roll_special(event) != 0   ? 1500
                : event->how == ROLL_STOLE ? 900
                                           : 750) *
               MILLISECOND;
    case EV_STEAL:
        return (event->count > 0 ? 1300 : 600) * MILLISECOND;
    case EV_PREEMPT:
    case EV_HANDOFF:
    case EV_SPILL:
        return 1200 * MILLISECOND;
    case EV_END:
    case EV_ASK_ROLL: /* the clock has stopped anyway */
    case EV_ASK_VICTIM:
    case EV_ASK_REROLL:
    case EV_COMMAND:
        return 0;
    default:
        return 700 * MILLISECOND;
    }
}

Nanos pacing_animation(const Event *event)
{
    return full_dwell(event) * 4 / 5;
}

Nanos pacing_dwell(Pacing *pacing, const Model *model, Speed speed)
{
    const Event *event = &model->last.event;
    const double since =
        (double)(event->t - pacing->when[event->kind]) * (double)SECOND / (double)speed;
    const double memory = event->kind == EV_READY ? WAKE_UP_MEMORY : CROWD_MEMORY;
    const double crowd = pacing->crowd[event->kind] * exp(-fabs(since) / memory);
    const bool finds_nothing = event->kind == EV_STEAL && event->count == 0;
    pacing->crowd[event->kind] = crowd + (finds_nothing ? 0.25 : 1);
    pacing->when[event->kind] = event->t;

    const double tolerance = event->kind == EV_ROLL ? 10 : 4;
    const uint32_t repeats = is_in_story(model) ? notes_recent(&model->story, 0)->repeats : 1;
    const double share = pow(finds_nothing ? 0.5 : EACH_REPEAT, repeats - 1) /
                         (1 + pow(crowd / tolerance, 2)) *
                         fmin(sqrt(USUAL_SPEED / (double)speed), 1.5);
    const Nanos dwell = (Nanos)((double)full_dwell(event) * share);
    return dwell < SHORTEST_DWELL ? 0 : dwell;
}

Speed pacing_hurry(Speed speed, Nanos sought_for)
{
    const double hurried = (double)speed * FIRST_HURRY * exp2((double)sought_for / HURRY_DOUBLES);
    return (Speed)fmax((double)speed, fmin(hurried, (double)SECOND));
}

Speed pacing_neighbouring_speed(Speed speed, int32_t direction)
{
    static const Speed ladder[] = {
        SECOND / 100000, SECOND / 10000, SECOND / 5000, SECOND / 2000, SECOND / 1000, SECOND / 500,
        SECOND / 200,    SECOND / 100,   SECOND / 50,   SECOND / 20,   SECOND / 10,   SECOND / 5,
        SECOND / 2,      SECOND,         2 * SECOND,    5 * SECOND,    10 * SECOND,
    };
    for (size_t i = 0; i < COUNT_OF(ladder); i++) {
        const Speed rung = ladder[direction > 0 ? i : COUNT_OF(ladder) - 1 - i];
        if (direction > 0 ? rung > speed : rung < speed)
            return rung;
    }
    return speed;
}
