/* The lessons on offer, in the shapes that the picker and completion want. */
#pragma once

#include "app/lessons/library.h"
#include "views/view.h"

/* A zeroed one is empty. */
typedef struct {
    Library library;
    LessonEntry *entries;
    const char **names; /* NULL-terminated */
} Shelf;

/* Lists the lessons afresh, and lends them to the view until the next call or shelf_free. */
void shelf_stock(Shelf *shelf, ViewState *view);
void shelf_free(Shelf *shelf);
