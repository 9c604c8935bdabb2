#include "engine/report/summary.h"

#include <string.h>

enum { NEVER_SHOWN = 0, ALWAYS = INT32_MAX };

/* clang-format off */
#define RUN(path, type, member, needs) {path, FIGURE_##type, offsetof(Summary, member), needs}
#define FUNC(path, type, member) {path, FIGURE_##type, offsetof(FuncSummary, member), KNOWS_CHANGES}
/* clang-format on */

const Figure run_figures[] = {
    RUN("scenario", WORD, scenario, ALWAYS),
    RUN("part", WORD, part, ALWAYS),
    {"clock", FIGURE_SETTING, SETTING_CLOCK, NEVER_SHOWN},
    {"seed", FIGURE_SETTING, SETTING_SEED, NEVER_SHOWN},
    {"procs", FIGURE_SETTING, SETTING_PROCS, KNOWS_SAMPLES | KNOWS_CHANGES},
    RUN("ended", WORD, ended, ALWAYS),
    RUN("elapsed_ns", TIME, elapsed, KNOWS_TIME),
    RUN("distorted", FLAG, distorted, NEVER_SHOWN),
    RUN("goroutines.created", COUNT, totals.created, KNOWS_CHANGES),
    RUN("goroutines.finished", COUNT, totals.finished, KNOWS_CHANGES),
    RUN("goroutines.alive", COUNT, alive, KNOWS_STATES),
    RUN("goroutines.running", COUNT, running, KNOWS_STATES),
    RUN("goroutines.queued", COUNT, queued, KNOWS_STATES),
    RUN("goroutines.waiting", COUNT, waiting, KNOWS_STATES),
    RUN("goroutines.peak", COUNT, peak_alive, KNOWS_STATES),
    RUN("threads.created", COUNT, threads, KNOWS_CHANGES),
    RUN("threads.peak", COUNT, peak_threads, KNOWS_SAMPLES | KNOWS_CHANGES),
    RUN("steals.attempts", COUNT, totals.attempts, NEVER_SHOWN),
    RUN("steals.succeeded", COUNT, totals.steals, KNOWS_ROLLS),
    RUN("steals.goroutines", COUNT, totals.stolen, NEVER_SHOWN),
    RUN("dice.rolls", COUNT, totals.dice.rolls, KNOWS_ROLLS),
    RUN("dice.failed", COUNT, totals.dice.failed, KNOWS_ROLLS),
    RUN("dice.stole", COUNT, totals.dice.stole, KNOWS_ROLLS),
    RUN("dice.empty", COUNT, totals.dice.empty, NEVER_SHOWN),
    RUN("dice.crits", COUNT, totals.dice.crits, NEVER_SHOWN),
    RUN("dice.fumbles", COUNT, totals.dice.fumbles, NEVER_SHOWN),
    RUN("dice.rerolls", COUNT, totals.dice.rerolls, NEVER_SHOWN),
    RUN("dice.faces", FACES, totals.dice.faces, KNOWS_ROLLS),
    RUN("dice.pass_rate", SHARE, pass_rate, NEVER_SHOWN),
    RUN("dice.pass_odds", SHARE, pass_odds, NEVER_SHOWN),
    RUN("dice.searches", COUNT, totals.dice.searches, NEVER_SHOWN),
    RUN("dice.searches_passed", COUNT, totals.dice.searches_passed, NEVER_SHOWN),
    RUN("dice.search_rate", SHARE, search_rate, NEVER_SHOWN),
    RUN("dice.search_odds", SHARE, search_odds, NEVER_SHOWN),
    RUN("rivals.go_ns", TIME, score.go, NEVER_SHOWN),
    RUN("rivals.careless_ns", TIME, score.careless, NEVER_SHOWN),
    RUN("rivals.same_dice_ns", TIME, score.same_dice, NEVER_SHOWN),
    RUN("preemptions", COUNT, totals.preemptions, KNOWS_CHANGES),
    RUN("syscalls", COUNT, totals.syscalls, KNOWS_CHANGES),
    RUN("handoffs", COUNT, totals.handoffs, KNOWS_CHANGES),
    RUN("spills", COUNT, totals.spills, NEVER_SHOWN),
    RUN("gc.cycles", COUNT, gc_cycles, KNOWS_CHANGES),
    RUN("pauses.count", COUNT, pauses, KNOWS_CHANGES),
    RUN("pauses.total_ns", TIME, pause_time, KNOWS_CHANGES),
    RUN("pauses.max_ns", TIME, longest_pause, KNOWS_CHANGES),
    RUN("throttled_ns", TIME, totals.throttled, NEVER_SHOWN),
    RUN("global.peak", COUNT, peak_global, KNOWS_SAMPLES),
    RUN("locks.waits", COUNT, totals.lock_waits, NEVER_SHOWN),
    RUN("locks.wait_ns", TIME, totals.lock_wait_time, NEVER_SHOWN),
    RUN("busy_ns", TIME, busy, KNOWS_CHANGES),
    RUN("wasted_ns", TIME, totals.wasted, KNOWS_CHANGES),
    RUN("utilisation", SHARE, utilisation, KNOWS_CHANGES),
    RUN("wait_ns.p50", TIME, wait.p50, KNOWS_CHANGES),
    RUN("wait_ns.p99", TIME, wait.p99, KNOWS_CHANGES),
    RUN("wait_ns.max", TIME, wait.max, KNOWS_CHANGES),
    RUN("wait_ns.mean", TIME, wait.mean, KNOWS_CHANGES),
    {0},
};

