#include "app/player/lesson_list.h"

#include <stdlib.h>

#include "engine/base/memory.h"

void shelf_stock(Shelf *shelf, ViewState *view)
{
    shelf_free(shelf);
    shelf->library = library_list_with_nearby();
    const size_t count = shelf->library.count;
    shelf->entries = memory_alloc(count + 1, sizeof *shelf->entries);
    shelf->names = memory_alloc(count + 1, sizeof *shelf->names);
    for (size_t i = 0; i < count; i++) {
        const Lesson *lesson = &shelf->library.lessons[i];
        shelf->entries[i] =
            (LessonEntry){lesson->name, lesson->title, lesson->path, lesson->broken};
        shelf->names[i] = lesson->name;
    }
    view->lessons = shelf->entries;
    view->lesson_count = (int32_t)count;
}

void shelf_free(Shelf *shelf)
{
    library_free(&shelf->library);
    free(shelf->entries);
    free(shelf->names);
    *shelf = (Shelf){0};
}
