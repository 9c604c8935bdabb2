/* Cells as pixels. */
#include "tests/export/workdir.h"

#include <fontconfig/fontconfig.h>
#include <glob.h>
#include <wchar.h>

#include "app/picture/font.h"
#include "app/picture/format.h"
#include "app/picture/shape.h"

static const Size SCREENS[] = {{64, 18}, {80, 24}, {100, 30}, {120, 36}, {133, 41}, {200, 50}};

static Geometry geometry_for(Size cells)
{
    Geometry geometry;
    Problem problem;
    assert_true(geometry_fit(&geometry, cells, SLIDE, &problem));
    return geometry;
}

static void the_usual_sizes_fill_a_slide_exactly(void **state)
{
    (void)state;
    for (size_t i = 0; i < 4; i++) {
        const Geometry geometry = geometry_for(SCREENS[i]);
        assert_true(geometry.pixels.width == 1920 && geometry.pixels.height == 1080);
    }
    assert_true(geometry_for(USUAL_SCREEN).cell.width == 19);
    assert_true(geometry_for(USUAL_SCREEN).cell.height == 36);
}

static void any_size_fits_its_picture_with_even_sides(void **state)
{
    (void)state;
    for (int32_t width = 1; width <= 300; width++) {
        for (int32_t height = 1; height <= 100; height++) {
            const Geometry geometry = geometry_for((Size){width, height});
            const Rect last = geometry_cell(&geometry, width - 1, height - 1, 1);
            assert_true(geometry.left >= 0 && rect_right(last) <= geometry.pixels.width);
            assert_true(geometry.top >= 0 && rect_bottom(last) <= geometry.pixels.height);
            assert_true(geometry.pixels.width <= 1920 && geometry.pixels.height <= 1080);
            assert_true(geometry.pixels.width % 2 == 0 && geometry.pixels.height % 2 == 0);
        }
    }
}

static void an_odd_size_is_met_exactly_and_never_passed(void **state)
{
    (void)state;
    Geometry geometry;
    Problem problem;
    assert_true(geometry_fit(&geometry, (Size){60, 18}, (Size){333, 201}, &problem));
    assert_true(geometry.pixels.width == 333 && geometry.pixels.height == 201);
    for (int32_t width = 300; width < 500; width++) {
        for (int32_t height = 180; height < 300; height++) {
            assert_true(geometry_fit(&geometry, (Size){60, 18}, (Size){width, height}, &problem));
            assert_in_range(geometry.pixels.width, 60 * geometry.cell.width, width);
            assert_in_range(geometry.pixels.height, 18 * geometry.cell.height, height);
        }
    }
}

static FcCharSet *characters_of(const char *name)
{
    FcConfig *config = FcInitLoadConfigAndFonts();
    FcPattern *pattern = FcNameParse((const FcChar8 *)name);
    FcObjectSet *wanted = FcObjectSetBuild(FC_CHARSET, NULL);
    FcFontSet *fonts = FcFontList(config, pattern, wanted);
    FcCharSet *characters = NULL;
    assert_true(fonts->nfont > 0);
    FcPatternGetCharSet(fonts->fonts[0], FC_CHARSET, 0, &characters);
    characters = FcCharSetCopy(characters);
    FcFontSetDestroy(fonts);
    FcObjectSetDestroy(wanted);
    FcPatternDestroy(pattern);
    FcConfigDestroy(config);
    return characters;
}

static void assert_is_drawn(Font *font, const FcCharSet *characters, StyledCell styled,
                            const char *file)
{
    const Size cell = geometry_for(USUAL_SCREEN).cell;
    Shape shape;
    if (!shape_of(styled.character, cell.width, cell.height, &shape) &&
        !FcCharSetHasChar(characters, styled.character))
        fail_msg("%s uses U+%04X, which DejaVu Sans Mono lacks", file, styled.character);
    const uint8_t *mask = font_mask(font, &styled, 1);
    int32_t ink = 0;
    for (int32_t i = 0; i < cell.width * cell.height; i++)
        ink += mask[i];
    if (ink == 0 && styled.character != 0xa0)
        fail_msg("%s uses U+%04X, which comes out blank", file, styled.character);
}

/* The sources are searched, so that a glyph of a screen that no test reaches is found too. */
static void every_glyph_of_ours_is_drawn_by_us_or_by_the_font(void **state)
{
    (void)state;
    glob_t files = {0};
    const char *const places[] = {"views/*.c",      "views/*/*.c",   "engine/model/*.c",
                                  "app/player/*.c", "app/lessons/*", "app/compare/*.c"};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        assert_int_equal(glob(places[i], i > 0 ? GLOB_APPEND : 0, NULL, &files), 0);
    FcCharSet *weights[] = {characters_of("DejaVu Sans Mono:style=Book"),
                            characters_of("DejaVu Sans Mono:style=Bold")};
    const Geometry geometry = geometry_for(USUAL_SCREEN);
    Problem problem;
    Font *font = font_open(&geometry, &problem);
    size_t seen = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        Workdir workdir = {0};
        const char *text = workdir_read(&workdir, files.gl_pathv[i]);
        for (const char *end = text + workdir.size; text < end;) {
            const uint32_t character = utf8_next(&text, end);
            for (int bold = 0; character >= 0x80 && bold < 2; bold++, seen++)
                assert_is_drawn(font, weights[bold],
                                (StyledCell){.character = character, .bold = bold},
                                files.gl_pathv[i]);
        }
        free(workdir.kept[0]);
    }
    char buffer[MAX_TEXT];
    Text warning = TEXT_IN(buffer);
    font_warn(font, &warning);
    assert_string_equal(buffer, "");
    assert_true(seen > 200);
    font_close(font);
    FcCharSetDestroy(weights[0]);
    FcCharSetDestroy(weights[1]);
    globfree(&files);
}

