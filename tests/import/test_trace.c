#include "tests/support/test.h"

#include "tests/support/go_output.h"
#include "tests/support/imported.h"

static TraceWriter trace;

static Imported read_first(size_t size)
{
    return imported_bytes(trace.bytes, size, 5, FOLLOW_NEWEST);
}

TEST(every_version_gives_the_same_totals)
{
    static const uint32_t versions[] = {22, 23, 25, 26};
    static const char *const parts[] = {
        "\"procs\": 2, \"ended\": \"done\", \"elapsed_ns\": 1100000",
        "{\"created\": 1, \"finished\": 1, \"alive\": 1,",
        "\"preemptions\": 1, \"syscalls\": 1, \"handoffs\": 1, \"spills\": null",
        "\"steals\": {\"attempts\": null, \"succeeded\": null",
        "\"global\": {\"peak\": null}",
        "\"gc\": {\"cycles\": 1, \"mark_ns\": 50000}",
        "\"pauses\": {\"count\": 1, \"total_ns\": 3000, \"max_ns\": 3000}",
        ("\"pool.(*Pool).work\": {\"created\": 1, \"finished\": 1, \"runs\": 3, \"wait_ns\": "
         "{\"p50\": 5000, \"p99\": 30000"),
        "\"life_ns\": {\"p50\": 1000000",
        "\"main.main\": {\"created\": 0,",
        "\"life_ns\": {\"p50\": null",
    };
    for (size_t v = 0; v < COUNT_OF(versions); v++) {
        trace_write_story(&trace, versions[v]);
        Imported imported = read_first(trace.size);
        assert_string_equal(imported.problem, "");
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            assert_holds(imported.summary, parts[i]);
        imported_free(&imported);
    }
}

TEST(events_have_real_ids_and_no_queues)
{
    trace_write_story(&trace, 26);
    Imported imported = read_first(trace.size);
    static const char *const parts[] = {
        ("{\"t\":10000,\"ev\":\"spawn\",\"g\":9,\"p\":0,\"m\":7001,\"func\":\"pool.(*Pool).work\","
         "\"n\":1,\"parent\":1}"),
        "{\"t\":40000,\"ev\":\"run\",\"g\":9,\"p\":1,\"m\":7002,\"from\":null}",
        "{\"t\":80000,\"ev\":\"park\",\"g\":1,\"p\":0,\"m\":7001,\"reason\":\"chan receive\"}",
        "{\"t\":200000,\"ev\":\"handoff\",\"p\":1,\"m\":7002}",
        "\"step\":\"pause-begin\",\"text\":\"GC sweep termination\"",
        "{\"t\":1100000,\"ev\":\"yield\",\"g\":1,",
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_holds(imported.events, parts[i]);
    imported_free(&imported);
}

TEST(cause_comes_before_effect_whatever_the_threads_clocks_say)
{
    trace_write_story(&trace, 26);
    Imported imported = read_first(trace.size);
    assert_holds(imported.events, "\"waker\":9}\n{\"t\":1010000,\"ev\":\"run\",\"g\":1,");
    imported_free(&imported);
}

TEST(coroutines_and_calls_from_c_are_followed)
{
    trace_begin(&trace, 23);
    TRACE(&trace, GO_PROC_STATUS, 0, 0, 1);
    TRACE(&trace, GO_STATUS, 0, 1, 50, 2);
    TRACE(&trace, GO_CREATE_BLOCKED, 1, 2, IN_WORKER, IN_MAIN);
    TRACE(&trace, GO_SWITCH, 1, 2, 1);
    TRACE(&trace, GO_SWITCH_DESTROY, 1, 1, 1);
    trace_end_batch(&trace, 50, 0);
    TRACE(&trace, GO_CREATE_SYSCALL, 0, 3);
    TRACE(&trace, GO_DESTROY_SYSCALL, 1);
    trace_end_batch(&trace, 51, 9);
    trace_end_generation(&trace);
    Imported imported = read_first(trace.size);
    assert_holds(imported.summary,
                 "{\"created\": 2, \"finished\": 2, \"alive\": 1, \"running\": 1,");
    assert_holds(imported.events, "\"reason\":\"coroutine\"");
    assert_int_equal(imported.model->totals.syscalls, 0);
    imported_free(&imported);
}

TEST(the_programs_own_functions_are_listed_before_the_runtimes)
{
    trace_begin(&trace, 26);
    TRACE(&trace, GO_PROC_STATUS, 0, 0, 1);
    TRACE(&trace, GO_STATUS, 0, 1, 50, 2);
    TRACE(&trace, GO_CREATE, 1, 2, IN_RUNTIME, IN_MAIN);
    TRACE(&trace, GO_CREATE, 1, 3, IN_WORKER, IN_MAIN);
    trace_end_batch(&trace, 50, 0);
    trace_end_generation(&trace);
    Imported imported = read_first(trace.size);
    const Model *model = imported.model;
    assert_string_equal(model_func_name(model, model_g(model, 2)->func),
                        "runtime/trace.Start.func1");
    assert_true(model_g(model, 3)->func < model_g(model, 2)->func);
    imported_free(&imported);
}

TEST(threads_past_the_limit_take_the_places_of_old_ones)
{
    trace_begin(&trace, 26);
    TRACE(&trace, GO_PROC_STATUS, 0, 0, 2);
    for (uint64_t i = 1; i <= MAX_THREADS + 50; i++) {
        TRACE(&trace, GO_PROC_START, 0, 0, i);
        TRACE(&trace, GO_PROC_STOP, 1);
        trace_end_batch(&trace, 90000 + i, 10 * i);
    }
    trace_end_generation(&trace);
    Imported imported = read_first(trace.size);
    assert_holds(imported.summary, "\"threads\": {\"created\": 10050, \"peak\": 1}");
    assert_int_equal(model_m_id(imported.model, 49), 100050);
    imported_free(&imported);
}

TEST(other_versions_are_refused_by_name)
{
    static const uint32_t versions[] = {5, 11, 21, 27, 100};
    for (size_t v = 0; v < COUNT_OF(versions); v++) {
        char name[MAX_NAME];
        snprintf(name, sizeof name, "the format of Go 1.%u%s,", versions[v],
                 versions[v] == 11 ? " to 1.18" : "");
        trace_write_story(&trace, versions[v]);
        Imported imported = read_first(trace.size);
        assert_holds(imported.problem, name);
        assert_string_equal(imported.events, "");
        imported_free(&imported);
    }
}

TEST(a_trace_cut_at_any_byte_says_so_and_keeps_its_whole_generations)
{
    for (uint32_t version = 25; version <= 26; version++) {
        const size_t first = trace_write_story(&trace, version);
        for (size_t size = strlen("go 1.26 "); size < trace.size; size++) {
            Imported imported = read_first(size);
            if (size == first)
                assert_string_equal(imported.problem, "");
            else
                assert_holds(imported.problem, "cut off");
            assert_int_equal(imported.model->totals.handoffs, size >= first);
            assert_int_equal(imported.model->ending, size > first ? END_CUT : END_DONE);
            imported_free(&imported);
        }
    }
}

TEST(events_that_fit_no_order_are_damage)
{
    trace_begin(&trace, 26);
    TRACE(&trace, GO_START, 0, 4, 1);
    trace_end_batch(&trace, 1, 0);
    trace_end_generation(&trace);
    Imported imported = read_first(trace.size);
    assert_holds(imported.problem, "damaged near byte 25: its events fit no order");
    imported_free(&imported);
}
