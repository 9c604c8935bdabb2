/* Shapes and their labels look right in any theme: the built-in ones, and users' older files. */
#include "tests/support/test.h"

#include "themes/colour.h"
#include "themes/theme_file.h"
#include "views/canvas/ink.h"

static const char *const THEMES[] = {"dark",
                                     "light",
                                     "projector",
                                     "colourblind",
                                     "mono",
                                     "tavern",
                                     "tests/themes/format-1.ini",
                                     "tests/themes/badges.ini",
                                     "tests/themes/first-projector.ini"};

static Theme load(const char *name)
{
    Theme theme;
    Problem problem;
    if (!theme_load(&theme, name, &problem))
        fail_msg("%s: %s", name, problem.message);
    return theme;
}

static Style look(const Theme *theme, Ink ink, uint32_t character)
{
    return ink_resolve(ink, &character, theme, DEPTH_256);
}

static double contrast(uint8_t a, uint8_t b)
{
    return colour_contrast(colour_rgb(a), colour_rgb(b));
}

TEST(a_bar_shows_on_the_screen_and_its_half_cell_matches_it)
{
    for (size_t i = 0; i < COUNT_OF(THEMES); i++) {
        const Theme theme = load(THEMES[i]);
        const uint8_t screen = theme.styles[ROLE_TEXT].bg;
        for (Role role = ROLE_PROC; role < ROLE_COUNT; role++) {
            const uint8_t fill = look(&theme, role, L'█').bg;
            const Style half = look(&theme, role, L'▄');
            if (contrast(fill, screen) < 2 || half.fg != fill || half.bg != screen)
                fail_msg("%s: %s is %d, and its half %d on %d", THEMES[i], role_name(role), fill,
                         half.fg, half.bg);
            assert_int_not_equal(look(&theme, role, L'░').bg, screen);
            for (ColourDepth depth = DEPTH_NONE; depth <= DEPTH_256; depth++) {
                uint32_t character = L'▄';
                assert_false(ink_resolve(role, &character, &theme, depth).attributes & ~LOOK_BOLD);
            }
        }
    }
}

TEST(a_label_can_be_read_on_every_shade)
{
    for (size_t i = 0; i < COUNT_OF(THEMES); i++) {
        const Theme theme = load(THEMES[i]);
        for (Role role = 0; role < ROLE_COUNT; role++) {
            for (Shade shade = 0; shade < SHADE_COUNT; shade++) {
                const Ink fill = ink_shade(role, shade);
                const Style label = look(&theme, ink_label_on(fill), 'G');
                assert_int_equal(label.bg, look(&theme, fill, L'█').bg);
                assert_true(contrast(label.fg, label.bg) >= 4.5);
            }
        }
    }
}

TEST(a_role_with_two_colours_keeps_both_for_text_and_gives_shapes_the_telling_one)
{
    static const struct {
        Role role;
        uint8_t text, ground, shape;
    } roles[] = {{ROLE_GOOD, 16, 114, 114},
                 {ROLE_BAD, 231, 124, 124},
                 {ROLE_CHART, 234, 73, 73},
                 {ROLE_GOROUTINE + 2, 114, 236, 114}};
    const Theme theme = load("tests/themes/badges.ini");
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        assert_int_equal(look(&theme, roles[i].role, 'G').fg, roles[i].text);
        assert_int_equal(look(&theme, roles[i].role, 'G').bg, roles[i].ground);
        assert_int_equal(look(&theme, roles[i].role, L'█').bg, roles[i].shape);
    }
}
