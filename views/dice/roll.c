#include "views/dice/roll.h"

#include "views/widgets/chip.h"

const Event *roll_recent(const Model *model, uint64_t age)
{
    const uint64_t rolls = model->totals.dice.rolls;
    return age < rolls && age < ROLLS_KEPT ? &model->rolls[(rolls - 1 - age) % ROLLS_KEPT] : NULL;
}

ShownRoll roll_to_show(const Scene *scene)
{
    const Model *model = scene->model;
    if (model->awaiting_roll)
        return (ShownRoll){ROLL_AWAITED, &model->asked_roll, (uint32_t)model->settings.dc, 0};
    const Note *spotlight = scene_spotlight(scene, EV_ROLL);
    const Event *roll = spotlight ? &spotlight->event : roll_recent(model, 0);
    if (!roll)
        return (ShownRoll){.stage = ROLL_NONE};
    const int32_t progress = spotlight ? scene->state->spotlight.progress : SPOTLIGHT_DONE;
    return (ShownRoll){progress < DIE_LANDS ? ROLL_TUMBLING : ROLL_LANDED, roll, roll_dc(roll),
                       progress};
}

Die roll_die(const ShownRoll *roll)
{
    return roll->stage == ROLL_TUMBLING || roll->stage == ROLL_LANDED
               ? d20_of_roll(roll->event, roll->progress)
               : (Die){.ink = ROLE_DIE};
}

const char *roll_why_none(const Model *model)
{
    return model->settings.steal == STEAL_NONE ? "Stealing is off."
           : procs_in_use(model) == 1          ? "One P has no one to rob."
                                               : NULL;
}

void roll_put_pair(Pen *pen, const Event *event)
{
    if (!event)
        return;
    const int32_t room =
        pen_room(pen) - chip_width((uint64_t)event->p) - chip_width((uint64_t)event->other);
    pen_format(pen, ROLE_PROC, "P%d", event->p);
    pen_text(pen, ROLE_DIM, room >= 7 ? " tries " : room >= 3 ? " ► " : "►");
    pen_format(pen, ROLE_PROC, "P%d", event->other);
}

void roll_put_target(Pen *pen, const ShownRoll *roll)
{
    if (roll->dc == 0)
        return;
    pen_text(pen, ROLE_TEXT, "needs ");
    pen_format(pen, ROLE_TEXT | INK_BOLD, "%u", roll->dc);
}

const char *roll_verdict(const Event *roll)
{
    return roll_special(roll) & ROLL_CRIT     ? "★ CRIT"
           : roll_special(roll) & ROLL_FUMBLE ? "✗ FUMBLE"
           : roll->how == ROLL_FAILED         ? "✗ FAILED"
                                              : "✓ PASSED";
}

void roll_put_verdict(Pen *pen, const ShownRoll *roll)
{
    if (roll->stage == ROLL_TUMBLING)
        pen_text(pen, ROLE_DIE, "rolling…");
    if (roll->stage != ROLL_LANDED)
        return;
    const char *verdict = roll_verdict(roll->event);
    const char *margin = text_width(verdict) + 2 <= pen_room(pen) ? " " : "";
    pen_format(pen, ink_label_on(ink_of_event(roll->event)) | INK_BOLD, "%s%s%s", margin, verdict,
               margin);
}

const char *roll_consequence(const Event *roll)
{
    if (roll_special(roll) & ROLL_FUMBLE)
        return "turn lost";
    if (roll->how == ROLL_STOLE)
        return roll_special(roll) & ROLL_CRIT ? "takes all" : "steals";
    return roll->how == ROLL_FAILED ? "no steal" : "finds none";
}

void roll_put_face(Pen *pen, const Event *roll)
{
    const Ink ink = ink_of_event(roll);
    pen_format(pen, roll->how == ROLL_FAILED ? ink : ink_label_on(ink_shade(ink, SHADE_STRONG)),
               "%2u", roll_face(roll));
}

void roll_put_earlier(Pen *pen, const Model *model, const ShownRoll *roll)
{
    uint64_t age = roll->stage == ROLL_AWAITED ? 0 : 1;
    for (; pen_room(pen) >= 2 && roll_recent(model, age); age++) {
        roll_put_face(pen, roll_recent(model, age));
        pen_text(pen, ROLE_TEXT, " ");
    }
}
