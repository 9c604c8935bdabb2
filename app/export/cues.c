#include "app/export/cues.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

static void add(CueList *list, const char *text, bool is_mark)
{
    list->items = memory_reserve(list->items, &list->capacity, list->count + 1, sizeof(FrameCue));
    list->items[list->count++] = (FrameCue){.text = memory_copy_text(text), .is_mark = is_mark};
}

static void settle(CueList *list, int64_t frame)
{
    for (; list->settled < list->count; list->settled++)
        list->items[list->settled].frame = frame;
}

static void add_mark(CueList *list, const Mark *mark)
{
    add(list, mark->name, true);
    for (size_t i = 0; i < list->mark_count; i++)
        if (strcmp(list->marks[i].name, mark->name) == 0)
            return;
    if (list->mark_count < MAX_MARKS)
        list->marks[list->mark_count++] = *mark;
}

void cue_list_see(CueList *list, Frames *frames)
{
    if (strcmp(list->caption, frames->status.caption) != 0) {
        text_copy(list->caption, sizeof list->caption, frames->status.caption);
        settle(list, frames->frame - 1);
        if (list->caption[0])
            add(list, list->caption, false);
    }
    Mark passed[MAX_MARKS];
    const size_t count = frames_marks_passed(frames, passed);
    for (size_t i = 0; i < count; i++)
        add_mark(list, &passed[i]);
    if (!frames->animating)
        settle(list, frames->frame);
}

void cue_list_end(CueList *list, const Frames *frames)
{
    settle(list, frames->frame);
}

void cue_list_clear(CueList *list)
{
    for (size_t i = 0; i < list->count; i++)
        memory_free_text(list->items[i].text);
    free(list->items);
    memset(list, 0, sizeof *list);
}
