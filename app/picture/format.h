/* The kinds of file that can be exported, told apart by how the file's name ends. To add one,
 * write its calls in a file of its own and give it a row in format.c. */
#pragma once

#include "app/picture/picture.h"

typedef struct {
    FILE *stream;     /* empty; whoever opened it checks it for errors and closes it */
    const char *file; /* its name, for another program to write to */
    const char *title;
    Size cells;
    Geometry geometry; /* if the format has pixels */
    int32_t rate;      /* frames a second */
} Setup;

/* A caption or a mark, on the frame where a viewer should stop for it. */
typedef struct {
    int64_t frame; /* counted before pauses are trimmed */
    const char *text;
    bool is_mark;
} FrameCue;

typedef struct {
    const Picture *picture;
    int64_t start, length;      /* in frames; each starts where the one before ended */
    const char *caption, *note; /* that are in effect, or "" */
    const FrameCue *cues;       /* at its start */
    size_t cue_count;
} Frame;

/* A film is streamed, so its memory does not grow with its length. */
typedef struct {
    void *(*open)(const Setup *setup, Problem *problem); /* NULL if it fails */
    bool (*add)(void *film, const Frame *frame);         /* if it fails, close says why */
    bool (*close)(void *film, Text *warning, Problem *problem);
} FilmCalls;

typedef bool StillCall(const Setup *setup, const Picture *picture, Text *warning, Problem *problem);

/* A format is a film, a still, or with neither a trace. */
typedef struct {
    const char *ending; /* ".gif" */
    const FilmCalls *film;
    StillCall *still;
    bool pixels, colourless;
    bool bare; /* always, as with --bare: it has keys of its own */
    bool even; /* its width and height must be */
    int32_t usual_rate, most_rate;
} FileFormat;

/* The format that the name asks for, whatever its case, or NULL and the problem. */
const FileFormat *file_format_of(const char *path, bool stills_only, Problem *problem);

extern const FilmCalls CAST_FILM, DECK_FILM, GIF_FILM, MP4_FILM;
StillCall png_still, svg_still, txt_still;
