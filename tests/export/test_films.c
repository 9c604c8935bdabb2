/* Films are read back with a terminal emulator, a GIF decoder and ffprobe. */
#include "tests/export/workdir.h"
#include "tests/support/capture.h"

#include <gif_lib.h>
#include <png.h>
#include <vterm.h>

#include "engine/base/text.h"

typedef struct {
    char screen[1 << 14]; /* at the end, as a .txt would have it */
    char marks[1 << 10];  /* a line each */
    double length, longest_pause;
} Viewing;

/* Only the cursor's place, its visibility, colours and one clearing. */
static void assert_only_our_escapes(const char *output)
{
    for (; *output; output++) {
        assert_true((uint8_t)*output >= ' ' || *output == '\033');
        assert_false(output[0] == '\xc2' && (uint8_t)output[1] < 0xa0);
        if (*output == '\033')
            assert_true(output[1] == '[' &&
                        strchr("HmlhJ", output[2 + strspn(output + 2, "0123456789;?")]));
    }
}

static void read_screen(VTermScreen *screen, Viewing *viewing)
{
    Text text = TEXT_IN(viewing->screen);
    for (int row = 0; row < 30; row++) {
        char line[1024];
        size_t length =
            vterm_screen_get_text(screen, line, sizeof line, (VTermRect){row, row + 1, 0, 100});
        while (length > 0 && line[length - 1] == ' ')
            length--;
        text_add_bytes(&text, line, length);
        text_add(&text, "\n");
    }
}

static const Viewing *view_cast(Workdir *workdir, const char *name)
{
    static Viewing viewing;
    viewing = (Viewing){0};
    Text marks = TEXT_IN(viewing.marks);
    char *rest = NULL;
    json_t *header = json_loads(strtok_r(workdir_read(workdir, name), "\n", &rest), 0, NULL);
    int version = 0, width = 0, height = 0;
    json_unpack(header, "{s:i,s:i,s:i}", "version", &version, "width", &width, "height", &height);
    json_decref(header);
    assert_true(version == 2 && width == 100 && height == 30);
    VTerm *terminal = vterm_new(height, width);
    vterm_set_utf8(terminal, 1);
    VTermScreen *screen = vterm_obtain_screen(terminal);
    vterm_screen_reset(screen, 1);
    for (char *line = NULL; (line = strtok_r(NULL, "\n", &rest));) {
        json_t *event = json_loads(line, 0, NULL);
        double time = 0;
        const char *code = "", *data = "";
        assert_int_equal(json_unpack(event, "[fss!]", &time, &code, &data), 0);
        assert_true(time >= viewing.length);
        if (time - viewing.length > viewing.longest_pause)
            viewing.longest_pause = time - viewing.length;
        viewing.length = time;
        assert_only_our_escapes(data);
        if (code[0] == 'm')
            text_addf(&marks, "%s\n", data);
        else
            vterm_input_write(terminal, data, strlen(data));
        json_decref(event);
    }
    read_screen(screen, &viewing);
    vterm_free(terminal);
    return &viewing;
}

static void a_cast_plays_to_the_screen_that_a_still_shows(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", POOL "at 1ms say 漢字 and é\nat 2ms say x漢字\n");
    EXPORT(workdir, "a.gmp", "-o", "a.cast", "--to", "3ms");
    EXPORT(workdir, "a.gmp", "-o", "a.txt", "--at", "3ms");
    /* Below the caption a cast has shades, which a text has not; in ASCII neither has. */
    const char *still = workdir_read(workdir, "a.txt");
    const char *caption = strstr(still, "x漢字\n");
    assert_non_null(caption);
    assert_memory_equal(view_cast(workdir, "a.cast")->screen, still,
                        (size_t)(caption - still) + strlen("x漢字\n"));
    EXPORT(workdir, "a.gmp", "-o", "b.cast", "--to", "3ms", "--ascii");
    EXPORT(workdir, "a.gmp", "-o", "b.txt", "--at", "3ms", "--ascii");
    assert_string_equal(view_cast(workdir, "b.cast")->screen, workdir_read(workdir, "b.txt"));
}

