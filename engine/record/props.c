#include "engine/record/props.h"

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

static void drop(Props *props, size_t index)
{
    free(props->items[index].text);
    memmove(&props->items[index], &props->items[index + 1],
            (--props->count - index) * sizeof(Prop));
}

void props_add(Props *props, const Event *aside, uint64_t position)
{
    if (aside->kind != ASIDE_ACT && aside->kind != ASIDE_CUE)
        return;
    for (size_t i = props->count; i-- > 0;)
        if (supersedes(aside, &props->items[i]))
            drop(props, i);
    if (props->count == MAX_PROPS)
        drop(props, props->items[0].kind == ASIDE_ACT);
    props->items[props->count++] =
        (Prop){{position, aside->t}, aside->kind, aside->how, memory_copy_text(aside->text)};
}

const Prop *props_act(const Props *props)
{
    for (size_t i = 0; i < props->count; i++)
        if (props->items[i].kind == ASIDE_ACT)
            return &props->items[i];
    return NULL;
}

Event prop_entry(const Prop *prop)
{
    return (Event){.kind = prop->kind,
                   .how = prop->how,
                   .t = prop->at.t,
                   .value = (int64_t)prop->at.position,
                   .text = prop->text};
}

void props_copy(Props *into, const Props *from)
{
    props_clear(into);
    *into = *from;
    for (size_t i = 0; i < from->count; i++)
        into->items[i].text = memory_copy_text(from->items[i].text);
}

void props_clear(Props *props)
{
    while (props->count > 0)
        drop(props, props->count - 1);
}
