#include "app/picture/font.h"

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include FT_FREETYPE_H
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/picture/shape.h"
#include "engine/base/memory.h"
#include "views/canvas/glyph.h"

#define FAMILY "DejaVu Sans Mono"

enum { TILES = 2039, MISSING_NAMED = 6, FT_PIXEL = 64 };

/* The installed fonts of one weight, best first, each opened when it is first needed. */
typedef struct {
    FcFontSet *set;
    FT_Face *faces;
} Fallbacks;

typedef struct {
    StyledCell key; /* without its colours */
    int32_t columns;
    uint8_t *mask;
} Tile;

struct Font {
    Geometry geometry;
    FcConfig *config;
    FT_Library library;
    Fallbacks weights[2]; /* regular and bold */
    Tile tiles[TILES];    /* a cache: a tile takes the place of whichever had its hash */
    uint32_t missing[MISSING_NAMED];
    size_t missing_count;
    bool more_missing;
};

static Fallbacks find_fonts(FcConfig *config, const char *name)
{
    FcPattern *pattern = FcNameParse((const FcChar8 *)name);
    FcResult result = FcResultMatch;
    Fallbacks fonts = {0};
    if (!pattern)
        return fonts;
    FcConfigSubstitute(config, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    fonts.set = FcFontSort(config, pattern, FcTrue, NULL, &result);
    FcPatternDestroy(pattern);
    if (fonts.set && fonts.set->nfont > 0)
        fonts.faces = memory_alloc((size_t)fonts.set->nfont, sizeof(FT_Face));
    return fonts;
}

Font *font_open(const Geometry *geometry, Problem *problem)
{
    Font *font = memory_alloc(1, sizeof *font);
    font->geometry = *geometry;
    font->config = FcInitLoadConfigAndFonts();
    if (font->config && FT_Init_FreeType(&font->library) == 0) {
        font->weights[0] = find_fonts(font->config, FAMILY ",monospace:outline=true:lang=en");
        font->weights[1] = find_fonts(font->config, FAMILY ",monospace:bold:outline=true:lang=en");
    }
    if (font->weights[0].faces && font->weights[1].faces)
        return font;
    font_close(font);
    problem_set(problem, "a picture needs a font, and none is installed; install " FAMILY
                         " (fonts-dejavu-core on Debian), or write an .svg");
    return NULL;
}

void font_close(Font *font)
{
    for (size_t i = 0; i < TILES; i++)
        free(font->tiles[i].mask);
    for (size_t i = 0; i < COUNT_OF(font->weights); i++) {
        free(font->weights[i].faces);
        if (font->weights[i].set)
            FcFontSetDestroy(font->weights[i].set);
    }
    if (font->library)
        FT_Done_FreeType(font->library); /* and its faces */
    if (font->config)
        FcConfigDestroy(font->config);
    free(font);
}

static FT_Face face_with(Font *font, Fallbacks *fonts, int index, uint32_t character)
{
    FcPattern *pattern = fonts->set->fonts[index];
    FcCharSet *characters = NULL;
    FcChar8 *file = NULL;
    int in_file = 0;
    if (FcPatternGetCharSet(pattern, FC_CHARSET, 0, &characters) != FcResultMatch ||
        !FcCharSetHasChar(characters, character) ||
        FcPatternGetString(pattern, FC_FILE, 0, &file) != FcResultMatch)
        return NULL;
    FcPatternGetInteger(pattern, FC_INDEX, 0, &in_file);
    FT_Face *face = &fonts->faces[index];
    if (!*face && FT_New_Face(font->library, (const char *)file, in_file, face) != 0)
        *face = NULL;
    return *face;
}

/* Light hinting snaps stems to rows of pixels, and leaves widths alone. */
static bool render(FT_Face face, uint32_t character, double size)
{
    const FT_Int32 flags = FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT;
    return FT_IS_SCALABLE(face) &&
           FT_Set_Char_Size(face, 0, lround(size * FT_PIXEL), 72, 72) == 0 &&
           FT_Load_Char(face, character, flags) == 0 &&
           face->glyph->bitmap.pixel_mode == FT_PIXEL_MODE_GRAY;
}

static FT_GlyphSlot find_glyph(Font *font, uint32_t character, bool bold, int32_t width)
{
    Fallbacks *fonts = &font->weights[bold];
    const double size = geometry_font_size(&font->geometry);
    for (int i = 0; i < fonts->set->nfont; i++) {
        FT_Face face = face_with(font, fonts, i, character);
        if (!face || !render(face, character, size))
            continue;
        const double advance = (double)face->glyph->advance.x / FT_PIXEL;
        if (advance <= width + 1 || render(face, character, size * width / advance))
            return face->glyph;
    }
    return NULL;
}

/* Centres a letter by its advance, and a combining mark, which may have none, by its ink. Dots and
 * diamonds are drawn in the middle of lines, so they are raised to the cell's middle. */
static void copy_glyph(const Font *font, const FT_GlyphSlotRec *glyph, uint32_t character,
                       uint8_t *mask, int32_t width)
{
    const FT_Bitmap *bitmap = &glyph->bitmap;
    Rect ink = {glyph->bitmap_left + (width - (int32_t)(glyph->advance.x / FT_PIXEL)) / 2,
                geometry_baseline(&font->geometry) - glyph->bitmap_top, (int32_t)bitmap->width,
                (int32_t)bitmap->rows};
    if (glyph_width(character) == 0)
        ink.x = (width - ink.width) / 2;
    if (character >= L'■' && character <= L'●')
        ink.y = (font->geometry.cell.height - ink.height) / 2;
    if (ink.width <= width)
        ink.x = int_clamp(ink.x, 0, width - ink.width);
    const Rect shown = rect_overlap(ink, (Rect){0, 0, width, font->geometry.cell.height});
    for (int32_t y = shown.y; y < rect_bottom(shown); y++) {
        for (int32_t x = shown.x; x < rect_right(shown); x++) {
            const uint8_t coverage = bitmap->buffer[(y - ink.y) * bitmap->pitch + x - ink.x];
            mask[y * width + x] = (uint8_t)int_max(mask[y * width + x], coverage);
        }
    }
}

static void note_missing(Font *font, uint32_t character)
{
    for (size_t i = 0; i < font->missing_count; i++)
        if (font->missing[i] == character)
            return;
    if (font->missing_count < MISSING_NAMED)
        font->missing[font->missing_count++] = character;
    else
        font->more_missing = true;
}

static bool add_glyph(Font *font, uint32_t character, const StyledCell *styled, uint8_t *mask,
                      int32_t width)
{
    FT_GlyphSlot glyph = find_glyph(font, character, styled->bold, width);
    if (glyph)
        copy_glyph(font, glyph, character, mask, width);
    else
        note_missing(font, character);
    return glyph != NULL;
}

static Shape empty_box(Size size)
{
    const Rect box = rect_inset((Rect){0, 0, size.width, size.height}, 1, size.height / 6);
    return (Shape){.boxes = {box},
                   .box_count = 1,
                   .coverage = OPAQUE,
                   .holes = {rect_inset(box, 1, 1)},
                   .hole_count = 1};
}

static uint8_t *make_mask(Font *font, const StyledCell *styled, int32_t columns)
{
    const Size size = {columns * font->geometry.cell.width, font->geometry.cell.height};
    uint8_t *mask = memory_alloc((size_t)size.width, (size_t)size.height);
    Shape shape;
    if (!shape_of(styled->character, size.width, size.height, &shape) && styled->character != ' ' &&
        !add_glyph(font, styled->character, styled, mask, size.width))
        shape = empty_box(size);
    if (styled->underline && shape.box_count < MOST_BOXES)
        shape.boxes[shape.box_count++] = geometry_underline(&font->geometry, columns);
    shape_rasterise(&shape, mask, size.width, size.height);
    if (styled->mark)
        add_glyph(font, styled->mark, styled, mask, size.width);
    return mask;
}

const uint8_t *font_mask(Font *font, const StyledCell *styled, int32_t columns)
{
    StyledCell key = *styled;
    key.fg = key.bg = 0;
    const uint32_t hash = (key.character + 31 * key.mark) * 4 + 2U * key.bold + key.underline;
    Tile *tile = &font->tiles[hash % TILES];
    if (tile->columns != columns || memcmp(&tile->key, &key, sizeof key) != 0) {
        free(tile->mask);
        *tile = (Tile){key, columns, make_mask(font, &key, columns)};
    }
    return tile->mask;
}

void font_warn(const Font *font, Text *out)
{
    FcChar8 *family = NULL;
    FcPatternGetString(font->weights[0].set->fonts[0], FC_FAMILY, 0, &family);
    if (!family || strcmp((const char *)family, FAMILY) != 0)
        text_add(out, FAMILY " is not installed, so another font stands in");
    if (font->missing_count == 0)
        return;
    text_addf(out, "%sno installed font has an outline for", out->length > 0 ? "; " : "");
    for (size_t i = 0; i < font->missing_count; i++) {
        text_add(out, i > 0 ? ", " : " ");
        text_add_character(out, font->missing[i]);
        text_addf(out, " (U+%04X)", font->missing[i]);
    }
    text_addf(out, "%s, so the picture has a box there", font->more_missing ? " and others" : "");
}
