/* The built-in themes can be read, on every kind of terminal and by every kind of eye. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "themes/colour.h"
#include "themes/fallback.h"
#include "themes/theme_file.h"

typedef double Matrix[3][3];

/* What is seen of linear RGB: by typical eyes, then without red, green or blue cones. The figures
 * are from the model of Machado, Oliveira and Fernandes (2009). */
static const Matrix eyes[] = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    {{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}},
    {{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}},
    {{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.148}, {0.005, 0.691, 0.304}},
};

static void transform(const Matrix matrix, double vector[3])
{
    const double from[3] = {vector[0], vector[1], vector[2]};
    for (size_t i = 0; i < 3; i++) {
        const double sum = matrix[i][0] * from[0] + matrix[i][1] * from[1] + matrix[i][2] * from[2];
        vector[i] = fmin(1, fmax(0, sum));
    }
}

/* The distance in CIE L*a*b*, where about 2 is the least that can be seen. */
static double difference(const Matrix eye, uint8_t a, uint8_t b)
{
    static const Matrix to_xyz = {
        {0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}};
    double gap[3] = {0};
    for (size_t side = 0; side < 2; side++) {
        double light[3];
        for (uint32_t i = 0; i < 3; i++)
            light[i] = colour_linear(colour_rgb(side ? a : b), i);
        transform(eye, light);
        transform(to_xyz, light);
        for (size_t i = 0; i < 3; i++)
            gap[i] =
                (light[i] > 0.008856 ? cbrt(light[i]) : 7.787 * light[i] + 16.0 / 116) - gap[i];
    }
    return hypot(116 * gap[1], hypot(500 * (gap[0] - gap[1]), 200 * (gap[1] - gap[2])));
}

static Theme load(const char *name)
{
    Theme theme = {0};
    Problem problem;
    assert_true(theme_load(&theme, name, &problem));
    return theme;
}

static double contrast(Style style)
{
    return colour_contrast(colour_rgb(style.fg), colour_rgb(style.bg));
}

static void the_six_built_in_themes_are_listed_with_dark_first(void **state)
{
    (void)state;
    static const char *const names[] = {"dark", "colourblind", "light",
                                        "mono", "projector",   "tavern"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(theme_names()[i], names[i]);
    assert_null(theme_names()[COUNT_OF(names)]);
}

static void colours_and_contrast_match_their_published_values(void **state)
{
    (void)state;
    assert_int_equal(colour_rgb(1), 0xcd0000);
    assert_int_equal(colour_rgb(75), 0x5fafff);
    assert_int_equal(colour_rgb(208), 0xff8700);
    assert_int_equal(colour_rgb(255), 0xeeeeee);
    assert_float_equal(colour_contrast(0x000000, 0xffffff), 21, 0.001);
    assert_float_equal(colour_contrast(0xffffff, 0x767676), 4.54, 0.005);
    assert_float_equal(colour_contrast(0xffffff, 0xff0000), 4.00, 0.005);
}

/* Reverse video swaps the two colours, so the same ratio holds a goroutine's chip. */
static void all_text_has_a_contrast_of_4_5_and_on_a_projector_of_7(void **state)
{
    (void)state;
    for (const char *const *name = theme_names(); *name; name++) {
        const Theme theme = load(*name);
        const double for_text = strcmp(*name, "projector") == 0 ? 7 : 4.5;
        for (Role role = 0; role < ROLE_COUNT; role++) {
            const Style style = theme.styles[role];
            if (contrast(style) < (role == ROLE_BORDER ? 2 : for_text))
                fail_msg("%s: %s has %.2f:1", *name, role_name(role), contrast(style));
            /* The ratio would mean nothing for the first 16, which each terminal picks itself. */
            assert_true(style.fg >= 16 && style.bg >= 16);
        }
    }
}

static void assert_goroutines_differ(const char *name, const Matrix eye, double least)
{
    const Theme theme = load(name);
    for (Role a = ROLE_GOROUTINE; a < ROLE_COUNT; a++) {
        for (Role b = a + 1; b < ROLE_COUNT; b++) {
            const double gap = difference(eye, theme.styles[a].fg, theme.styles[b].fg);
            if (gap < least)
                fail_msg("%s: %s and %s are %.1f apart", name, role_name(a), role_name(b), gap);
        }
    }
}

static void goroutine_colours_are_far_apart(void **state)
{
    (void)state;
    for (const char *const *name = theme_names(); *name; name++)
        if (strcmp(*name, "mono") != 0)
            assert_goroutines_differ(*name, eyes[0], 25);
}

/* Its marks are drawn on lanes, which mostly have the first two. */
static void a_steal_is_far_from_the_first_goroutine_colours(void **state)
{
    (void)state;
    for (const char *const *name = theme_names(); *name; name++) {
        const Theme theme = load(*name);
        for (Role role = ROLE_GOROUTINE; role < ROLE_GOROUTINE + 2; role++) {
            const double gap =
                difference(eyes[0], theme.styles[ROLE_STEAL].fg, theme.styles[role].fg);
            if (gap < 22 && strcmp(*name, "mono") != 0)
                fail_msg("%s: steal and %s are %.1f apart", *name, role_name(role), gap);
        }
    }
}

static void the_projector_has_no_pure_green_cyan_or_yellow(void **state)
{
    (void)state;
    const Theme theme = load("projector");
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const uint32_t colours[] = {colour_rgb(theme.styles[role].fg),
                                    colour_rgb(theme.styles[role].bg)};
        for (size_t i = 0; i < COUNT_OF(colours); i++)
            if (colours[i] == 0x00ff00 || colours[i] == 0x00ffff || colours[i] == 0xffff00)
                fail_msg("%s has #%06x", role_name(role), colours[i]);
    }
}

