/* A film as a web page that needs no other file: deck/page.html, with its style, its script and the
 * film as JSON put in. The types at the top of deck/player.js describe that JSON. */
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "app/picture/format.h"
#include "app/picture/shape.h"
#include "app/picture/xml.h"
#include "engine/base/embedded.h"
#include "engine/base/memory.h"

/* Shapes are given for a cell of this size, which the page scales. */
static const Size CELL = {19, 36};

/* Numbers the different things that it is given, in the order in which they first come. */
typedef struct {
    json_t *numbers; /* by key */
    StyledCell *items;
    size_t count, capacity;
} Catalogue;

typedef struct {
    FILE *out;
    const char *page; /* what is left of it */
    Picture shown;
    char caption[MAX_TEXT], note[MAX_TEXT];
    Catalogue tiles; /* whole cells */
} Deck;

static size_t catalogue_number(Catalogue *catalogue, const StyledCell *styled)
{
    char key[MAX_NAME];
    (void)snprintf(key, sizeof key, "%x %x %x %x %d%d", styled->character, styled->mark, styled->fg,
                   styled->bg, styled->bold, styled->underline);
    const json_t *known = json_object_get(catalogue->numbers, key);
    if (known)
        return (size_t)json_integer_value(known);
    if (!catalogue->numbers)
        catalogue->numbers = json_object();
    if (json_object_set_new(catalogue->numbers, key, json_integer((json_int_t)catalogue->count)) !=
        0)
        memory_exhausted();
    catalogue->items = memory_reserve(catalogue->items, &catalogue->capacity, catalogue->count + 1,
                                      sizeof *styled);
    catalogue->items[catalogue->count] = *styled;
    return catalogue->count++;
}

static void catalogue_free(Catalogue *catalogue)
{
    json_decref(catalogue->numbers);
    free(catalogue->items);
}

/* With no "<" in it, nothing in a string can end the script element that holds it. */
static void put_string(FILE *out, const char *text)
{
    fputc('"', out);
    for (const char *end = text + strlen(text); text < end;) {
        const uint32_t character = utf8_next(&text, end);
        char buffer[8];
        Text one = TEXT_IN(buffer);
        if (character < ' ' || character == '<' || character == '"' || character == '\\')
            text_addf(&one, "\\u%04x", character);
        else
            text_add_character(&one, character);
        fputs(buffer, out);
    }
    fputc('"', out);
}

static const char *embedded(const char *name)
{
    const EmbeddedFile *file = embedded_deck.files;
    while (strcmp(file->name, name) != 0)
        file++;
    return file->bytes;
}

/* Copies the page up to the next of its slots, and steps over that. */
static void go_to_slot(Deck *deck, const char *slot)
{
    const char *found = strstr(deck->page, slot);
    fwrite(deck->page, 1, (size_t)(found - deck->page), deck->out);
    deck->page = found + strlen(slot);
}

static void *deck_open(const Setup *setup, Problem *problem)
{
    (void)problem;
    Deck *deck = memory_alloc(1, sizeof *deck);
    deck->out = setup->stream;
    deck->page = embedded("page.html");
    go_to_slot(deck, "@TITLE@");
    xml_put_text(deck->out, setup->title);
    go_to_slot(deck, "@STYLE@");
    fputs(embedded("style.css"), deck->out);
    go_to_slot(deck, "@FILM@");
    fprintf(deck->out, "{\"columns\":%d,\"rows\":%d,\"cell\":[%d,%d],\"rate\":%d,\"frames\":[",
            setup->cells.width, setup->cells.height, CELL.width, CELL.height, setup->rate);
    return deck;
}

static void put_changes(Deck *deck, const Picture *picture)
{
    const Size size = picture->size;
    const int32_t count = size.width * size.height;
    const char *comma = "";
    for (int32_t at = 0, done = 0, run = 1; at < count; at += run, run = 1) {
        if (!picture_changed(picture, &deck->shown, at % size.width, at / size.width))
            continue;
        const StyledCell *styled = &picture->cells[at];
        while (at + run < count && memcmp(styled, styled + run, sizeof *styled) == 0)
            run++;
        fputs(comma, deck->out);
        if (at > done)
            fprintf(deck->out, "%d,", done - at);
        const size_t tile = catalogue_number(&deck->tiles, styled);
        if (run > 1)
            fprintf(deck->out, "[%zu,%d]", tile, run);
        else
            fprintf(deck->out, "%zu", tile);
        done = at + run;
        comma = ",";
    }
}

