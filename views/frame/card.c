/* A title card. What follows a colon is a subtitle, in ordinary letters. */
#include <ctype.h>
#include <string.h>

#include "views/frame/frame.h"

enum { LETTER_WIDTH = 5, LETTER_HEIGHT = 7, ADVANCE = 6, LINE_HEIGHT = 10, LARGEST_PIXEL = 4 };

/* Each strip is some characters, and then their rows of pixels, with a space between letters. */
// clang-format off
static const char *const FONT[][1 + LETTER_HEIGHT] = {
    {"ABCDEFGHIJKLM",
     ".###. ####. .###. ####. ##### ##### .###. #...# ##### ..### #...# #.... #...#",
     "#...# #...# #...# #...# #.... #.... #...# #...# ..#.. ....# #..#. #.... ##.##",
     "#...# #...# #.... #...# #.... #.... #.... #...# ..#.. ....# #.#.. #.... #.#.#",
     "##### ####. #.... #...# ####. ####. #.### ##### ..#.. ....# ##... #.... #.#.#",
     "#...# #...# #.... #...# #.... #.... #...# #...# ..#.. ....# #.#.. #.... #...#",
     "#...# #...# #...# #...# #.... #.... #...# #...# ..#.. #...# #..#. #.... #...#",
     "#...# ####. .###. ####. ##### #.... .###. #...# ##### .###. #...# ##### #...#"},
    {"NOPQRSTUVWXYZ",
     "#...# .###. ####. .###. ####. .#### ##### #...# #...# #...# #...# #...# #####",
     "##..# #...# #...# #...# #...# #.... ..#.. #...# #...# #...# #...# #...# ....#",
     "##..# #...# #...# #...# #...# #.... ..#.. #...# #...# #...# .#.#. .#.#. ...#.",
     "#.#.# #...# ####. #...# ####. .###. ..#.. #...# #...# #.#.# ..#.. ..#.. ..#..",
     "#..## #...# #.... #.#.# #.#.. ....# ..#.. #...# .#.#. #.#.# .#.#. ..#.. .#...",
     "#..## #...# #.... #..#. #..#. ....# ..#.. #...# .#.#. ##.## #...# ..#.. #....",
     "#...# .###. #.... .##.# #...# ####. ..#.. .###. ..#.. #...# #...# ..#.. #####"},
    {"0123456789?!&",
     ".###. ..#.. .###. ####. #...# ##### .###. ##### .###. .###. .###. ..#.. .##..",
     "#...# .##.. #...# ....# #...# #.... #.... ....# #...# #...# #...# ..#.. #..#.",
     "#..## ..#.. ....# ....# #...# ####. #.... ...#. #...# #...# ....# ..#.. #.#..",
     "#.#.# ..#.. ..##. .###. ##### ....# ####. ...#. .###. .#### ..##. ..#.. .#...",
     "##..# ..#.. .#... ....# ....# ....# #...# ..#.. #...# ....# ..#.. ..#.. #.#.#",
     "#...# ..#.. #.... ....# ....# #...# #...# ..#.. #...# ....# ..... ..... #..#.",
     ".###. .###. ##### ####. ....# .###. .###. ..#.. .###. .###. ..#.. ..#.. .##.#"},
    {" .,:;'\"-+=/()%",
     "..... ..... ..... ..... ..... ..#.. .#.#. ..... ..... ..... ....# ...#. .#... ##..#",
     "..... ..... ..... ..... ..... ..#.. .#.#. ..... ..#.. ..... ...#. ..#.. ..#.. ##.#.",
     "..... ..... ..... ..#.. ..#.. .#... ..... ..... ..#.. ##### ...#. ..#.. ..#.. ...#.",
     "..... ..... ..... ..... ..... ..... ..... .###. ##### ..... ..#.. ..#.. ..#.. ..#..",
     "..... ..... ..... ..... ..... ..... ..... ..... ..#.. ##### .#... ..#.. ..#.. .#...",
     "..... ..... ..#.. ..#.. ..#.. ..... ..... ..... ..#.. ..... .#... ..#.. ..#.. .#.##",
     "..... ..#.. .#... ..... .#... ..... ..... ..... ..... ..... #.... ...#. .#... #..##"},
};
// clang-format on

/* A pixel of the font: so many columns wide, and so many half rows high. */
typedef struct {
    int32_t width, height;
} Pixel;