typedef struct {
    uint8_t at[96 * 96];
} Mask;

static Mask mask_of(wchar_t character, Size cell)
{
    Mask mask = {{0}};
    Shape shape;
    assert_true(shape_of((uint32_t)character, cell.width, cell.height, &shape));
    shape_rasterise(&shape, mask.at, cell.width, cell.height);
    return mask;
}

/* The far edge of each of the first must be the near edge of each of the second. */
static void assert_meet(const wchar_t *firsts, const wchar_t *seconds, Size cell, bool across)
{
    const int32_t step = across ? cell.width : 1;
    const int32_t far = across ? cell.width - 1 : (cell.height - 1) * cell.width;
    for (const wchar_t *first = firsts; *first; first++) {
        for (const wchar_t *second = seconds; *second; second++) {
            const Mask a = mask_of(*first, cell), b = mask_of(*second, cell);
            bool solid = false;
            for (int32_t i = 0; i < (across ? cell.height : cell.width); i++) {
                if (abs(a.at[far + i * step] - b.at[(ptrdiff_t)i * step]) > 16)
                    fail_msg("U+%04X and U+%04X do not meet at %dx%d", *first, *second, cell.width,
                             cell.height);
                solid |= a.at[far + i * step] > 240;
            }
            assert_true(solid);
        }
    }
}

static void lines_and_blocks_meet_without_a_gap_at_any_size(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(SCREENS); i++) {
        const Size cell = geometry_for(SCREENS[i]).cell;
        assert_meet(L"─┌└├┬┴┼╭╰", L"─┐┘┤┬┴┼╮╯", cell, true);
        assert_meet(L"│┌┐├┤┬┼╭╮", L"│└┘├┤┴┼╰╯", cell, false);
        assert_meet(L"━┏┗", L"━┓┛", cell, true);
        assert_meet(L"═╔╚", L"═╗╝", cell, true);
        assert_meet(L"█▐▕", L"█▌▏▉", cell, true);
        assert_meet(L"█▄▁▇", L"█▀", cell, false);
        const Mask upper = mask_of(L'▀', cell), lower = mask_of(L'▄', cell);
        for (int32_t j = 0; j < cell.width * cell.height; j++)
            assert_int_equal(upper.at[j] + lower.at[j], OPAQUE);
    }
}

static void a_crop_leaves_no_half_of_a_wide_character(void **state)
{
    (void)state;
    Grid grid = {0};
    Picture picture = {0};
    grid_resize(&grid, 6, 1);
    for (int32_t x = 0; x < 6; x += 2)
        grid_put(&grid, x, 0, L'漢', ROLE_TEXT);
    picture_take(&picture, (Size){5, 1}, &grid, (Rect){1, 0, 4, 1}, &(Theme){0});
    const uint32_t wanted[] = {' ', L'漢', WIDE_TAIL, ' ', ' '};
    for (int32_t x = 0; x < 5; x++)
        assert_int_equal(picture_at(&picture, x, 0)->character, wanted[x]);
    picture_free(&picture);
    grid_free(&grid);
}

static void a_block_in_reverse_is_upright_in_plain_text(void **state)
{
    (void)state;
    Theme theme;
    Problem problem;
    for (const char *const *name = theme_names(); *name; name++) {
        Grid grid = {0};
        Picture picture = {0};
        assert_true(theme_load(&theme, *name, &problem));
        grid_resize(&grid, 7, 2);
        for (int32_t x = 0; x < 7; x++) {
            grid_put(&grid, x, 0, L'▁' + x, ROLE_DIE);
            grid_put(&grid, x, 1, L'▁' + x, ROLE_DIE | INK_REVERSE);
        }
        picture_take(&picture, (Size){7, 2}, &grid, (Rect){0, 0, 7, 2}, &theme);
        char text[128] = "";
        const Setup setup = {.stream = fmemopen(text, sizeof text, "w")};
        assert_true(txt_still(&setup, &picture, NULL, &problem));
        fclose(setup.stream);
        assert_string_equal(text, "▁▂▃▄▅▆▇\n██▀▀▀▔▔\n");
        picture_free(&picture);
        grid_free(&grid);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_usual_sizes_fill_a_slide_exactly),
        cmocka_unit_test(any_size_fits_its_picture_with_even_sides),
        cmocka_unit_test(an_odd_size_is_met_exactly_and_never_passed),
        cmocka_unit_test(every_glyph_of_ours_is_drawn_by_us_or_by_the_font),
        cmocka_unit_test(lines_and_blocks_meet_without_a_gap_at_any_size),
        cmocka_unit_test(a_crop_leaves_no_half_of_a_wide_character),
        cmocka_unit_test(a_block_in_reverse_is_upright_in_plain_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
