#include "app/player/lesson_list.h"

#include <stdlib.h>

#include "engine/base/memory.h"

void lesson_list_fill(LessonList *list, ViewState *view)
{
    lesson_list_free(list);
    list->library = library_list_with_nearby();
    const size_t count = list->library.count;
    list->entries = memory_alloc(count + 1, sizeof *list->entries);
    for (size_t i = 0; i < count; i++) {
        const Lesson *lesson = &list->library.lessons[i];
        list->entries[i] =
            (LessonEntry){lesson->name, lesson->title, lesson->path, lesson->broken, ""};
        Text chapter = TEXT_IN(list->entries[i].chapter);
        if (lesson->path)
            text_add(&chapter, "Your own");
        else
            library_add_chapter(&chapter, lesson);
    }
    view->lessons = list->entries;
    view->lesson_count = (int32_t)count;
}

void lesson_list_free(LessonList *list)
{
    library_free(&list->library);
    free(list->entries);
    *list = (LessonList){0};
}
