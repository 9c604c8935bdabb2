#include "engine/import/processes.h"

#include <stddef.h>

#include "engine/base/limits.h"

/* One that has missed this many of the stream's samples has gone. */
enum { MOST_MISSED_SAMPLES = 32 };

static bool could_give(const Processes *processes, const Process *process, uint64_t ms,
                       uint32_t tick)
{
    return process->number != 0 && ms > process->ms && tick - process->tick <= INT32_MAX &&
           processes->samples - process->sample <= MOST_MISSED_SAMPLES;
}

/* The one that reported last, if it is about due again; else the one whose clock is nearest. */
static Process *likeliest(Processes *processes, uint64_t ms, uint32_t tick)
{
    Process *best = NULL;
    for (size_t i = 0; i < COUNT_OF(processes->recent); i++) {
        Process *process = &processes->recent[i];
        if (!could_give(processes, process, ms, tick))
            continue;
        if (process->number == processes->latest && 2 * (ms - process->ms) <= 3 * processes->period)
            return process;
        if (!best || process->ms > best->ms ||
            (process->ms == best->ms && process->number > best->number))
            best = process;
    }
    return best;
}

int32_t processes_attribute(Processes *processes, uint64_t ms, uint32_t tick)
{
    Process *process = likeliest(processes, ms, tick);
    if (process) {
        processes->period = ms - process->ms;
        processes->overlapped |= process->number != processes->latest;
        if (process->number > processes->lasting)
            processes->lasting = process->number;
    } else {
        process = &processes->recent[0];
        for (size_t i = 1; i < COUNT_OF(processes->recent); i++)
            process =
                processes->recent[i].sample < process->sample ? &processes->recent[i] : process;
        processes->count += processes->count < INT32_MAX;
        process->number = processes->count;
    }
    *process = (Process){process->number, ms, tick, ++processes->samples};
    processes->latest = process->number;
    return process->number;
}
