/* `sweep -o`. */
#include "tests/support/test.h"

#include <math.h>
#include <png.h>

#include "tests/export/workdir.h"
#include "themes/theme.h"

#define CHART_TEST(name) TEST_WITH(name, workdir_setup, workdir_teardown)
#define SWEEP(status, said, ...)                                                                   \
    workdir_expect(*state, status, said,                                                           \
                   WORDS("gmpscope", "sweep", "a.gmp", "--runs", "20", __VA_ARGS__))

/* It takes n times 10ms on one P, and half that on two. */
#define TASKS                                                                                      \
    "title <Tasks> & co\nparam n 2\nfunc w\ncpu 10ms\nend\nfunc main\ngo w x{n}\nwait\nend\n"

static double number_after(const char *text, const char *before)
{
    const char *found = text ? strstr(text, before) : NULL;
    assert_non_null(found);
    return found ? strtod(found + strlen(before), NULL) : 0;
}

/* The middle of the label with this text, as the only one that has it. */
static void find_label(const char *svg, const char *text, double *x, double *y)
{
    char end[MAX_NAME];
    snprintf(end, sizeof end, ">%s</text>", text);
    assert_holds(svg, end);
    const char *start = strstr(svg, end);
    while (start && *start != '<')
        start--;
    *x = number_after(start, " x=\"") + number_after(start, "textLength=\"") / 2;
    *y = number_after(start, " y=\"");
    *y -= 9; /* from its baseline */
}

CHART_TEST(each_mean_lies_where_the_axes_say_in_its_series_colour)
{
    workdir_write("a.gmp", TASKS);
    SWEEP(0, "", "--vary", "n=2,4,10", "--vary", "procs=1,2", "--measure", "elapsed", "-o",
          "a.svg");
    assert_holds(workdir_read(*state, ".out"), "lockstep runs");
    SWEEP(0, "", "--vary", "n=2,4,10", "--vary", "procs=1,2", "--measure", "elapsed", "-o",
          "a.png");
    const char *svg = workdir_read(*state, "a.svg");
    static const char *const words[] = {"&lt;Tasks&gt; &amp; co<", ">procs 2<", ">n<", ">mean<",
                                        ">middle half<"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        assert_holds(svg, words[i]);

    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, "a.png"));
    image.format = PNG_FORMAT_RGB;
    uint8_t *pixels = memory_alloc(PNG_IMAGE_SIZE(image), 1);
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    Theme theme;
    assert_true(theme_load(&theme, "dark", &(Problem){0}));
    static const struct {
        const char *n, *elapsed;
        size_t series;
    } means[] = {{"2", "20ms", 0}, {"4", "40ms", 0}, {"10", "100ms", 0}, {"4", "20ms", 1}};
    double xs[COUNT_OF(means)];
    for (size_t i = 0; i < COUNT_OF(means); i++) {
        double y = 0;
        find_label(svg, means[i].n, &xs[i], &y);
        find_label(svg, means[i].elapsed, &(double){0}, &y);
        const uint8_t *pixel = pixels + 3 * ((size_t)y * image.width + (size_t)xs[i]);
        assert_int_equal(pixel[0] << 16 | pixel[1] << 8 | pixel[2],
                         colour_rgb(theme.styles[ROLE_GOROUTINE + means[i].series].fg));
    }
    assert_true(fabs((xs[2] - xs[1]) / (xs[1] - xs[0]) - 3) < 0.02);
    free(pixels);
}

CHART_TEST(the_spread_is_drawn_around_the_mean)
{
    workdir_write("a.gmp", "func main\ncpu 10ms..30ms\nend\n");
    SWEEP(0, "", "--measure", "elapsed", "--runs", "400", "-o", "a.svg");
    const char *svg = workdir_read(*state, "a.svg");
    double ten = 0;
    double thirty = 0;
    find_label(svg, "10ms", &(double){0}, &ten);
    find_label(svg, "30ms", &(double){0}, &thirty);
    static const double shares[] = {0.9, 0.5}; /* of an even spread */
    const char *shape = strstr(svg, ">30ms<");
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        const char *start = shape = strstr(shape + 1, " opacity=");
        while (*start != '<')
            start--;
        const double top = number_after(start, ",");
        const double bottom = number_after(strchr(strchr(strchr(start, ','), ' ') + 1, ' '), ",");
        assert_true(fabs((bottom - top) / (ten - thirty) - shares[i]) < 0.06);
    }
}

CHART_TEST(a_chart_that_cannot_be_made_is_refused_before_the_runs_and_failures_are_shown)
{
    workdir_write("a.gmp", TASKS);
    SWEEP(2, "must end in .svg or .png", "-o", "a.gif");
    SWEEP(2, "room for 8 series", "--vary", "n=1..9", "--vary", "procs=1..9", "-o", "a.svg");
    workdir_write("a.svg", "mine");
    SWEEP(2, "exists already", "-o", "a.svg");
    assert_string_equal(workdir_read(*state, ".out"), "");
    workdir_write("a.gmp", "chan c\nfunc main\nrecv c\nend\n");
    SWEEP(1, "20 of 20 runs failed", "-o", "a.svg", "--force");
    assert_holds(workdir_read(*state, "a.svg"), "20 failed runs are left out");
    assert_int_equal(workdir_count_files(), 2);
}
