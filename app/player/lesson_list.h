/* The lessons on offer, as the picker and completion see them. */
#pragma once

#include "app/lessons/library.h"
#include "views/view.h"

/* A zeroed one is empty. */
typedef struct {
    Library library;
    LessonEntry *entries;
} LessonList;

/* Lists the lessons afresh, and lends them to the view until the next call or lesson_list_free. */
void lesson_list_fill(LessonList *list, ViewState *view);
void lesson_list_free(LessonList *list);
