#include "tests/support/go_output.h"

#include <string.h>

#define M_REST " mallocing=0 throwing=0 preemptoff= locks=0 dying=0 "

const char DETAILED_SAMPLES[] =
    "SCHED 500ms: gomaxprocs=2 idleprocs=0 threads=4 spinningthreads=1 needspinning=0 "
    "idlethreads=0 runqueue=6 gcwaiting=false nmidlelocked=0 stopwait=0 sysmonwait=false\n"
    "  P0: status=1 schedtick=31 syscalltick=2 m=12 runqsize=3 gfreecnt=0 timerslen=1\n"
    "  P1: status=1 schedtick=17 syscalltick=0 m=7 runqsize=0 gfreecnt=0 timerslen=0\n"
    "  M12: p=0 curg=40" M_REST "spinning=false blocked=false lockedg=nil\n"
    "  M7: p=1 curg=nil" M_REST "spinning=true blocked=false lockedg=nil\n"
    "  M0: p=nil curg=41" M_REST "spinning=false blocked=false lockedg=nil\n"
    "  G1: status=4(chan receive (nil chan)) m=nil lockedm=nil\n"
    "  G40: status=2(sleep) m=12 lockedm=nil\n"
    "  G41: status=3(select) m=0 lockedm=nil\n"
    "  G42: status=4097(sleep) m=nil lockedm=nil\n"
    "  G43: status=6() m=nil lockedm=nil\n"
    "halfway\n"
    "SCHED 600ms: gomaxprocs=2 idleprocs=1 threads=3 spinningthreads=0 needspinning=0 "
    "idlethreads=1 runqueue=0 gcwaiting=false nmidlelocked=0 stopwait=0 sysmonwait=false\n"
    "  P0: status=1 schedtick=35 syscalltick=2 m=12 runqsize=5 gfreecnt=0 timerslen=1\n"
    "  P1: status=0 schedtick=19 syscalltick=0 m=nil runqsize=0 gfreecnt=0 timerslen=0\n"
    "  M12: p=0 curg=42" M_REST "spinning=false blocked=false lockedg=nil\n"
    "  M0: p=nil curg=nil" M_REST "spinning=false blocked=true lockedg=nil\n"
    "  G1: status=4(chan receive (nil chan)) m=nil lockedm=nil\n"
    "  G40: status=6() m=nil lockedm=nil\n"
    "  G41: status=4(IO wait) m=nil lockedm=nil\n"
    "  G42: status=3() m=12 lockedm=nil\n"
    "  G44: status=1() m=nil lockedm=nil\n"
    "all done\n";

const char LOGGED_ROLLS[] =
    "🎲 [P 1 ] Rolling to steal from P 5 ... rolled 15 . Failed!\n"
    "🎲 [P 1 ] Rolling to steal from P 0 ... rolled task 9 is over\n"
    "4 . Failed!\n"
    "🎲 [P 2 ] Rolling to steal from P 0 ... rolled 16 . Stole!task 3 is over\n"
    "🎲 [P2] Rolling to steal from P1... rolled 2. Failed!\n";

static size_t put_number(uint8_t *out, uint64_t number)
{
    size_t size = 0;
    for (; number >= 0x80; number >>= 7)
        out[size++] = (uint8_t)(number | 0x80);
    out[size++] = (uint8_t)number;
    return size;
}

void trace_begin(TraceWriter *trace, uint32_t version)
{
    *trace = (TraceWriter){.version = version, .generation = 1, .size = 16};
    snprintf((char *)trace->bytes, sizeof trace->bytes, "go 1.%u trace", version);
}

void trace_add(TraceWriter *trace, const uint64_t *numbers, size_t count)
{
    trace->batch[trace->batch_size++] = (uint8_t)numbers[0];
    for (size_t i = 1; i < count; i++)
        trace->batch_size += put_number(trace->batch + trace->batch_size, numbers[i]);
}

void trace_end_batch(TraceWriter *trace, uint64_t thread, uint64_t tick)
{
    const uint64_t head[] = {GO_BATCH, trace->generation, thread, tick, trace->batch_size};
    for (size_t i = 0; i < COUNT_OF(head); i++)
        trace->size += put_number(trace->bytes + trace->size, head[i]);
    memcpy(trace->bytes + trace->size, trace->batch, trace->batch_size);
    trace->size += trace->batch_size;
    trace->batch_size = 0;
}

