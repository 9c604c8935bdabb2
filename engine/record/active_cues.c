#include "engine/record/active_cues.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "engine/base/memory.h"

static bool supersedes(const Event *entry, const ActiveCue *cue)
{
    if (entry->kind != cue->kind || entry->kind == ENTRY_RUN)
        return entry->kind == cue->kind;
    const size_t word = strcspn(entry->text, " ");
    return word == strcspn(cue->text, " ") && strncasecmp(entry->text, cue->text, word) == 0;
}

static void drop(ActiveCues *cues, size_t index)
{
    free(cues->items[index].text);
    memmove(&cues->items[index], &cues->items[index + 1],
            (--cues->count - index) * sizeof(ActiveCue));
}

void active_cues_add(ActiveCues *cues, const Event *entry, uint64_t position)
{
    if (entry->kind != ENTRY_RUN && entry->kind != ENTRY_CUE)
        return;
    for (size_t i = cues->count; i-- > 0;)
        if (supersedes(entry, &cues->items[i]))
            drop(cues, i);
    if (cues->count == MAX_ACTIVE_CUES)
        drop(cues, cues->items[0].kind == ENTRY_RUN);
    cues->items[cues->count++] =
        (ActiveCue){{position, entry->t}, entry->kind, entry->how, memory_copy_text(entry->text)};
}

const ActiveCue *active_cues_run(const ActiveCues *cues)
{
    for (size_t i = 0; i < cues->count; i++)
        if (cues->items[i].kind == ENTRY_RUN)
            return &cues->items[i];
    return NULL;
}

Event active_cue_entry(const ActiveCue *cue)
{
    return (Event){.kind = cue->kind,
                   .how = cue->how,
                   .t = cue->at.t,
                   .value = (int64_t)cue->at.position,
                   .text = cue->text};
}

void active_cues_copy(ActiveCues *into, const ActiveCues *from)
{
    active_cues_clear(into);
    *into = *from;
    for (size_t i = 0; i < from->count; i++)
        into->items[i].text = memory_copy_text(from->items[i].text);
}

void active_cues_clear(ActiveCues *cues)
{
    while (cues->count > 0)
        drop(cues, cues->count - 1);
}