static void put_if_new(FILE *out, const char *key, char known[MAX_TEXT], const char *text)
{
    if (strcmp(known, text) == 0)
        return;
    text_copy(known, MAX_TEXT, text);
    fprintf(out, ",\"%s\":", key);
    put_string(out, text);
}

static bool deck_add(void *film, const Frame *frame)
{
    Deck *deck = film;
    FILE *out = deck->out;
    fprintf(out, "%s\n{\"n\":%" PRId64 ",\"c\":[", deck->shown.cells ? "," : "", frame->length);
    put_changes(deck, frame->picture);
    fputc(']', out);
    if (!deck->shown.cells || deck->shown.background != frame->picture->background)
        fprintf(out, ",\"background\":%d", frame->picture->background);
    put_if_new(out, "caption", deck->caption, frame->caption);
    put_if_new(out, "note", deck->note, frame->note);
    for (size_t i = 0; i < frame->cue_count; i++) {
        fprintf(out, "%s{\"%s\":", i == 0 ? ",\"cues\":[" : ",",
                frame->cues[i].is_mark ? "mark" : "caption");
        put_string(out, frame->cues[i].text);
        fputs(i + 1 == frame->cue_count ? "}]" : "}", out);
    }
    fputc('}', out);
    picture_copy(&deck->shown, frame->picture);
    return !ferror(out);
}

static void put_boxes(FILE *out, const char *key, const Rect *boxes, size_t count)
{
    fprintf(out, "\"%s\":[", key);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s[%d,%d,%d,%d]", i > 0 ? "," : "", boxes[i].x, boxes[i].y, boxes[i].width,
                boxes[i].height);
    fputs("],", out);
}

static void put_glyph(FILE *out, const StyledCell *styled)
{
    char buffer[16];
    Text text = TEXT_IN(buffer);
    styled_text(&text, styled);
    fputs("{\"text\":", out);
    put_string(out, buffer);
    fputs(styled->bold ? ",\"bold\":true" : "", out);
    fputs(styled->underline ? ",\"underline\":true" : "", out);
    Shape shape;
    if (shape_of(styled->character, CELL.width, CELL.height, &shape)) {
        fputs(",\"shape\":{", out);
        put_boxes(out, "boxes", shape.boxes, shape.box_count);
        put_boxes(out, "holes", shape.holes, shape.hole_count);
        fprintf(out, "\"coverage\":%d,\"stroke\":%d,\"path\":[", shape.coverage, shape.stroke);
        for (size_t i = 0; i < shape.vertex_count; i++) {
            fputs(i > 0 ? ",[" : "[", out);
            xml_put_number(out, shape.path[i].x, ",");
            xml_put_number(out, shape.path[i].y, "]");
        }
        fputs("]}", out);
    }
    fputc('}', out);
}

static void put_tables(const Deck *deck)
{
    FILE *out = deck->out;
    Catalogue glyphs = {0};
    fputs("],\n\"tiles\":[", out);
    for (size_t i = 0; i < deck->tiles.count; i++) {
        const StyledCell *tile = &deck->tiles.items[i];
        StyledCell glyph = *tile;
        glyph.fg = glyph.bg = 0;
        fprintf(out, "%s[%zu,%d,%d]", i > 0 ? "," : "", catalogue_number(&glyphs, &glyph), tile->fg,
                tile->bg);
    }
    fputs("],\n\"glyphs\":[", out);
    for (size_t i = 0; i < glyphs.count; i++) {
        fputs(i > 0 ? "," : "", out);
        put_glyph(out, &glyphs.items[i]);
    }
    fputs("],\n\"colours\":[", out);
    for (int32_t colour = 0; colour <= UINT8_MAX; colour++)
        fprintf(out, "%s\"#%06x\"", colour > 0 ? "," : "", colour_rgb((uint8_t)colour));
    fputs("]}", out);
    catalogue_free(&glyphs);
}

static bool deck_close(void *film, Text *warning, Problem *problem)
{
    (void)warning;
    (void)problem;
    Deck *deck = film;
    put_tables(deck);
    go_to_slot(deck, "@SCRIPT@");
    fputs(embedded("player.js"), deck->out);
    fputs(deck->page, deck->out);
    catalogue_free(&deck->tiles);
    picture_free(&deck->shown);
    free(deck);
    return true;
}

const FilmCalls DECK_FILM = {deck_open, deck_add, deck_close};