const Figure func_figures[] = {
    FUNC("created", COUNT, created),
    FUNC("finished", COUNT, finished),
    FUNC("runs", COUNT, runs),
    FUNC("wait_ns.p50", TIME, wait.p50),
    FUNC("wait_ns.p99", TIME, wait.p99),
    FUNC("wait_ns.max", TIME, wait.max),
    FUNC("wait_ns.mean", TIME, wait.mean),
    FUNC("starved_ns", TIME, starved),
    FUNC("life_ns.p50", TIME, life.p50),
    FUNC("life_ns.p99", TIME, life.p99),
    FUNC("life_ns.max", TIME, life.max),
    FUNC("life_ns.mean", TIME, life.mean),
    FUNC("blocked_ns", TIME, blocked),
    {0},
};

const Figure watched_figures[] = {
    RUN("watch.source", WORD, source, ALWAYS),
    RUN("watch.samples", COUNT, watched.samples, KNOWS_SAMPLES),
    RUN("watch.torn", COUNT, watched.torn, KNOWS_OUTPUT),
    RUN("watch.output_lines", COUNT, watched.output_lines, KNOWS_OUTPUT),
    RUN("watch.goroutines_found", COUNT, watched.found, KNOWS_STATES),
    RUN("watch.local_peak", COUNT, watched.peak_local, KNOWS_SAMPLES),
    RUN("watch.stopping_samples", COUNT, watched.stopping_samples, KNOWS_SAMPLES),
    RUN("watch.gc.cycles", COUNT, watched.gc_cycles, KNOWS_CHANGES),
    RUN("watch.gc.mark_ns", TIME, watched.mark_time, KNOWS_CHANGES),
    RUN("watch.pauses.count", COUNT, watched.pauses, KNOWS_CHANGES),
    RUN("watch.pauses.total_ns", TIME, watched.pause_time, KNOWS_CHANGES),
    RUN("watch.pauses.max_ns", TIME, watched.longest_pause, KNOWS_CHANGES),
    {0},
};

bool summary_knows(const Summary *summary, const Figure *figure)
{
    return !summary->is_watched || figure->needs == ALWAYS || (summary->knows & figure->needs) != 0;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool summary_knows_of_func(const Summary *summary, const FuncSummary *func, const char *path)
{
    /* A trace gives a wait for a mutex and one for a WaitGroup the same reason. */
    return !summary->is_watched || !(starts_with(path, "blocked_ns") ||
                                     (starts_with(path, "wait_ns.") && func->waits == 0) ||
                                     (starts_with(path, "life_ns.") && func->lives == 0));
}