static void the_colourblind_theme_holds_with_any_cone_missing(void **state)
{
    (void)state;
    const Theme theme = load("colourblind");
    for (size_t i = 0; i < COUNT_OF(eyes); i++) {
        assert_goroutines_differ("colourblind", eyes[i], 20);
        assert_true(difference(eyes[i], theme.styles[ROLE_GOOD].fg, theme.styles[ROLE_BAD].fg) >
                    60);
    }
}

static bool look_alike(Style a, Style b, ColourDepth depth)
{
    const bool same_ground = depth == DEPTH_NONE || a.bg == b.bg;
    return same_ground && a.attributes == b.attributes;
}

static void bars_selection_and_badges_stand_out_at_every_depth(void **state)
{
    (void)state;
    static const Role roles[] = {ROLE_TEXT, ROLE_BAR, ROLE_SELECTED, ROLE_POINTED, ROLE_PAUSED};
    for (const char *const *name = theme_names(); *name; name++) {
        const Theme theme = load(*name);
        for (ColourDepth depth = DEPTH_NONE; depth <= DEPTH_256; depth++)
            for (size_t a = 0; a < COUNT_OF(roles); a++)
                for (size_t b = 0; b < a; b++)
                    if (look_alike(fallback_style(&theme, roles[a], depth),
                                   fallback_style(&theme, roles[b], depth), depth))
                        fail_msg("%s at depth %d: %s looks like %s", *name, depth,
                                 role_name(roles[a]), role_name(roles[b]));
    }
}

static void eight_colours_stay_readable_and_keep_their_meaning(void **state)
{
    (void)state;
    for (const char *const *name = theme_names(); *name; name++) {
        const Theme theme = load(*name);
        for (Role role = 0; role < ROLE_COUNT; role++) {
            const Style style = fallback_style(&theme, role, DEPTH_8);
            assert_true(style.fg < 8 && style.bg < 8);
            /* Such terminals show bold in the bright colour, and a view may make anything bold. */
            const bool may_be_bold = fallback_allows_bold(&theme, role, DEPTH_8);
            const double bold = contrast((Style){style.fg + (may_be_bold ? 8 : 0), style.bg, 0});
            const double plain = style.attributes & LOOK_BOLD ? bold : contrast(style);
            if (fmin(plain, bold) < 4.5)
                fail_msg("%s: %s has %.2f:1", *name, role_name(role), fmin(plain, bold));
        }
        const Style good = fallback_style(&theme, ROLE_GOOD, DEPTH_8);
        const Style bad = fallback_style(&theme, ROLE_BAD, DEPTH_8);
        assert_memory_not_equal(&good, &bad, sizeof good);
    }
    const Theme dark = load("dark");
    const Theme light = load("light");
    assert_int_equal(fallback_style(&dark, ROLE_BAD, DEPTH_8).fg, 1);
    assert_int_not_equal(fallback_style(&dark, ROLE_THREAD, DEPTH_8).fg,
                         fallback_style(&dark, ROLE_GOROUTINE, DEPTH_8).fg);
    assert_int_equal(fallback_style(&dark, ROLE_GOOD, DEPTH_8).fg, 2);
    assert_int_equal(fallback_style(&dark, ROLE_TEXT, DEPTH_8).bg, 0);
    assert_int_equal(fallback_style(&light, ROLE_TEXT, DEPTH_8).bg, 7);
}

static void only_a_terminal_with_xterms_palette_gets_256_colours(void **state)
{
    (void)state;
    assert_int_equal(depth_for(2), DEPTH_NONE);
    assert_int_equal(depth_for(8), DEPTH_8);
    assert_int_equal(depth_for(88), DEPTH_8);
    assert_int_equal(depth_for(256), DEPTH_256);
    assert_int_equal(depth_for(1 << 24), DEPTH_8);
}

int main(void)
{
    setenv("XDG_CONFIG_HOME", "/dev/null", 1); /* no user's themes */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_six_built_in_themes_are_listed_with_dark_first),
        cmocka_unit_test(colours_and_contrast_match_their_published_values),
        cmocka_unit_test(all_text_has_a_contrast_of_4_5_and_on_a_projector_of_7),
        cmocka_unit_test(goroutine_colours_are_far_apart),
        cmocka_unit_test(a_steal_is_far_from_the_first_goroutine_colours),
        cmocka_unit_test(the_projector_has_no_pure_green_cyan_or_yellow),
        cmocka_unit_test(the_colourblind_theme_holds_with_any_cone_missing),
        cmocka_unit_test(bars_selection_and_badges_stand_out_at_every_depth),
        cmocka_unit_test(eight_colours_stay_readable_and_keep_their_meaning),
        cmocka_unit_test(only_a_terminal_with_xterms_palette_gets_256_colours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
