#include "tests/soak/generate.h"

#include <string.h>

#include "engine/base/fatal.h"

/* Function i of f0, f1, ... starts only those before it, so there is an end to them. */
enum { LEVELS = 3, MOST_DEPTH = 2 };

#define PICK(random, ...)                                                                          \
    ((const char *const[]){                                                                        \
        __VA_ARGS__})[random_below(random, COUNT_OF(((const char *[]){__VA_ARGS__})))]

typedef struct {
    Plan *plan;
    Text out;
    Random *random;
    uint32_t func;  /* the index of the function being written */
    uint32_t level; /* it may start f0 to f(level - 1) */
    uint32_t times; /* how often the statement being written will run */
    uint32_t depth;
} Writer;

static bool one_in(Random *random, uint32_t n)
{
    return random_below(random, n) == 0;
}

/* Mostly as short as the scheduler's own steps, where the races are; now and then past a slice. */
static const char *any_duration(Random *random)
{
    if (one_in(random, 24))
        return PICK(random, "2ms", "1ms..12ms", "35ms");
    return PICK(random, "0", "300ns", "2us", "1us..10us", "5us..40us", "20us..200us", "1ms");
}

static void add_place(Text *out, Random *random)
{
    if (one_in(random, 4))
        text_add(out, PICK(random, " on global", " on P0", " on P1", " on P2"));
}

static void add_setting(Text *out, Random *random, bool live)
{
    static const char *const common[] = {"procs 1",
                                         "procs 2",
                                         "procs 2",
                                         "procs 3",
                                         "procs 4",
                                         "procs 7",
                                         "steal half",
                                         "steal middle",
                                         "steal none",
                                         "steal one",
                                         "steal all",
                                         "steal margin",
                                         "victim random",
                                         "victim next",
                                         "victim last",
                                         "victim two",
                                         "victim richest",
                                         "victim manual",
                                         "look-cost 0",
                                         "inspiration 2",
                                         "idle park",
                                         "idle retire",
                                         "search steal-first",
                                         "search global-first",
                                         "runnext off",
                                         "runnext on",
                                         "global-check 0",
                                         "global-check 2",
                                         "preempt async",
                                         "preempt cooperative",
                                         "preempt off",
                                         "slice 1us",
                                         "slice 100us",
                                         "handoff sysmon",
                                         "handoff immediate",
                                         "handoff off",
                                         "dice off",
                                         "dice on",
                                         "dice on",
                                         "dice manual",
                                         "dc 1",
                                         "dc 19",
                                         "dc 21",
                                         "crit on",
                                         "fumble on",
                                         "advantage on",
                                         "advantage against",
                                         "roll-cost 0",
                                         "roll-cost 5us",
                                         "op-cost 30ns",
                                         "op-cost 3us",
                                         "cores 1",
                                         "cores 2",
                                         "cores enough",
                                         "quota 0.01",
                                         "quota 0.5",
                                         "quota off"};
    text_add(out, "set ");
    text_add(out, live && one_in(random, 5) ? PICK(random, "op-cost 0", "op-cost 0", "work burn")
                                            : common[random_below(random, COUNT_OF(common))]);
}

void generate_command(Text *out, Random *random, bool live)
{
    const uint32_t kind = random_below(random, 18);
    if (kind < 3) {
        text_addf(out, "burst %u f0", 1 + random_below(random, 7));
        add_place(out, random);
    } else if (kind < 7) {
        text_addf(out, "block M%u", random_below(random, 4));
        text_add(out, PICK(random, "", " 1us", " 30us", " 1ms", " 12ms"));
    } else if (kind == 7) {
        text_addf(out, "unblock M%u", random_below(random, 3));
    } else if (kind == 8) {
        text_add(out, PICK(random, "hog", "hog P1", "roll 20 1 1", "roll 3", "roll", "rob P0",
                           "reroll"));
    } else if (kind == 10) {
        text_addf(out, "sheet P%u %s", random_below(random, 3),
                  PICK(random, "bonus=10", "bonus=-10 name=Imp", "guard=10", "guard=-10",
                       "advantage=on", "advantage=against"));
    } else if (kind == 9) {
        text_addf(out, "set procs %u", 1 + random_below(random, 5));
    } else if (kind < 12) {
        text_add(out, PICK(random, "gc 0", "gc 30us", "gc 500us", "gc"));
    } else {
        add_setting(out, random, live);
    }
}

