#include "engine/record/active_cues.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "engine/base/memory.h"

static bool supersedes(const Event *aside, const ActiveCue *prop)
{
    if (aside->kind != prop->kind || aside->kind == ENTRY_RUN)
        return aside->kind == prop->kind;
    const size_t word = strcspn(aside->text, " ");
    return word == strcspn(prop->text, " ") && strncasecmp(aside->text, prop->text, word) == 0;
}

static void drop(ActiveCues *props, size_t index)
{
    free(props->items[index].text);
    memmove(&props->items[index], &props->items[index + 1],
            (--props->count - index) * sizeof(ActiveCue));
}

void active_cues_add(ActiveCues *props, const Event *aside, uint64_t position)
{
    if (aside->kind != ENTRY_RUN && aside->kind != ENTRY_CUE)
        return;
    for (size_t i = props->count; i-- > 0;)
        if (supersedes(aside, &props->items[i]))
            drop(props, i);
    if (props->count == MAX_ACTIVE_CUES)
        drop(props, props->items[0].kind == ENTRY_RUN);
    props->items[props->count++] =
        (ActiveCue){{position, aside->t}, aside->kind, aside->how, memory_copy_text(aside->text)};
}

const ActiveCue *active_cues_run(const ActiveCues *props)
{
    for (size_t i = 0; i < props->count; i++)
        if (props->items[i].kind == ENTRY_RUN)
            return &props->items[i];
    return NULL;
}

Event active_cue_entry(const ActiveCue *prop)
{
    return (Event){.kind = prop->kind,
                   .how = prop->how,
                   .t = prop->at.t,
                   .value = (int64_t)prop->at.position,
                   .text = prop->text};
}

void active_cues_copy(ActiveCues *into, const ActiveCues *from)
{
    active_cues_clear(into);
    *into = *from;
    for (size_t i = 0; i < from->count; i++)
        into->items[i].text = memory_copy_text(from->items[i].text);
}

void active_cues_clear(ActiveCues *props)
{
    while (props->count > 0)
        drop(props, props->count - 1);
}
