/* A film as an asciicast, version 2: a line of JSON for each frame, with the cells that changed. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "app/output/writers.h"
#include "app/picture/format.h"
#include "engine/base/memory.h"

#define CSI "\\u001b["

typedef struct {
    FILE *out;
    int32_t rate;
    int64_t end;
    Picture shown;
} Cast;

static void *cast_open(const Setup *setup, Problem *problem)
{
    (void)problem;
    Cast *cast = memory_alloc(1, sizeof *cast);
    *cast = (Cast){.out = setup->stream, .rate = setup->rate};
    fprintf(cast->out,
            "{\"version\": 2, \"width\": %d, \"height\": %d, \"title\": ", setup->cells.width,
            setup->cells.height);
    write_json_string(cast->out, setup->title);
    fputs(", \"env\": {\"TERM\": \"xterm-256color\"}}\n", cast->out);
    return cast;
}

static void begin_event(const Cast *cast, int64_t frame, char code)
{
    fprintf(cast->out, "[%" PRId64 ".%03" PRId64 ", \"%c\", ", frame / cast->rate,
            frame % cast->rate * 1000 / cast->rate, code);
}

/* `current` has the colours that the terminal is set to, or is NULL. */
static void put_styled(FILE *out, const StyledCell *styled, const StyledCell *current)
{
    if (!current || current->fg != styled->fg || current->bg != styled->bg ||
        current->bold != styled->bold || current->underline != styled->underline)
        fprintf(out, CSI "0;%s%s38;5;%d;48;5;%dm", styled->bold ? "1;" : "",
                styled->underline ? "4;" : "", styled->fg, styled->bg);
    /* A cell never holds a control character, so these two are all that JSON minds. */
    char buffer[16];
    Text text = TEXT_IN(buffer);
    text_add(&text, styled->character == '"' || styled->character == '\\' ? "\\" : "");
    styled_text(&text, styled);
    fputs(buffer, out);
}

static void put_changes(const Cast *cast, const Picture *picture)
{
    const StyledCell *current = NULL;
    for (int32_t y = 0; y < picture->size.height; y++) {
        bool in_place = false;
        for (int32_t x = 0; x < picture->size.width; x += picture_columns(picture, x, y)) {
            const StyledCell *styled = picture_at(picture, x, y);
            const bool changed = picture_changed(picture, &cast->shown, x, y);
            if (changed && !in_place)
                fprintf(cast->out, CSI "%d;%dH", y + 1, x + 1);
            /* Players disagree on how wide some characters are. */
            in_place = changed && picture_columns(picture, x, y) == 1;
            if (!changed)
                continue;
            const bool blank = styled->character == ' ' && styled->fg == styled->bg;
            const bool current_fits =
                blank && current && current->bg == styled->bg && !current->underline;
            put_styled(cast->out, styled, current_fits ? styled : current);
            current = current_fits ? current : styled;
        }
    }
}

static bool cast_add(void *film, const Frame *frame)
{
    Cast *cast = film;
    begin_event(cast, frame->start, 'o');
    fputs(cast->shown.cells ? "\"" : "\"" CSI "?25l" CSI "2J", cast->out);
    put_changes(cast, frame->picture);
    fputs("\"]\n", cast->out);
    for (size_t i = 0; i < frame->cue_count; i++) {
        begin_event(cast, frame->start, 'm');
        write_json_string(cast->out, frame->cues[i].text);
        fputs("]\n", cast->out);
    }
    picture_copy(&cast->shown, frame->picture);
    cast->end = frame->start + frame->length;
    return !ferror(cast->out);
}

/* The last event holds the last frame, and puts the colours and the cursor back. */
static bool cast_close(void *film, Text *warning, Problem *problem)
{
    (void)warning;
    (void)problem;
    Cast *cast = film;
    begin_event(cast, cast->end, 'o');
    fprintf(cast->out, "\"" CSI "0m" CSI "%d;%dH" CSI "?25h\"]\n", cast->shown.size.height,
            cast->shown.size.width);
    picture_free(&cast->shown);
    free(cast);
    return true;
}

const FilmCalls CAST_FILM = {cast_open, cast_add, cast_close};
