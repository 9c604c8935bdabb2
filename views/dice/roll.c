#include "views/dice/roll.h"

#include <stdlib.h>
#include <string.h>

#include "views/widgets/chip.h"

const Event *roll_recent(const Model *model, uint64_t age)
{
    const uint64_t rolls = model->totals.dice.rolls;
    return age < rolls && age < ROLLS_KEPT ? &model->rolls[(rolls - 1 - age) % ROLLS_KEPT] : NULL;
}

/* The nth number on the line of a throw that is being typed, or 0. */
static uint32_t typed_face(const PromptState *prompt, int32_t nth)
{
    const char *rest = prompt->open && prompt->is_throw ? prompt->line : "";
    uint64_t face = 0;
    for (int32_t i = 0; i <= nth; i++) {
        char *end = NULL;
        face = strtoull(rest + strcspn(rest, "0123456789"), &end, 10);
        rest = end;
    }
    return face <= DIE_FACES ? (uint32_t)face : 0;
}

static ShownRoll awaited_roll(const Scene *scene)
{
    const Model *model = scene->model;
    const PromptState *prompt = &scene->state->prompt;
    const int32_t selected = selected_proc(scene->state, model);
    Event roll = model->asked_roll;
    if (scene->state->turn == TURN_PICK && selected != roll.p)
        roll.other = selected;
    roll.extra = model_pack_target(model, roll.p, roll.other) |
                 roll_pack(typed_face(prompt, 0), typed_face(prompt, 1), 0, 0);
    return (ShownRoll){ROLL_AWAITED, roll, true, 0};
}

bool roll_is_awaited(const Model *model)
{
    return model->awaiting_roll && !model_awaits(model, EV_ASK_REROLL);
}

ShownRoll roll_to_show(const Scene *scene)
{
    const Model *model = scene->model;
    if (roll_is_awaited(model))
        return awaited_roll(scene);
    const Note *spotlight = scene_spotlight(scene, EV_ROLL);
    const Event *roll = spotlight ? &spotlight->event : roll_recent(model, 0);
    if (!roll)
        return (ShownRoll){.stage = ROLL_NONE};
    const int32_t progress = spotlight ? scene->state->spotlight.progress : SPOTLIGHT_DONE;
    return (ShownRoll){progress < DIE_LANDS ? ROLL_TUMBLING : ROLL_LANDED, *roll,
                       !model->watched.on, progress};
}

Die roll_die(const ShownRoll *roll)
{
    return roll->stage == ROLL_TUMBLING || roll->stage == ROLL_LANDED
               ? d20_of_roll(&roll->event, roll->progress)
               : (Die){.face = roll_face(&roll->event), .ink = ROLE_DIE};
}

const char *roll_why_none(const Model *model)
{
    return model->settings.steal == STEAL_NONE ? "Stealing is off."
           : procs_in_use(model) == 1          ? "One P has no one to rob."
                                               : NULL;
}

void roll_put_pair(Pen *pen, const Event *event)
{
    const int32_t room =
        pen_room(pen) - chip_width((uint64_t)event->p) - chip_width((uint64_t)event->other);
    pen_format(pen, ROLE_PROC, "P%d", event->p);
    pen_text(pen, ROLE_DIM, room >= 7 ? " tries " : room >= 3 ? " ► " : "►");
    pen_format(pen, ROLE_PROC, "P%d", event->other);
}

void roll_write_sum(Text *out, const ShownRoll *roll)
{
    const int32_t bonus = roll_bonus(&roll->event);
    if (roll->stage == ROLL_LANDED)
        text_addf(out, "%u", roll_face(&roll->event));
    else
        text_add(out, "?");
    if (bonus != 0)
        text_addf(out, " %c %d", bonus < 0 ? '-' : '+', abs(bonus));
    text_addf(out, " against %d", roll_dc(&roll->event));
}

void roll_put_target(Pen *pen, const ShownRoll *roll)
{
    const Event *event = &roll->event;
    if (roll->stage == ROLL_LANDED && roll_bonus(event) != 0) {
        pen_format(pen, ROLE_TEXT, "%u%+d vs %d", roll_face(event), roll_bonus(event),
                   roll_dc(event));
    } else if (roll->has_dc) {
        pen_text(pen, ROLE_TEXT, "needs ");
        pen_format(pen, ROLE_TEXT | INK_BOLD, "%d", roll_needs(event));
    }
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
    const char *verdict = roll_verdict(&roll->event);
    const char *margin = text_width(verdict) + 2 <= pen_room(pen) ? " " : "";
    pen_format(pen, ink_label_on(ink_of_event(&roll->event)) | INK_BOLD, "%s%s%s", margin, verdict,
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
