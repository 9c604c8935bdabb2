/* Pictures for slides: --bare, lists of panes, --marks, and where a cast stops. */
#include "tests/support/test.h"

#include <vterm.h>

#include "tests/support/go_output.h"
#include "tests/talk/talk.h"

TALK_TEST(a_bare_picture_has_no_keys_hints_or_echoes_and_fills_their_room)
{
    static const char *const extras[] = {"quit",    "goes on",  "runs it again",
                                         "pressed", "overview", "Marked"};
    talk_record();
    workdir_write("a.gmp", POOL "at 9ms ask Why?\n");
    EXPORT(*state, "a.gmp", "-o", "a.cast", "--bare", "--size", "120x40");
    EXPORT(*state, "talk.gmprec", "-o", "b.cast", "--bare");
    EXPORT(*state, "dice", "--vary", "dc=1,20", "-o", "c.txt", "--bare");
    EXPORT(*state, "a.gmp", "-o", "d.txt", "--bare", "--cues");
    EXPORT(*state, "talk.gmprec", "-o", "e.txt", "--bare", "--at", "helped");
    static const char *const files[] = {"a.cast",   "b.cast",   "c.txt",
                                        "d-03.txt", "d-04.txt", "e.txt"};
    for (size_t file = 0; file < COUNT_OF(files); file++) {
        const char *text = workdir_read(*state, files[file]);
        for (size_t i = 0; i < COUNT_OF(extras); i++)
            if (strstr(text, extras[i]))
                fail_msg("%s has '%s'", files[file], extras[i]);
    }
    const char *text = workdir_read(*state, "d-03.txt");
    assert_holds(text, "Why?");
    assert_string_equal(text + strlen(text) - strlen("╯\n"), "╯\n");
}

TALK_TEST(a_list_of_panes_keeps_those_and_the_caption_if_it_is_named)
{
    workdir_write("a.gmp", POOL);
    EXPORT(*state, "a.gmp", "-o", "a.txt", "--at", "5ms", "--pane", "caption,procs, source");
    const char *text = workdir_read(*state, "a.txt");
    assert_true(strstr(text, "One thief.") && strstr(text, "P3") && strstr(text, "cpu 10ms"));
    assert_true(!strstr(text, "Pool") && !strstr(text, "quit") && !strstr(text, "who ran"));
    EXPORT(*state, "a.gmp", "-o", "b.txt", "--at", "5ms", "--pane", "procs,source");
    text = workdir_read(*state, "b.txt");
    assert_true(!strstr(text, "One thief.") && strstr(text, "P3") && strstr(text, "cpu 10ms"));
    EXPORT(*state, "a.gmp", "-o", "c.txt", "--at", "5ms", "--pane", "caption");
    assert_string_equal(workdir_read(*state, "c.txt"), " ▌ One thief.\n\n");
    EXPORT_SAYS(*state, 2, "did you mean 'caption'", "a.gmp", "-o", "d.txt", "--pane",
                "procs,captoin");
    EXPORT_SAYS(*state, 2, "pane is not on the screen", "a.gmp", "-o", "d.txt", "--pane",
                "procs,story,source,queues,totals", "--size", "40x10");
}

TALK_TEST(each_mark_gets_the_still_of_its_exact_moment)
{
    workdir_write("a.gmp", POOL "at 7ms mark one\nat 8ms mark two\n");
    EXPORT(*state, "a.gmp", "-o", "a.txt", "--marks", "--speed", "1", "--set", "pace=off");
    assert_string_equal(workdir_read(*state, ".out"),
                        "a-01.txt: 100x30 cells, one\na-02.txt: 100x30 cells, two\n");
    EXPORT(*state, "a.gmp", "-o", "b.txt", "--at", "two", "--speed", "1", "--set", "pace=off");
    assert_holds(workdir_read(*state, "a-01.txt"), " 7.0ms\n");
    assert_string_equal(workdir_read(*state, "a-02.txt"), workdir_read(*state, "b.txt"));
    EXPORT_SAYS(*state, 2, "each mark, and there is none", "steal", "-o", "c.txt", "--marks");
    EXPORT_SAYS(*state, 2, "--marks does not suit", "a.gmp", "-o", "c.gif", "--marks");
}

TALK_TEST(slides_that_an_earlier_export_left_are_named_and_kept)
{
    workdir_write("a.gmp", POOL);
    EXPORT(*state, "a.gmp", "-o", "a.txt", "--cues", "--do", "at 9ms say More.", "--do",
           "at 12ms say Yet.");
    EXPORT_SAYS(*state, 0, "a-04.txt to a-05.txt are no part of this export", "a.gmp", "-o",
                "a.txt", "--cues", "--force");
    assert_int_equal(access("a-05.txt", F_OK), 0);
}

