#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include <errno.h>
#include <jansson.h>
#include <unistd.h>

#include "app/output/text_sink.h"
#include "engine/report/fields.h"
#include "engine/report/summary.h"
#include "tests/support/script.h"

static const char awkward[] = "a \"quote\", a \\, </b>, µs and 🎲";

/* A text sink, fed by hand as the loop would. */
typedef struct {
    TextSink text;
    Source source;
} Fed;

static Fed fed_on(FILE *stream, Format format, bool ascii)
{
    return (Fed){text_sink_on(stream, format, ascii), {.model = model_new(MODEL_NOTES)}};
}

static bool offer(Fed *sink, const Event *event)
{
    sink->text.sink.before(&sink->text.sink, &sink->source, event);
    const bool sound = model_apply(sink->source.model, event);
    sink->text.sink.after(&sink->text.sink, &sink->source, event);
    return sound;
}

static int finish(Fed *sink)
{
    text_sink_finish(&sink->text, sink->source.model);
    model_free(sink->source.model);
    return sink->text.error;
}

static void feed(Fed *sink, Event event)
{
    event.t = event.t == 0 ? sink->source.model->now : event.t;
    assert_true(offer(sink, &event));
}

static void feed_part(Fed *sink, int32_t index, const char *name, Nanos end)
{
    feed(sink, EVENT(EV_START, .other = index, .text = name));
    feed(sink, EVENT(EV_NAME, .how = NAME_SCENARIO, .text = "hello"));
    feed(sink, EVENT(EV_NAME, .how = NAME_FUNC, .other = 0, .text = "main"));
    feed(sink, EVENT(EV_SET, .other = SETTING_SEED, .value = 7));
    feed(sink, EVENT(EV_THREAD, .m = 0));
    feed(sink, EVENT(EV_ACQUIRE, ON(0)));
    feed(sink, EVENT(EV_SPAWN, .g = 1, .p = 0, .other = 0, .extra = 1));
    feed(sink, EVENT(EV_RUN, .g = 1, ON(0)));
    feed(sink, EVENT(EV_PRINT, .g = 1, ON(0), .text = awkward));
    sink->text.sink.cue(&sink->text.sink, &(Command){COMMAND_ASK, .text = "Why 3µs?"},
                        sink->source.model->now);
    feed(sink, EVENT(EV_EXIT, .t = end, .g = 1, ON(0)));
    feed(sink, EVENT(EV_END, .text = ""));
}

/* The caller frees it. */
static char *written(Format format, bool parts)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    Fed fed = fed_on(stream, format, true);
    Fed *sink = &fed;
    feed_part(sink, 0, parts ? "one" : "", 2000);
    if (parts) {
        feed_part(sink, 1, "two", 5000);
    }
    assert_int_equal(finish(sink), 0);
    fclose(stream);
    return bytes;
}

static void text_has_bare_prints_marked_captions_and_a_summary(void **state)
{
    (void)state;
    char *text = written(FORMAT_TEXT, false);
    assert_memory_equal(text, awkward, strlen(awkward));
    assert_non_null(strstr(text, "🎲\n[ask] Why 3us?\n\n--- hello: 1 P, live clock, seed 7 ---\n"
                                 "Done in 2us: its one goroutine finished.\n"));
    free(text);
}

static void the_log_narrates_with_times(void **state)
{
    (void)state;
    char *log = written(FORMAT_LOG, false);
    assert_non_null(strstr(log, "\n    0.0ms  G1 (main) finished on P0.\n"));
    assert_non_null(strstr(log, awkward));
    free(log);
}

static void json_describes_the_first_part_and_lists_them_all(void **state)
{
    (void)state;
    char *text = written(FORMAT_JSON, true);
    json_t *root = json_loads(text, 0, NULL);
    json_int_t top = 0, first = 0, second = 0, life = 0, dc = 0;
    const char *ended = NULL;
    assert_int_equal(json_unpack(root, "{sI ss s{sI} s[{sI} {sI s{s{s{sI}}}} !]}", "elapsed_ns",
                                 &top, "ended", &ended, "settings", "dc", &dc, "parts",
                                 "elapsed_ns", &first, "elapsed_ns", &second, "funcs", "main",
                                 "life_ns", "p99", &life),
                     0);
    assert_true(top == 2000 && first == 2000 && second == 3000 && life == 3000 && dc == 11);
    assert_string_equal(ended, "done");
    assert_int_equal(json_array_size(json_object_get(json_object_get(root, "dice"), "faces")), 20);
    json_decref(root);
    free(text);
}