static void write_print(Writer *writer, const char *what)
{
    text_addf(&writer->out, "print %s\n", what);
    writer->plan->each[writer->func].prints += writer->times;
}

static void write_go(Writer *writer, const char *func, uint32_t count)
{
    text_addf(&writer->out, "go %s x%u", func, count);
    add_place(&writer->out, writer->random);
    text_add(&writer->out, "\n");
    writer->plan->each[writer->func].spawns += count * writer->times;
}

static void write_timed(Writer *writer)
{
    text_add(&writer->out,
             PICK(writer->random, "cpu ", "cpu ", "spin ", "syscall ", "net ", "sleep "));
    text_addf(&writer->out, "%s\n", any_duration(writer->random));
}

static void write_critical_section(Writer *writer)
{
    text_add(&writer->out, "lock mu\n");
    write_print(writer, "[");
    write_timed(writer);
    write_print(writer, "]");
    text_add(&writer->out, "unlock mu\n");
}

static void write_statements(Writer *writer);

static void write_loop(Writer *writer)
{
    const uint32_t outer = writer->times;
    const uint32_t count = random_below(writer->random, 4);
    if (!writer->plan->must_finish && one_in(writer->random, 3))
        text_add(&writer->out, PICK(writer->random, "repeat forever\n", "range pipe\n"));
    else
        text_addf(&writer->out, "repeat %u\n", count);
    writer->times *= count;
    writer->depth++;
    if (!one_in(writer->random, 12))
        write_statements(writer);
    writer->depth--;
    writer->times = outer;
    text_add(&writer->out, "end\n");
}

/* Two goroutines race to wake a select, and so may its timeout. Whichever case wins, it then takes
 * what the others have left. */
static void write_racing_select(Writer *writer)
{
    Random *random = writer->random;
    write_go(writer, "left_sender", 1);
    write_go(writer, "right_receiver", 1);
    text_add(&writer->out, "select\ncase recv left\nsend right\ncase send right\nrecv left\n");
    if (one_in(random, 2))
        text_addf(&writer->out, "case after %s\nrecv left\nsend right\n", any_duration(random));
    if (one_in(random, 8))
        text_add(&writer->out, "default\nsend right\nrecv left\n");
    text_add(&writer->out, "end\n");
}

static void write_any_select(Writer *writer)
{
    Random *random = writer->random;
    text_add(&writer->out, "select\n");
    for (uint32_t count = random_below(random, 4); count > 0; count--) {
        text_add(&writer->out,
                 PICK(random, "case send pipe\n", "case recv pipe\n", "case recv jobs\n",
                      "case send left\n", "case after 0..9us\n", "case after 2ms\n"));
        text_add(&writer->out, PICK(random, "", "", "return\n", "yield\n"));
    }
    text_add(&writer->out, one_in(random, 4) ? "default\nend\n" : "end\n");
}

static void write_statement(Writer *writer)
{
    static const char *const children[LEVELS] = {"f0", "f1", "f2"};
    Random *random = writer->random;
    const uint32_t kind = random_below(random, writer->plan->must_finish ? 21 : 25);
    if (kind < 4 && writer->level > 0) {
        write_go(writer, children[random_below(random, writer->level)], random_below(random, 4));
    } else if (kind == 4 && writer->depth < MOST_DEPTH) {
        write_loop(writer);
    } else if (kind == 5) {
        write_critical_section(writer);
    } else if (kind == 6) { /* every send has its receive, so none waits for ever */
        const bool sends = one_in(random, 2);
        write_go(writer, sends ? "receiver" : "sender", 1);
        text_add(&writer->out, sends ? "send pipe\n" : "recv pipe\n");
    } else if (kind == 7) {
        write_print(writer, "{n}");
    } else if (kind == 8 || kind == 9) {
        text_add(&writer->out, PICK(random, "yield\n", "yield\n", "wait\n"));
    } else if (kind == 10 || kind == 11) {
        write_racing_select(writer);
    } else if (kind == 12) {
        text_addf(&writer->out, "gc %s\n", any_duration(random));
    } else if (kind == 13 || kind == 14) {
        text_add(&writer->out, PICK(random, "lockthread\n", "lockthread\n", "unlockthread\n"));
    } else if (kind == 21) {
        write_any_select(writer);
    } else if (kind > 21) {
        text_add(&writer->out, PICK(random, "send pipe\n", "send pipe\n", "recv pipe\n",
                                    "recv pipe\n", "close pipe\n", "lock mu\n", "unlock mu\n"));
    } else {
        write_timed(writer);
    }
}

