/* `gmpscope go` from end to end with no Go: a script pretends to build, and this very program then
 * plays the recorded ring in place of the user's. */
#include "tests/support/test.h"

#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/probe/ring.h"
#include "tests/support/capture.h"
#include "tests/support/imported.h"

static void halt_if_due(Shared *shared, const Record *record)
{
    if (shared->detached || (shared->head < shared->limit && record->t < shared->until &&
                             !(shared->halt_after >> record->kind & 1)))
        return;
    for (const uint32_t halt = ++shared->halts; shared->resumes != halt && !shared->detached;)
        usleep(100);
}

/* PRETEND_FAULT says what goes wrong at the program's first write. */
static void go_wrong(Shared *shared, Record *record, const char *fault)
{
    if (strcmp(fault, "garbage") == 0)
        record->kind = UINT8_MAX;
    else if (strcmp(fault, "contradiction") == 0)
        *record = (Record){
            .t = record->t, .kind = RECORD_EXIT, .g = 9999, .m = record->m, .p = record->p};
    else if (strcmp(fault, "overrun") == 0)
        shared->head = UINT64_MAX / 2;
    else if (strcmp(fault, "exit") == 0)
        _exit(7);
}

__attribute__((constructor)) static void play_ring(void)
{
    if (!getenv("GMPSCOPE_PROBE"))
        return;
    Shared *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, PROBE_DESCRIPTOR, 0);
    const char *fault = getenv("PRETEND_FAULT");
    const char *output = RING_OUTPUT;
    const Ring ring = ring_read(RING_FILE);
    const Nanos shift = nanos_wall() - SECOND - ring.slots[0].t;
    for (size_t at = 0; at < ring.count;) {
        Record *record = &ring.slots[at];
        const size_t slots = record_slots(record);
        record->t += shift;
        if (record->kind == RECORD_WRITE) {
            shared->writing++;
            output += write(STDOUT_FILENO, output, record->value);
            go_wrong(shared, record, fault ? fault : "");
        }
        memcpy(&shared->ring[at], record, slots * sizeof(Record));
        at += slots;
        shared->head += slots;
        shared->writing = 0;
        shared->clock = -record->t;
        halt_if_due(shared, record);
        while (fault && record->kind != RECORD_TEXT && strlen(output) < strlen(RING_OUTPUT))
            pause();
    }
    _exit(2);
}

/* As `shell`, with the stand-in as `go` and an empty main.go. */
static const Result *run(const char *command)
{
#ifndef __linux__
    skip();
#endif
    char path[PATH_MAX];
    setenv("PRETEND_FOLDER", getcwd(path, sizeof path), 1);
    setenv("PRETEND_PROGRAM", realpath("/proc/self/exe", path), 1);
    unsetenv("XDG_CACHE_HOME");
    char whole[MAX_TEXT];
    snprintf(whole, sizeof whole,
             "mkdir -p bin tests/probe/go; cp \"$PRETEND_FOLDER/" RING_SOURCE "\" tests/probe/go; "
             "cp \"$PRETEND_FOLDER/tests/probe/pretend-go\" bin/go; "
             "PATH=$HOME/bin:$PATH; : >main.go; %s",
             command);
    return shell(whole);
}

TEST(a_go_file_runs_with_its_output_its_cues_and_its_status)
{
    const Result *result = run("gmpscope main.go --do 'when output 1 say G{g} is on line {line}'");
    assert_holds(result->out, "jobs done\n[say] G1 is on line 52\ntimed out\n");
    assert_holds(result->out, "--- main.go: 1 P, Go 1.26.1 ---\nDeadlock after");
    assert_holds(result->err, "recorded.go:79: Deadlock after");
    assert_null(strstr(result->out, "runtime."));
    assert_int_equal(result->status, 2);
    assert_int_equal(run("PRETEND_FAULT=exit gmpscope go main.go")->status, 7);
}

TEST(a_recording_keeps_the_source_and_replays_the_same_events)
{
    const Result *result = run(
        "gmpscope main.go --format events --record a.gmprec >live 2>&1; rm -r bin tests .cache; "
        "gmpscope replay a.gmprec --format events >again; grep '^{' live | cmp - again && "
        "gmpscope export a.gmprec --view source --size 100x90 -o a.txt && grep 'second.Lock' "
        "a.txt; "
        "gmpscope replay a.gmprec --format json");
    assert_holds(result->out, "36   second.Lock()");
    assert_holds(result->out, "\"go\": \"Go 1.26.1\"");
    assert_string_equal(result->err, "");
}