void trace_end_generation(TraceWriter *trace)
{
    static const char *const strings[] = {
        "preempted",    "runtime.Gosched",
        "chan receive", "GC sweep termination",
        "main.main",    "example.com/some/long/path/pool.(*Pool).work",
        "main.helper",  "runtime/trace.Start.func1"};
    if (trace->version >= 25)
        TRACE(trace, GO_SYNC);
    TRACE(trace, GO_FREQUENCY, 1000000);
    trace_end_batch(trace, UINT64_MAX, 0);
    TRACE(trace, GO_STACKS);
    TRACE(trace, GO_STACK, IN_MAIN, 2, 0x4010, 7, 0, 30, 0x4020, 5, 0, 12);
    TRACE(trace, GO_STACK, IN_WORKER, 1, 0x4030, 6, 0, 44);
    TRACE(trace, GO_STACK, IN_RUNTIME, 1, 0x4040, 8, 0, 9);
    trace_end_batch(trace, UINT64_MAX, 0);
    TRACE(trace, GO_STRINGS);
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        TRACE(trace, GO_STRING, i + 1, strlen(strings[i]));
        memcpy(trace->batch + trace->batch_size, strings[i], strlen(strings[i]));
        trace->batch_size += strlen(strings[i]);
    }
    trace_end_batch(trace, UINT64_MAX, 0);
    if (trace->version >= 26)
        trace->bytes[trace->size++] = GO_END_OF_GENERATION;
    trace->generation++;
}

enum { RUNNABLE = 1, RUNNING, IN_SYSCALL, WAITING };
enum { P_RUNS = 1, P_IDLES };

size_t trace_write_story(TraceWriter *trace, uint32_t version)
{
    trace_begin(trace, version);
    TRACE(trace, GO_PROC_STATUS, 0, 1, P_IDLES);
    TRACE(trace, GO_PROC_START, 10, 1, 1);
    TRACE(trace, GO_START, 20, 9, 1); /* at 40 */
    TRACE(trace, GO_STOP, 100, SAYS_PREEMPTED, IN_WORKER);
    TRACE(trace, GO_START, 5, 9, 2);
    TRACE(trace, GO_SYSCALL_BEGIN, 5, 2, IN_WORKER); /* at 150 */
    trace_end_batch(trace, 7002, 1010);
    TRACE(trace, GO_PROC_STATUS, 0, 0, P_RUNS);
    TRACE(trace, GO_STATUS, 0, 1, 7001, RUNNING);
    TRACE(trace, GO_PROCS_CHANGE, 1, 2, IN_MAIN);
    TRACE(trace, GO_CREATE, 9, 9, IN_WORKER, IN_MAIN); /* at 10 */
    TRACE(trace, GO_GC_BEGIN, 10, 4, IN_MAIN);
    TRACE(trace, GO_PAUSE_BEGIN, 0, SAYS_SWEEP, IN_MAIN);
    TRACE(trace, GO_PAUSE_END, 3);
    TRACE(trace, GO_HEAP_ALLOC, 0, 1 << 20);
    TRACE(trace, GO_GC_END, 47, 5);
    TRACE(trace, GO_BLOCK, 10, SAYS_RECEIVE, IN_MAIN); /* at 80 */
    trace_end_batch(trace, 7001, 1000);
    TRACE(trace, GO_PROC_STEAL, 0, 1, 3, 7002);
    trace_end_batch(trace, 7003, 1200);
    trace_end_generation(trace);
    const size_t first = trace->size;

    TRACE(trace, GO_STATUS, 0, 9, 7002, IN_SYSCALL);
    TRACE(trace, GO_PROC_STATUS, 0, 1, P_IDLES);
    TRACE(trace, GO_PROC_START, 0, 1, 1);
    TRACE(trace, GO_SYSCALL_END_BLOCKED, 0);
    TRACE(trace, GO_START, 2, 9, 1);
    TRACE(trace, GO_STATUS, 8, 1, UINT64_MAX, WAITING);
    TRACE(trace, GO_UNBLOCK, 0, 1, 1, IN_WORKER);
    TRACE(trace, GO_DESTROY, 0); /* at 1010 */
    TRACE(trace, GO_PROC_STOP, 1);
    trace_end_batch(trace, 7002, 2000);
    TRACE(trace, GO_PROC_STATUS, 0, 0, P_RUNS);
    TRACE(trace, GO_START, 5, 1, 2); /* by its thread's clock, before it is woken */
    TRACE(trace, GO_STOP, 95, SAYS_GOSCHED, IN_MAIN);
    trace_end_batch(trace, 7001, 2000);
    trace_end_generation(trace);
    return first;
}