static void write_statements(Writer *writer)
{
    for (uint32_t count = 1 + random_below(writer->random, 3); count > 0; count--)
        write_statement(writer);
}

static void end_func(Writer *writer)
{
    if (writer->plan->must_finish || one_in(writer->random, 2))
        text_add(&writer->out, "wait\n");
    text_add(&writer->out, one_in(writer->random, 6) ? "return\nprint never\nend\n" : "end\n");
    writer->func++;
}

static void write_funcs(Writer *writer)
{
    Random *random = writer->random;
    for (; writer->level < LEVELS; writer->level++) {
        text_addf(&writer->out, "func f%u\n", writer->level);
        write_statements(writer);
        end_func(writer);
    }
    text_add(&writer->out, "func main\n");
    write_go(writer, "f0", 1 + random_below(random, 9));
    if (one_in(random, 6)) {
        write_go(writer, "drain", 1 + random_below(random, 3));
        text_add(&writer->out, "repeat 4\nsend jobs\nend\nclose jobs\n");
    }
    write_statements(writer);
    end_func(writer);
    text_add(&writer->out, "func sender\nsend pipe\nend\n"
                           "func receiver\nrecv pipe\nend\n"
                           "func left_sender\nsend left\nend\n"
                           "func right_receiver\nrecv right\nend\n"
                           "func drain\nrange jobs\ncpu 1us..20us\nend\nend\n"
                           "func hog\nspin 35ms\nend\n");
}

static void write_cue(Writer *writer, bool live)
{
    Random *random = writer->random;
    if (one_in(random, 2)) {
        text_add(&writer->out, PICK(random, "at 0 ", "at 7us ", "at 30us ", "at 200us ", "at 2ms ",
                                    "every 15us until 50us "));
    } else {
        text_add(&writer->out,
                 PICK(random, "when run", "when steal", "when roll", "when park", "when sleep",
                      "when acquire", "when release", "when search", "when syscall", "when handoff",
                      "when thread", "when exit", "when gc", "when core"));
        text_addf(&writer->out, " %u ", 1 + random_below(random, 6));
    }
    generate_command(&writer->out, random, live);
    text_add(&writer->out, "\n");
}

void generate_plan(Plan *plan, Random *random, bool live)
{
    memset(plan->each, 0, sizeof plan->each);
    plan->must_finish = !one_in(random, 5);
    Writer writer = {.plan = plan, .out = TEXT_IN(plan->text), .random = random, .times = 1};
    Text *out = &writer.out;
    text_addf(out, "set clock %s\n", live ? "live" : "lockstep");
    text_addf(out, "set seed %u\n", random_below(random, UINT32_MAX));
    text_add(out, PICK(random, "set ring 4\n", "set ring 4\n", "set ring 16\n"));
    text_addf(out, "set procs %u\n", 2 + random_below(random, 3));
    for (uint32_t count = random_below(random, 6); count > 0; count--) {
        add_setting(out, random, live);
        text_add(out, "\n");
    }
    if (plan->must_finish && one_in(random, 200))
        text_add(out, "set score on\n");
    text_addf(out, "mutex mu\nchan jobs 1\nchan pipe %u\n", random_below(random, 3));
    text_addf(out, "chan left %u\nchan right\n", random_below(random, 2));
    write_funcs(&writer);
    for (uint32_t count = random_below(random, 4); count > 0; count--)
        write_cue(&writer, live);
    /* The loader accepts `on P2` with fewer Ps only if `procs` might change. */
    text_add(out, "when end 999 set procs 3\n");
    REQUIRE(out->length + 1 < out->size);
}
