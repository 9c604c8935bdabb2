#include "engine/record/stage.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "engine/base/memory.h"

static bool supersedes(const Event *aside, const Prop *prop)
{
    if (aside->kind != prop->kind || aside->kind == ASIDE_ACT)
        return aside->kind == prop->kind;
    const size_t word = strcspn(aside->text, " ");
    return word == strcspn(prop->text, " ") && strncasecmp(aside->text, prop->text, word) == 0;
}

static void drop(Stage *stage, size_t index)
{
    free(stage->props[index].text);
    memmove(&stage->props[index], &stage->props[index + 1],
            (--stage->count - index) * sizeof(Prop));
}

void stage_add(Stage *stage, const Event *aside, uint64_t position)
{
    if (aside->kind != ASIDE_ACT && aside->kind != ASIDE_CUE)
        return;
    for (size_t i = stage->count; i-- > 0;)
        if (supersedes(aside, &stage->props[i]))
            drop(stage, i);
    if (stage->count == MAX_PROPS)
        drop(stage, stage->props[0].kind == ASIDE_ACT);
    stage->props[stage->count++] =
        (Prop){{position, aside->t}, aside->kind, aside->how, memory_copy_text(aside->text)};
}

const Prop *stage_act(const Stage *stage)
{
    for (size_t i = 0; i < stage->count; i++)
        if (stage->props[i].kind == ASIDE_ACT)
            return &stage->props[i];
    return NULL;
}

Event stage_entry(const Prop *prop)
{
    return (Event){.kind = prop->kind,
                   .how = prop->how,
                   .t = prop->at.t,
                   .value = (int64_t)prop->at.position,
                   .text = prop->text};
}

void stage_copy(Stage *into, const Stage *from)
{
    stage_clear(into);
    *into = *from;
    for (size_t i = 0; i < from->count; i++)
        into->props[i].text = memory_copy_text(from->props[i].text);
}

void stage_clear(Stage *stage)
{
    while (stage->count > 0)
        drop(stage, stage->count - 1);
}