TEST(a_go_file_is_exported_with_its_cues)
{
    const Result *result =
        run("gmpscope export main.go --do 'when output 1 say On line {line}' --cues -o a.txt && "
            "cat a-01.txt");
    assert_holds(result->out, "On line 52");
    assert_int_equal(result->status, 0);
    assert_holds(run("gmpscope export main.go --vary dc=1,2 -o a.gif")->err, "not compared");
}

TEST(the_probe_is_patched_in_once_and_only_the_cache_is_written)
{
    const Result *result = run("gmpscope main.go >/dev/null; gmpscope main.go >/dev/null; cat "
                               "patches; LC_ALL=C ls -A . .cache");
    assert_string_equal(result->out,
                        "patched\n.:\n.cache\nbin\nmain.go\npatches\ntests\n\n.cache:\ngmpscope\n");
}

TEST(a_fault_in_the_program_ends_the_watching_and_the_program)
{
    static const char *const cases[][2] = {{"garbage", "wrote garbage"},
                                           {"overrun", "wrote garbage"},
                                           {"contradiction", "contradicts itself"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        setenv("PRETEND_FAULT", cases[i][0], 1);
        const Result *result = run("gmpscope main.go");
        unsetenv("PRETEND_FAULT");
        assert_holds(result->err, cases[i][1]);
        assert_holds(result->out, "Stopped after");
        assert_int_equal(result->status, 1);
    }
}

TEST(for_ends_the_run_at_its_time)
{
    const Result *result = run("gmpscope main.go --for 5ms --format json");
    assert_holds(result->out, "\"ended\": \"time\", \"elapsed_ns\": 5000000,");
    assert_int_equal(result->status, 0);
}

TEST(a_newer_go_is_tried_with_a_warning)
{
    const Result *result = run("PRETEND_VERSION=go1.31rc1 gmpscope main.go");
    assert_holds(result->err,
                 "warning: the probe is made for Go 1.24 to 1.26, and is now tried on Go 1.31rc1");
    assert_holds(result->out, "jobs done");
}

TEST(each_refusal_names_its_cause_and_the_way_out)
{
    static const char *const cases[][2] = {
        {"PATH=/nowhere gmpscope main.go", "no 'go' can be run; install one"},
        {"PRETEND_VERSION=go1.23.4 gmpscope main.go", "yours is Go 1.23.4; install one"},
        {"PRETEND_VERSION= gmpscope main.go", "yours is a Go before 1.16"},
        {"PRETEND_ROOT=/opt/modules/toolchain gmpscope main.go",
         "module cache, where Go allows no overlay; install"},
        {"PRETEND_SYSTEM=windows gmpscope main.go",
         "windows/amd64, which cannot run here; unset GOOS"},
        {"PRETEND_PATCHER='there is no place for a hook at X' gmpscope main.go",
         "hook at X\ngmpscope: the probe does not fit"},
        {"PRETEND_COMPILER='# runtime\\nx.go:1: no' gmpscope main.go", "the probe does not fit"},
        {"PRETEND_COMPILER='./main.go:3:2: \\033[2Jundefined: x' gmpscope main.go",
         "./main.go:3:2: undefined: x\ngmpscope: Go cannot build main.go"},
        {"PRETEND_PROGRAM=true gmpscope main.go", "the probe in it did not answer"},
        {"XDG_CACHE_HOME=$HOME/main.go gmpscope main.go", "cannot write the cache"},
        {"gmpscope other.go", "other.go: there is no such file"},
        {"gmpscope main.go 12", "the program's own arguments after --"},
        {"gmpscope go -- 12", "go needs more"},
        {"gmpscope main.go --set ring=8", "real Go cannot have ring 8: a local queue holds 256 Gs"},
        {"gmpscope main.go --lockstep", "its threads race for real"},
        {"gmpscope main.go --do 'chan c'", "'chan' is for scenarios"},
        {"gmpscope sweep main.go --vary dc=1,2", "never runs the same way twice"},
        {"printf 'package main\\n// gmp: set dcc 3\\n' >main.go; gmpscope check main.go",
         "main.go:2: unknown setting 'dcc'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Result *result = run(cases[i][0]);
        assert_holds(result->err, cases[i][1]);
        assert_int_equal(result->status, 2);
    }
}

TEST(a_scenario_of_the_users_keeps_the_name_go)
{
    const Result *result = run("printf 'func main\\n print mine\\nend\\n' | tee go.gmp "
                               ">go-pool.gmp; gmpscope go; gmpscope go-pool");
    assert_holds(result->out, "mine\n\n--- go:");
    assert_holds(result->out, "mine\n\n--- go-pool:");
}
