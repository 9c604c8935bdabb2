#include "engine/model/life.h"

#include "engine/base/memory.h"
#include "engine/model/fold.h"

static void remember(Model *model, GId about)
{
    const size_t index = (size_t)(model->life_count++ % LIFE_KEPT);
    if (index >= model->life_room) {
        model->lives =
            memory_reserve(model->lives, &model->life_room, index + 1, sizeof(Happening));
    }
    const Note *note = &model->last;
    const Event *event = &note->event;
    model->lives[index] = (Happening){
        .t = event->t,
        .duration = note->duration,
        .value = event->value,
        .about = about,
        .g = event->g,
        .other = event->other,
        .object = note->object,
        .func = note->func,
        .extra = event->extra,
        .line = event->line,
        .p = event->p,
        .m = event->m,
        .kind = event->kind,
        .how = event->how,
        .inherited = note->inherited,
    };
    /* An exit has no use for these fields, and the slot that it freed still describes its G. */
    const ModelG *gone = &model->gs[model->free_slots];
    if (event->kind == EV_EXIT && gone->id == about) {
        model->lives[index].value = gone->born;
        model->lives[index].extra = gone->n;
    }
}

void life_record(Model *model, const Event *event)
{
    const Note *note = &model->last;
    if (event_payload(event->kind) == PAYLOAD_GS && event->kind != EV_SAMPLE)
        for (uint32_t i = 0; i < event->count; i++)
            remember(model, event->gs[i]);
    else if (note->held != NO_G)
        remember(model, note->held);
    else if (event->g != NO_G && event->kind != EV_PRINT && event->kind != EV_BURST)
        remember(model, event->g);
    if (note->displaced != NO_G)
        remember(model, note->displaced);
}

size_t life_kept(const Model *model)
{
    return model->life_count < LIFE_KEPT ? (size_t)model->life_count : LIFE_KEPT;
}

static Note note_of(const Happening *was)
{
    Note note = {
        .event = {.t = was->t,
                  .value = was->value,
                  .g = was->g,
                  .other = was->other,
                  .extra = was->extra,
                  .line = was->line,
                  .p = was->p,
                  .m = was->m,
                  .kind = was->kind,
                  .how = was->how},
        .repeats = 1,
        .func = was->func,
        .object = was->object,
        .duration = was->duration,
        .about = was->about,
        .inherited = was->inherited,
    };
    if (event_payload(was->kind) == PAYLOAD_GS) {
        note.event.count = 1;
        note.gs[0] = note.last_g = was->about;
    } else if (was->g == NO_G) {
        note.held = was->about;
    } else if (was->g != was->about) {
        note.displaced = was->about;
    }
    return note;
}

bool life_is_sound(const Model *model)
{
    bool sound = true;
    for (size_t i = 0; sound && i < life_kept(model); i++) {
        const Note note = note_of(&model->lives[i]);
        /* model_finished makes a G of an exit, and every G has a function. */
        sound = model_could_have_folded(model, &note.event) &&
                (note.event.kind != EV_EXIT || (size_t)note.func < model->func_count);
    }
    return sound;
}

size_t model_life(const Model *model, GId id, Note *notes, size_t room)
{
    const uint64_t oldest = model->life_count - life_kept(model);
    uint64_t first = model->life_count;
    size_t count = 0;
    while (first > oldest && count < room)
        count += model->lives[--first % LIFE_KEPT].about == id;
    for (size_t filled = 0; filled < count; first++)
        if (model->lives[first % LIFE_KEPT].about == id)
            notes[filled++] = note_of(&model->lives[first % LIFE_KEPT]);
    return count;
}

GId model_find_g(const Model *model, int32_t func, uint32_t n)
{
    for (size_t i = 0; i < life_kept(model); i++) {
        const Happening *was = &model->lives[i];
        if ((was->kind == EV_SPAWN || was->kind == EV_EXIT) && was->func == func && was->extra == n)
            return was->g;
    }
    /* A free slot still describes the last G that had it. */
    for (size_t slot = 1; slot < model->g_capacity; slot++)
        if (model->gs[slot].func == func && model->gs[slot].n == n)
            return model->gs[slot].id;
    return NO_G;
}

size_t model_finished(const Model *model, GId only, ModelG *gs, size_t room)
{
    size_t count = 0;
    for (size_t age = 1; age <= life_kept(model) && count < room; age++) {
        const Happening *was = &model->lives[(model->life_count - age) % LIFE_KEPT];
        if (was->kind == EV_EXIT && (only == NO_G || was->about == only)) {
            gs[count++] = (ModelG){.born = was->value,
                                   .since = was->t,
                                   .id = was->about,
                                   .n = was->extra,
                                   .func = was->func,
                                   .p = was->p,
                                   .place = G_FREE};
        }
    }
    return count;
}