static void captions_are_a_cast_s_marks(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", POOL);
    EXPORT(workdir, "a.gmp", "-o", "a.cast");
    assert_string_equal(view_cast(workdir, "a.cast")->marks, "Eight start.\nOne thief.\nOver.\n");
    EXPORT(workdir, "a.gmp", "-o", "b.cast", "--from", "5ms", "--to", "6ms");
    assert_string_equal(view_cast(workdir, "b.cast")->marks, "One thief.\n");
}

static void a_caption_stays_plain_in_a_cast(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", "title " HOSTILE "\nfunc main\ncpu 1ms\nend\nat 0 say " HOSTILE "\n");
    EXPORT(workdir, "a.gmp", "-o", "a.cast");
    const Viewing *viewing = view_cast(workdir, "a.cast");
    assert_holds(viewing->screen, HOSTILE_START);
    assert_holds(viewing->marks, HOSTILE_START);
    assert_null(strchr(viewing->marks, '\033'));
}

static void pauses_are_trimmed_but_captions_are_read_and_the_end_is_held(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", "set speed 1\nfunc main\ncpu 5ms\nend\nat 1ms pause\n");
    EXPORT(workdir, "a.gmp", "-o", "a.cast", "--hold", "0");
    assert_float_equal(view_cast(workdir, "a.cast")->longest_pause, 2, 0.11);
    EXPORT(workdir, "a.gmp", "-o", "b.cast", "--hold", "0", "--max-pause", "200ms");
    const Viewing trimmed = *view_cast(workdir, "b.cast");
    assert_float_equal(trimmed.longest_pause, 0.2, 0.001);
    EXPORT(workdir, "a.gmp", "-o", "c.cast", "--hold", "7s", "--max-pause", "200ms");
    assert_float_equal(view_cast(workdir, "c.cast")->longest_pause, 7, 0.001);
    EXPORT(workdir, "a.gmp", "-o", "d.cast", "--hold", "0", "--max-pause", "200ms", "--do",
           "at 2ms ask Is this question forty characters long??");
    assert_float_equal(view_cast(workdir, "d.cast")->longest_pause, 2.4, 0.001);
}

enum { WIDTH = 960, HEIGHT = 540 };

/* Returns the length in hundredths of a second, and leaves the last frame in `pixels`. */
static int view_gif(const char *name, uint8_t *pixels)
{
    int error = 0, length = 0;
    GifFileType *gif = DGifOpenFileName(name, &error);
    assert_non_null(gif);
    assert_int_equal(DGifSlurp(gif), GIF_OK);
    assert_true(gif->SWidth == WIDTH && gif->SHeight == HEIGHT && gif->ImageCount > 10);
    for (int i = 0; i < gif->ImageCount; i++) {
        const GifImageDesc *area = &gif->SavedImages[i].ImageDesc;
        const GifByteType *index = gif->SavedImages[i].RasterBits;
        GraphicsControlBlock control;
        assert_int_equal(DGifSavedExtensionToGCB(gif, i, &control), GIF_OK);
        assert_true(control.DelayTime >= 2);
        length += control.DelayTime;
        for (int y = area->Top; y < area->Top + area->Height; y++)
            for (int x = area->Left; x < area->Left + area->Width; x++, index++)
                if (*index != control.TransparentColor)
                    memcpy(pixels + 3 * (size_t)(y * WIDTH + x), &area->ColorMap->Colors[*index],
                           3);
    }
    DGifCloseFile(gif, &error);
    return length;
}

