/* The Trace Event format's own rules, and agreement with the run's summary. */
#include "tests/export/workdir.h"

#include <math.h>

static int64_t nanos_at(const json_t *event, const char *key)
{
    return llround(json_number_value(json_object_get(event, key)) * 1000);
}

static json_int_t number_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static json_t *load_events(const char *name)
{
    json_error_t error;
    json_t *trace = json_load_file(name, JSON_REJECT_DUPLICATES, &error);
    if (!trace)
        fail_msg("%s:%d: %s", name, error.line, error.text);
    json_t *events = json_incref(json_object_get(trace, "traceEvents"));
    json_decref(trace);
    return events;
}

static bool is(const json_t *event, const char *phase)
{
    return strcmp(text_at(event, "ph"), phase) == 0;
}

static size_t count(const json_t *events, const char *phase, const char *name)
{
    size_t total = 0, i = 0;
    const json_t *event = NULL;
    json_array_foreach(events, i, event)
    {
        const char *own = text_at(is(event, "M") ? json_object_get(event, "args") : event, "name");
        total += is(event, phase) && strncmp(own, name, strlen(name)) == 0;
    }
    return total;
}

static void assert_slices_nest_and_flows_have_slices(const json_t *events)
{
    size_t i = 0, j = 0;
    const json_t *a = NULL, *b = NULL;
    json_array_foreach(events, i, a)
    {
        const int64_t start = nanos_at(a, "ts"), end = start + nanos_at(a, "dur");
        bool seated = !is(a, "s") && !is(a, "f");
        if (seated && !is(a, "X"))
            continue;
        json_array_foreach(events, j, b)
        {
            if (number_at(a, "tid") != number_at(b, "tid") || !is(b, "X"))
                continue;
            const int64_t from = nanos_at(b, "ts"), to = from + nanos_at(b, "dur");
            assert_false(start < from && from < end && end < to);
            seated |= from <= start && start < to;
        }
        assert_true(seated);
    }
}

static void a_trace_agrees_with_the_summary(void **state)
{
    Workdir *workdir = *state;
    EXPORT(workdir, "demo", "--for", "100ms", "-o", "a.json");
    workdir_expect(workdir, 0, "",
                   WORDS("gmpscope", "demo", "--for", "100ms", "--lockstep", "--seed", "1",
                         "--format", "json"));
    json_t *summary = json_load_file(".out", 0, NULL);
    json_t *events = load_events("a.json");
    const json_int_t steals = number_at(json_object_get(summary, "steals"), "succeeded");
    assert_true(steals > 0 && number_at(summary, "handoffs") > 0);
    assert_int_equal(count(events, "s", "steal"), steals);
    assert_int_equal(count(events, "f", "steal"), steals);
    assert_int_equal(count(events, "i", "preempt"), number_at(summary, "preemptions"));
    assert_int_equal(count(events, "i", "handoff"), number_at(summary, "handoffs"));
    assert_int_equal(count(events, "M", "M"),
                     number_at(json_object_get(summary, "threads"), "created"));
    assert_int_equal(count(events, "M", "P3"), 1);
    assert_true(count(events, "C", "P0") > 20 && count(events, "C", "global") > 1);
    assert_slices_nest_and_flows_have_slices(events);
    json_decref(events);
    json_decref(summary);
}

/* In nanoseconds, on the Ps' tracks. */
static int64_t time_in_workers(const char *name, int64_t from, int64_t to)
{
    json_t *events = load_events(name);
    int64_t total = 0;
    size_t i = 0;
    const json_t *event = NULL;
    json_array_foreach(events, i, event)
    {
        if (!is(event, "M")) {
            assert_true(nanos_at(event, "ts") >= from);
            assert_true(nanos_at(event, "ts") + nanos_at(event, "dur") <= to);
        }
        if (is(event, "X") && number_at(event, "pid") == 1 &&
            strstr(text_at(event, "name"), " worker"))
            total += nanos_at(event, "dur") + 1; /* each ends that much early */
    }
    json_decref(events);
    return total;
}

static void slices_add_up_to_the_work_and_keep_between_the_moments(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", POOL "set preempt off\nat 2ms mark in\nat 5ms mark out\n");
    EXPORT(workdir, "a.gmp", "-o", "a.json");
    assert_in_range(time_in_workers("a.json", 0, 21000000), 80000000, 80010000);
    EXPORT(workdir, "a.gmp", "-o", "b.json", "--from", "2ms", "--to", "5ms");
    assert_int_equal(time_in_workers("b.json", 2000000, 5000000), 4 * 3000000);
    EXPORT(workdir, "a.gmp", "-o", "c.json", "--from", "in", "--to", "out");
    assert_int_equal(time_in_workers("c.json", 2000000, 5000000), 4 * 3000000);
    workdir_write("b.gmp", POOL "part one procs=1\npart two procs=2\n");
    EXPORT(workdir, "b.gmp", "-o", "d.json");
    assert_in_range(time_in_workers("d.json", 0, 121000000), 160000000, 160100000);
}

static void a_caption_and_a_print_stay_plain_in_a_trace(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", "func main\nprint " HOSTILE "\ncpu 1ms\nend\nat 0 say " HOSTILE "\n");
    EXPORT(workdir, "a.gmp", "-o", "a.json");
    json_t *events = load_events("a.json");
    assert_int_equal(count(events, "i", HOSTILE_START), 1);
    assert_int_equal(count(events, "i", "print"), 1);
    assert_null(strpbrk(workdir_read(workdir, "a.json"), "\033\007"));
    assert_null(strstr(workdir_read(workdir, "a.json"), "\\u001b"));
    json_decref(events);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORKDIR_TEST(a_trace_agrees_with_the_summary),
        WORKDIR_TEST(slices_add_up_to_the_work_and_keep_between_the_moments),
        WORKDIR_TEST(a_caption_and_a_print_stay_plain_in_a_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