/* Only ASCII is compared. */
static void add_letter(Text *out, uint32_t character)
{
    if (character > ' ' && character < 0x7f)
        text_add_character(out, character);
}

static void assert_terminal_shows(VTerm *terminal, const char *svg)
{
    static char buffers[2][1 << 13];
    Text shown = TEXT_IN(buffers[0]);
    Text still = TEXT_IN(buffers[1]);
    VTermScreenCell cell;
    for (int32_t i = 0; i < 100 * 30; i++)
        if (vterm_screen_get_cell(vterm_obtain_screen(terminal), (VTermPos){i / 100, i % 100},
                                  &cell))
            add_letter(&shown, cell.chars[0]);
    for (const char *text = svg; (text = strstr(text, "<text "));)
        for (text = strchr(text, '>') + 1; *text != '<'; text++)
            add_letter(&still, (uint8_t)*text);
    assert_string_equal(shown.data, still.data);
}

/* Plays a.cast, and holds each marker against the next of a-NN.svg. Adds the markers' labels. */
static void compare_markers(Workdir *workdir, Text *labels)
{
    VTerm *terminal = vterm_new(30, 100);
    vterm_set_utf8(terminal, true);
    vterm_screen_reset(vterm_obtain_screen(terminal), true);
    int32_t number = 0;
    char *rest = strchr(workdir_read(workdir, "a.cast"), '\n') + 1;
    for (const char *line; (line = strsep(&rest, "\n")) && line[0];) {
        json_t *event = json_loads(line, 0, NULL);
        const char *data = json_string_value(json_array_get(event, 2));
        if (json_string_value(json_array_get(event, 1))[0] == 'o') {
            vterm_input_write(terminal, data, strlen(data));
        } else {
            char path[MAX_NAME];
            snprintf(path, sizeof path, "a-%02d.svg", ++number);
            assert_terminal_shows(terminal, workdir_read(workdir, path));
            text_addf(labels, "%s|", data);
        }
        json_decref(event);
    }
    vterm_free(terminal);
}

TALK_TEST(a_cast_s_markers_show_what_the_stills_show_and_a_typed_caption_has_one)
{
    static const char *const cases[][2] = {
        {"a.gmp", "Eight start.|One thief.|loot|Over.|"},
        {"talk.gmprec", "One qeueu.|A thief.|helped|Last words.|"}};
    talk_record();
    workdir_write("a.gmp", POOL "when steal 1 mark loot\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char buffer[MAX_TEXT];
        Text labels = TEXT_IN(buffer);
        EXPORT(*state, cases[i][0], "-o", "a.cast", "--bare", "--force");
        EXPORT(*state, cases[i][0], "-o", "a.svg", "--bare", "--force", "--cues", "--marks");
        compare_markers(*state, &labels);
        assert_string_equal(buffer, cases[i][1]);
    }
}

TALK_TEST(slices_of_a_trace_nest_when_their_times_are_added_in_floating_point)
{
    EXPORT(*state, "dice", "-o", "a.json");
    json_t *trace = json_load_file("a.json", 0, NULL);
    const json_t *events = json_object_get(trace, "traceEvents");
    size_t neighbours = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        json_int_t track = 0;
        double start = 0;
        double length = 0;
        if (json_unpack(json_array_get(events, i), "{s:I, s:F, s:F}", "tid", &track, "ts", &start,
                        "dur", &length) != 0)
            continue;
        for (size_t k = 0; k < json_array_size(events) && length > 0.01; k++) {
            const json_t *other = json_array_get(events, k);
            const double gap = json_number_value(json_object_get(other, "ts")) - (start + length);
            if (json_integer_value(json_object_get(other, "tid")) != track ||
                !json_object_get(other, "dur") || gap < -0.0005 || gap > 0.0015)
                continue;
            assert_true(gap > 0);
            neighbours++;
        }
    }
    assert_true(neighbours > 20);
    json_decref(trace);
}

TALK_TEST(a_go_program_or_its_log_is_exported_as_its_recording_would_be)
{
    workdir_write("go.log", DETAILED_SAMPLES);
    GMPSCOPE(0, "", "watch", "go.log", "--record", "a.gmprec");
    EXPORT(*state, "a.gmprec", "-o", "a.txt");
    EXPORT(*state, "go.log", "-o", "b.txt");
    assert_string_equal(workdir_read(*state, "a.txt"), workdir_read(*state, "b.txt"));
    EXPORT(*state, "-o", "c.txt", "--", "sh", "-c", "cat go.log >&2");
    assert_holds(workdir_read(*state, "c.txt"), "P1");
    EXPORT(*state, "-o", "d.txt", "--", "steal");
    EXPORT_SAYS(*state, 2, "takes no settings", "go.log", "-o", "e.txt", "--seed", "2");
}