/* One row of a letter's pixels, or NULL if the font lacks it. */
static const char *letter_row(char letter, int32_t row)
{
    for (size_t strip = 0; strip < COUNT_OF(FONT); strip++) {
        const char *found = strchr(FONT[strip][0], letter);
        if (found)
            return FONT[strip][1 + row] + (found - FONT[strip][0]) * ADVANCE;
    }
    return NULL;
}

/* Adds the title in the font's letters, which have no accents. False if it lacks one. */
static bool spell(Text *letters, const char *title, const char *end)
{
    while (title < end) {
        const uint32_t character = utf8_next(&title, end);
        const uint32_t plain = glyph_ascii(character);
        const char letter = (char)toupper((int)plain);
        if (!letter_row(letter, 0) || (plain == '?' && character != '?'))
            return false;
        text_add_bytes(letters, &letter, 1);
    }
    return true;
}

static int32_t letters_in_a_line(Pixel pixel, int32_t width)
{
    return (width / pixel.width + 1) / ADVANCE;
}

/* 0 if a word would have to be broken. */
static int32_t rows_needed(const char *letters, Pixel pixel, int32_t width)
{
    const int32_t room = letters_in_a_line(pixel, width);
    for (const char *word = letters; *word; word++)
        if ((int32_t)strcspn(word, " ") > room)
            return 0;
    const int32_t lines = wrap_height(letters, room);
    return (((lines - 1) * LINE_HEIGHT + LETTER_HEIGHT) * pixel.height + 1) / 2;
}

static bool line_covers(const char *line, int32_t x, int32_t y)
{
    return y < LETTER_HEIGHT && x % ADVANCE < LETTER_WIDTH &&
           letter_row(line[x / ADVANCE], y)[x % ADVANCE] == '#';
}

static void draw_letters(Grid *grid, Rect area, const char *letters, Pixel pixel)
{
    for (const char *rest = letters; *rest;) {
        const char *line = rest;
        const char *end = wrap_line(line, letters_in_a_line(pixel, area.width), &rest);
        const int32_t width = ((int32_t)(end - line) * ADVANCE - 1) * pixel.width;
        const Rect rows = rect_cut_top(&area, LINE_HEIGHT * pixel.height / 2);
        for (int32_t y = 0; y < rows.height; y++) {
            for (int32_t x = 0; x < width; x++) {
                const bool top = line_covers(line, x / pixel.width, 2 * y / pixel.height);
                const bool bottom = line_covers(line, x / pixel.width, (2 * y + 1) / pixel.height);
                grid_put(grid, rows.x + (rows.width - width) / 2 + x, rows.y + y,
                         (uint32_t)L" ▀▄█"[top + 2 * bottom], ROLE_HEADING);
            }
        }
    }
}

static void draw_centred(Grid *grid, Rect area, const char *text)
{
    for (const char *rest = text; *rest && area.height > 0;) {
        const char *line = rest;
        const char *end = wrap_line(line, area.width, &rest);
        Pen pen = pen_at(grid, rect_cut_top(&area, 1), 0);
        pen_move(&pen, (area.width - text_width_between(line, end)) / 2);
        pen_bytes(&pen, ROLE_CAPTION, line, end);
    }
}

void card_draw(const Scene *scene, Rect area)
{
    const char *text = scene->state->caption;
    const char *colon = strstr(text, ": ");
    const char *end = colon ? colon : text + strlen(text);
    char buffer[MAX_TEXT];
    Text letters = TEXT_IN(buffer);
    const bool spelt = spell(&letters, text, end);

    /* A title that has lost its accents is repeated as it was written. */
    const char *below = letters.length != (size_t)(end - text) ? text : colon ? colon + 2 : "";
    area = rect_inset(area, 1, 0);
    const int32_t small_rows = below[0] ? 2 + wrap_height(below, area.width) : 0;
    for (int32_t size = LARGEST_PIXEL; spelt && letters.length > 0 && size > 0; size--) {
        const Pixel pixel = {size, scene->grid->ascii ? size + size % 2 : size};
        const int32_t rows = rows_needed(buffer, pixel, area.width);
        if (rows == 0 || rows + small_rows > area.height)
            continue;
        rect_cut_top(&area, (area.height - rows - small_rows + 1) / 2);
        draw_letters(scene->grid, rect_cut_top(&area, rows), buffer, pixel);
        rect_cut_top(&area, 2);
        draw_centred(scene->grid, area, below);
        return;
    }
    rect_cut_top(&area, int_max(area.height - wrap_height(text, area.width), 0) / 2);
    draw_centred(scene->grid, area, text);
}