static void any_text_and_any_number_of_gs_stay_valid_json(void **state)
{
    (void)state;
    enum { MANY = 5000 };
    static GId gs[MANY];
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    Fed fed = fed_on(stream, FORMAT_EVENTS, false);
    Fed *sink = &fed;
    for (size_t kind = 0; kind < EV_KIND_COUNT; kind++) {
        Event event = {.kind = (uint8_t)kind, .value = INT64_MIN, .count = MANY, .gs = gs};
        if (event_payload(event.kind) == PAYLOAD_TEXT) {
            event.text = "\"\\\n\x1b\xff🎲";
        }
        (void)offer(sink, &event);
    }
    assert_int_equal(finish(sink), 0);
    fclose(stream);
    const char *line = bytes;
    for (size_t kind = 0; kind < EV_KIND_COUNT; kind++, line = strchr(line, '\n') + 1) {
        json_t *event = json_loadb(line, strcspn(line, "\n"), JSON_REJECT_DUPLICATES, NULL);
        assert_non_null(event);
        assert_string_equal(json_string_value(json_object_get(event, "ev")), event_name(kind));
        if (kind == EV_PRINT) {
            assert_string_equal(json_string_value(json_object_get(event, "text")),
                                "\"\\\n\x1b\xef\xbf\xbd🎲");
        } else if (kind == EV_STEAL) {
            assert_int_equal(json_array_size(json_object_get(event, "gs")), MANY);
        }
        json_decref(event);
    }
    free(bytes);
}

static void a_write_that_fails_is_reported(void **state)
{
    (void)state;
    FILE *stream = tmpfile();
    Fed fed = fed_on(stream, FORMAT_JSON, false);
    Fed *sink = &fed;
    feed_part(sink, 0, "", 10);
    close(fileno(stream));
    assert_int_equal(finish(sink), EBADF);
    fclose(stream);
}

static void assert_documented(const char *text, const char *name)
{
    char quoted[MAX_NAME];
    snprintf(quoted, sizeof quoted, "`%s`", name);
    if (!strstr(text, quoted)) {
        fail_msg("docs/output.md lacks %s", quoted);
    }
}

static void the_manual_names_every_event_field_and_figure(void **state)
{
    (void)state;
    static char manual[1 << 16];
    FILE *file = fopen("docs/output.md", "r");
    assert_non_null(file);
    assert_true(fread(manual, 1, sizeof manual - 1, file) > 0);
    fclose(file);
    for (size_t kind = 0; kind < EV_KIND_COUNT; kind++) {
        char row[MAX_TEXT];
        snprintf(row, sizeof row, "\n| `%s` | ", event_name(kind));
        const char *found = strstr(strstr(manual, "## events"), row);
        assert_non_null(found);
        snprintf(row, sizeof row, "%.*s", (int)strcspn(found + 1, "\n"), found + 1);
        Field fields[MAX_FIELDS];
        for (size_t i = event_fields(&(Event){.kind = (uint8_t)kind}, NULL, fields); i > 0; i--) {
            assert_documented(row, fields[i - 1].name);
        }
    }
    for (const Figure *figure = run_figures; figure->path; figure++) {
        assert_documented(manual, figure->path);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_has_bare_prints_marked_captions_and_a_summary),
        cmocka_unit_test(the_log_narrates_with_times),
        cmocka_unit_test(json_describes_the_first_part_and_lists_them_all),
        cmocka_unit_test(any_text_and_any_number_of_gs_stay_valid_json),
        cmocka_unit_test(a_write_that_fails_is_reported),
        cmocka_unit_test(the_manual_names_every_event_field_and_figure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
