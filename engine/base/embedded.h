/* Files that are compiled into the binary. The Makefile writes the tables, with app/build/embed. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *name;  /* without its folder, with its extension: "dice.gmp" */
    const char *bytes; /* followed by a NUL, which `size` does not count */
    size_t size;
} EmbeddedFile;

typedef struct {
    const EmbeddedFile *files; /* sorted by name */
    size_t count;
} EmbeddedFolder;

extern const EmbeddedFolder embedded_lessons; /* every file in app/lessons */
extern const EmbeddedFolder embedded_deck;    /* the page, style and script in app/picture/deck */
extern const EmbeddedFolder embedded_probe;   /* every .go file under app/probe/go */
extern const EmbeddedFolder embedded_themes;  /* every .ini file in themes */