static void a_gif_plays_to_the_picture_that_a_still_shows_through_a_change_of_theme(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", POOL "at 4ms theme light\n");
    EXPORT(workdir, "a.gmp", "-o", "a.gif", "--pixels", "960x540", "--size", "80x24", "--fps",
           "30");
    EXPORT(workdir, "a.gmp", "-o", "a.png", "--pixels", "960x540", "--size", "80x24");
    EXPORT(workdir, "a.gmp", "-o", "a.cast", "--fps", "30");
    static uint8_t last[WIDTH * HEIGHT * 3], still[WIDTH * HEIGHT * 3];
    const double length = view_gif("a.gif", last) / 100.0;
    assert_float_equal(length, view_cast(workdir, "a.cast")->length, 0.011);

    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, "a.png"));
    assert_true(image.width == WIDTH && image.height == HEIGHT && image.format == PNG_FORMAT_RGB);
    assert_true(png_image_finish_read(&image, NULL, still, 0, NULL));
    assert_true(still[sizeof still / 2] > 200);
    /* A GIF's edges are in quarters, so they are at most an eighth out. */
    for (size_t i = 0; i < sizeof still; i++)
        if (abs(last[i] - still[i]) > 256 / 8 + 1)
            fail_msg("pixel %zu,%zu differs", i / 3 % WIDTH, i / 3 / WIDTH);
}

static void an_mp4_has_the_length_asked_for_and_its_size_rounded_down_to_even(void **state)
{
    Workdir *workdir = *state;
    skip_without("ffprobe");
    workdir_write("a.gmp", POOL);
    const char *const names[] = {"-$(x) a:b.mp4", "b.mp4"};
    for (size_t i = 0; i < 2; i++)
        EXPORT(workdir, "a.gmp", "-o", names[i], "--pixels", "641x361", "--size", "64x18",
               "--length", "1s", "--hold", "0");
    workdir_expect(workdir, 0, "",
                   WORDS("ffprobe", "-v", "error", "-count_frames", "-show_entries",
                         "stream=codec_name,width,height,pix_fmt,nb_read_frames", "-of", "csv=p=0",
                         "b.mp4"));
    assert_string_equal(workdir_read(workdir, ".out"), "h264,640,360,yuv420p,20\n");
    const char *first = workdir_read(workdir, names[0]);
    const size_t size = workdir->size;
    const char *second = workdir_read(workdir, names[1]);
    assert_int_equal(size, workdir->size);
    assert_memory_equal(first, second, size);
}

static void an_ffmpeg_that_is_missing_or_fails_is_our_failure(void **state)
{
    static const char *const cases[][2] = {
        {NULL, "needs ffmpeg"},
        {"#!/bin/sh\necho 'Unknown encoder' >&2; exit 3", "status 3: Unknown encoder"},
        {"#!/bin/sh\nkill -9 $$", "ended by signal 9"},
        {"#!/bin/sh\nexit 0", "did not write the whole video"},
        {"#!/bin/sh\n/bin/cat >/dev/null", "did not write the whole video"},
    };
    Workdir *workdir = *state;
    workdir_write("a.gmp", POOL);
    workdir_write("a.mp4", "mine");
    static char variable[PATH_MAX];
    snprintf(variable, sizeof variable, "PATH=%s", workdir->folder);
    workdir->variable = variable;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (cases[i][0]) {
            workdir_write("ffmpeg", cases[i][0]);
            chmod("ffmpeg", 0700);
        }
        EXPORT_SAYS(workdir, 1, cases[i][1], "a.gmp", "-o", "a.mp4", "--force", "--pixels",
                    "640x360");
        assert_string_equal(workdir_read(workdir, "a.mp4"), "mine");
        assert_int_equal(workdir_count_files(), cases[i][0] ? 3 : 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORKDIR_TEST(a_cast_plays_to_the_screen_that_a_still_shows),
        WORKDIR_TEST(captions_are_a_cast_s_marks),
        WORKDIR_TEST(a_caption_stays_plain_in_a_cast),
        WORKDIR_TEST(pauses_are_trimmed_but_captions_are_read_and_the_end_is_held),
        WORKDIR_TEST(a_gif_plays_to_the_picture_that_a_still_shows_through_a_change_of_theme),
        WORKDIR_TEST(an_mp4_has_the_length_asked_for_and_its_size_rounded_down_to_even),
        WORKDIR_TEST(an_ffmpeg_that_is_missing_or_fails_is_our_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
