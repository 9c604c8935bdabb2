/* A sentence says what happened and then why, in 68 columns where ids and times are of the usual
 * size. One about a watched program gives a cause only where its source does. */
#include "engine/report/wordings.h"

#include <stddef.h>

// clang-format off
#define LIST(...) (const Wording[]){__VA_ARGS__, {0}}
#define ALWAYS(text) {ANY_VARIANT, NULL, text}
#define WHEN(variant, text) {variant, NULL, text}
#define IF(name, text) {ANY_VARIANT, name, text}
#define WHEN_IF(variant, name, text) {variant, name, text}

/* In the life story of a G that another pushed out of runnext, that is all that happened. */
#define PUSHED_OUT IF("pushed_out", "G{g} took P{p}'s runnext, so G{about} moved to the back of the queue.")
#define GOES_TO ": it goes to {queue}."
#define STOLE "P{p} had no work and stole {moved}"
#define REAL_G "G{g}[ ({known_func})]"
#define ON_P "[ on P{p}]"

const Wording *const WORDINGS[EV_KIND_COUNT] = {
    [EV_START] = LIST(IF("part", "Part '{part}' begins."), ALWAYS("The run begins.")),
    [EV_NAME] = LIST(
        WHEN(NAME_SCENARIO, "The scenario is '{text}'."),
        WHEN(NAME_TITLE, "Its title is '{text}'."),
        WHEN(NAME_FUNC, "It has a function '{text}'."),
        WHEN(NAME_CHAN, "It has a channel '{text}'."),
        WHEN(NAME_MUTEX, "It has a mutex '{text}'."),
        WHEN(NAME_REASON, "Goroutines may wait for '{text}'."),
        WHEN(NAME_GO, "It runs on {text}."),
        WHEN(NAME_FILE, "It has a file '{text}'.")),
    [EV_SET] = LIST(
        WHEN(SET_OPENING, "The setting {key} is {setting}."),
        WHEN(SET_CHANGE, "The setting {key} is now {setting}.")),
    [EV_END] = LIST(
        WHEN(END_DONE, "The run is done."),
        WHEN(END_TIME, "The run's time is up."),
        WHEN(END_DEADLOCK, "Deadlock: every goroutine waits, and none can wake another."),
        WHEN(END_QUIT, "The run was stopped."),
        WHEN(END_LIMIT, "The run hit a limit[: {text}]."),
        WHEN_IF(END_PANIC, "fatal", "A fatal error ended the run[: {text}]."),
        WHEN(END_PANIC, "A goroutine panicked[: {text}]."),
        WHEN(END_CUT, "The run broke off[: {text}].")),

    [EV_SPAWN] = LIST(
        PUSHED_OUT,
        IF("parent", "G{parent} started G{g} ({func}) in {queue}[, pushing G{displaced} out]."),
        ALWAYS("G{g} ({func}) was started in {queue}[, pushing G{displaced} out].")),
    [EV_RUN] = LIST(
        WHEN(FROM_RUNNEXT, "P{p} runs G{g} from runnext, which goes ahead of the queue."),
        WHEN(FROM_LOCAL, "P{p} runs G{g}, the oldest in its queue, after a wait of {duration}."),
        WHEN_IF(FROM_GLOBAL, "fairness", "P{p} runs G{g}: on this tick the global queue goes first, for fairness."),
        WHEN(FROM_GLOBAL, "P{p} runs G{g} from the global queue, having nothing in its own."),
        WHEN(FROM_STEAL, "P{p} runs G{g}, which it has just stolen, after a wait of {duration}."),
        WHEN(FROM_NET, "P{p} runs G{g}: it polled the network and found its data ready."),
        WHEN(FROM_SYSCALL, "G{g} is back from its syscall after {duration}, and goes on with P{p}."),
        WHEN(FROM_COLLECTOR, "P{p} runs G{g}, a worker of the collector, which needs no queue."),
        WHEN(FROM_WAIT, "P{p} runs G{g} straight from its wait, through no queue.")),
    [EV_WORK] = LIST(
        WHEN(WORK_CPU, "G{g} has {left} of work ahead."),
        WHEN(WORK_SPIN, "G{g} has {left} of a tight loop, with no safe point, ahead.")),
    [EV_EXIT] = LIST(ALWAYS("G{g} ({its_func}) finished on P{p}.")),
    [EV_PARK] = LIST(
        WHEN_IF(WAIT_SELECT, "until", "G{g} {waits} for at most {remaining}, and frees P{p}."),
        IF("until", "G{g} {waits} for {remaining}, and frees P{p}."),
        ALWAYS("G{g} {waits}[, which G{holder} holds], and frees P{p}.")),
    [EV_READY] = LIST(
        PUSHED_OUT,
        WHEN(WAKER_TIMER, "G{g}'s timer is due" GOES_TO),
        WHEN(WAKER_NET, "The network has data for G{g}" GOES_TO),
        WHEN_IF(WAKER_CHAN, "waker", "G{waker} woke G{g}[ through {its_chan}]" GOES_TO),
        WHEN(WAKER_CHAN, "A timer woke G{g}[ through {its_chan}]" GOES_TO),
        WHEN_IF(WAKER_OTHER, "waker", "G{waker} woke G{g}" GOES_TO),
        WHEN(WAKER_OTHER, "The runtime woke G{g}" GOES_TO),
        WHEN_IF(WAKER_CLOSE, "its_chan", "G{waker} woke G{g} by closing {its_chan}" GOES_TO),
        WHEN(WAKER_CLOSE, "G{waker} woke G{g} by closing a channel" GOES_TO),
        WHEN(WAKER_UNLOCK, "G{waker} woke G{g} by unlocking {its_mutex}" GOES_TO),
        WHEN(WAKER_STARVING, "The mutex {its_mutex} starves, so G{waker} handed it straight to G{g}."),
        WHEN(WAKER_GC, "G{g}'s collection is over" GOES_TO),
        WHEN(WAKER_CHILDREN, "G{g}'s goroutines have all finished" GOES_TO),
        WHEN(WAKER_SYSCALL, "G{g}'s syscall is over but no P is free" GOES_TO)),
    [EV_YIELD] = LIST(
        WHEN(QUEUE_GLOBAL, "G{g} yielded" GOES_TO),
        ALWAYS("G{g} gave way to the mutex's new holder" GOES_TO)),
    [EV_SIGNAL] = LIST(
        WHEN(BY_PROCS, "P{p} is being removed, so its goroutine is asked to stop."),
        WHEN_IF(BY_SIGURG, "gc", "The world is stopping, so the collector sends SIGURG to M{m}."),
        IF("gc", "The world is stopping, so the collector asks P{p} to give way."),
        WHEN(BY_SIGURG, "sysmon first saw P{p}'s slice {after} ago, so it sends SIGURG to M{m}."),
        IF("held", "sysmon first saw P{p}'s slice {after} ago, so it asks G{held} to give way."),
        ALWAYS("sysmon first saw P{p}'s slice {after} ago, so it asks it to give way.")),
    [EV_PREEMPT] = LIST(
        WHEN(BY_PROCS, "P{p} is being removed, so G{g} goes to the global queue."),
        WHEN(BY_RUNTIME, "The runtime needs P{p}, so G{g} goes to the global queue."),
        WHEN(BY_PAUSE, "The world is stopping, so G{g} waits in P{p}'s runnext."),
        WHEN_IF(BY_SIGURG, "inherited", "G{g} shared its time slice, which is used up: SIGURG sent it to the global queue."),
        IF("inherited", "G{g} shared its time slice, which is used up: sysmon sent it to the global queue."),
        WHEN(BY_SIGURG, "G{g} had run for {duration}: SIGURG sent it to the global queue."),
        WHEN(BY_SAFE_POINT, "G{g} had run for {duration}: a safe point sent it to the global queue.")),
    [EV_SYSCALL] = LIST(
        WHEN(SYSCALL_BY_STATEMENT, "G{g} made a syscall, which blocks its thread M{m} in the kernel."),
        WHEN(SYSCALL_BY_BLOCK, "G{g} is stuck in the kernel with M{m}, as if in a syscall."),
        WHEN(SYSCALL_BY_PROGRAM, "G{g} made a syscall: M{m} is in the kernel, and keeps P{p} for now.")),
    [EV_PRINT] = LIST(ALWAYS("G{g} printed: {text}")),

    [EV_SEARCH] = LIST(ALWAYS("P{p} has no work, so M{m} looks for some to steal.")),
    [EV_ROLL] = LIST(
        WHEN_IF(ROLL_STOLE, "crit", "{roll}: it may take everything!"),
        WHEN(ROLL_STOLE, "{roll}. Passed: it may steal."),
        WHEN(ROLL_EMPTY, "{roll}. Passed, but found nothing to take."),
        IF("fumble", "{roll}. Fumble: it loses a turn!"),
        ALWAYS("{roll} and needed {dc}. Failed!")),
    [EV_STEAL] = LIST(
        WHEN_IF(LOOT_MIDDLE, "left_one", "P{p} looked in P{victim}'s queue and found only one, too few to share."),
        IF("took_none", "P{p} looked in P{victim}'s queue and found nothing to steal."),
        WHEN_IF(LOOT_ALL, "rolled", "{roll} and stole {moved}!"),
        IF("rolled", "{roll} and stole {moved}."),
        WHEN(LOOT_RUNNEXT, STOLE " from P{victim}'s runnext."),
        WHEN(LOOT_MIDDLE, STOLE " from the middle of P{victim}'s queue."),
        IF("about", STOLE " from P{victim}'s queue."),
        IF("took_all", STOLE ", all of P{victim}'s queue."),
        WHEN(LOOT_ONE, STOLE ", the oldest of P{victim}'s {had,}."),
        ALWAYS(STOLE ", half of P{victim}'s {had,}.")),
    [EV_SPILL] = LIST(
        IF("repeats", "Full queues spilled {repeats,} times: {moved_in_all,} Gs went to the global queue."),
        WHEN(SPILL_FULL, "P{p}'s queue was full, so {moved} went to the global queue."),
        WHEN(SPILL_REMOVED, "P{p} is being removed, so {moved} went to the global queue."),
        WHEN(SPILL_FOR_WORKER, "P{p} marks for the collector, so {moved} went to the global queue.")),
    [EV_REFILL] = LIST(ALWAYS("P{p} also took {moved} from the global queue, for later.")),
    [EV_CONTEND] = LIST(ALWAYS("M{m} waited {waited} for the lock on P{owner}'s queue, which another held.")),
    [EV_ASK_ROLL] = LIST(
        IF("several", "P{p} wants to steal from P{victim}. It waits for two d20s."),
        ALWAYS("P{p} wants to steal from P{victim}. It waits for a d20.")),

    [EV_THREAD] = LIST(
        IF("first_thread", "Thread M{m} was created, the program's first."),
        ALWAYS("Thread M{m} was created, because no parked one was free.")),
    [EV_ACQUIRE] = LIST(
        WHEN(ACQUIRE_FOR_WORK, "M{m} took P{p}, which has work to do."),
        WHEN(ACQUIRE_TO_SPIN, "M{m} took P{p}, which was idle, to look for work."),
        WHEN(ACQUIRE_BY_HANDOFF, "M{m} took P{p} over from a blocked thread."),
        WHEN(ACQUIRE_ON_RECHECK, "M{m} took P{p}: one last look showed work still queued."),
        WHEN(ACQUIRE_AFTER_POLL, "M{m} took P{p}: a timer or the network ended its wait."),
        WHEN(ACQUIRE_AFTER_SYSCALL, "M{m} took P{p} on its way back from a syscall."),
        WHEN(ACQUIRE_FOR_LOCKED, "M{m} took P{p}, to run the goroutine that is locked to it.")),
    [EV_RELEASE] = LIST(
        WHEN(RELEASE_IDLE, "P{p} has no work that it can get, and goes idle."),
        WHEN(RELEASE_RETIRED, "P{p} found no work, so it retires for good."),
        WHEN(RELEASE_REMOVED, "P{p} is removed, because procs was lowered."),
        WHEN(RELEASE_STOPPED, "M{m} gave up P{p}, because the world is stopping."),
        WHEN(RELEASE_LOCKED, "M{m} gave up P{p}: a locked goroutine runs only on its own thread.")),
    [EV_HANDOFF] = LIST(
        WHEN_IF(TAKEN_BY_SYSMON, "to", "M{m} is stuck in a syscall, so sysmon handed P{p} to M{to}."),
        WHEN(TAKEN_BY_SYSMON, "M{m} is stuck in a syscall, so sysmon freed P{p}, which goes idle."),
        WHEN_IF(TAKEN_AT_ONCE, "to", "M{m} entered a syscall, so it handed P{p} to M{to} at once."),
        WHEN(TAKEN_AT_ONCE, "M{m} entered a syscall, so it freed P{p}, which goes idle."),
        WHEN(TAKEN_BY_RETURN, "M{m} is in a syscall, so it lost P{p} to M{to}, its earlier thread."),
        WHEN(TAKEN_BY_RUNTIME, "M{m} is in a syscall, so the runtime took P{p} without waiting."),
        WHEN_IF(TAKEN_BY_BLOCK, "to", "M{m} is blocked, so it handed P{p} to M{to}."),
        WHEN(TAKEN_BY_BLOCK, "M{m} is blocked, so it freed P{p}, which goes idle.")),
    [EV_SLEEP] = LIST(
        WHEN(SLEEP_PARKED, "M{m} has no P, so it parks until it is needed."),
        WHEN(SLEEP_POLLING, "M{m} has no P, so it waits for the network and the timers."),
        WHEN(SLEEP_RESTING, "M{m} rests for {remaining}, because the dice keep failing it."),
        WHEN(SLEEP_RETIRING, "M{m} found no work, and waits {remaining} before it leaves."),
        WHEN(SLEEP_RETIRED, "M{m} has retired, and will not look for work again."),
        WHEN(SLEEP_EXITED, "M{m} ends, since its goroutine exited while locked to it."),
        WHEN(SLEEP_LOCKED, "M{m} sleeps until the goroutine that is locked to it can run.")),
    [EV_SYSMON] = LIST(
        IF("sleep", "sysmon checked the Ps, and looks again in {sleep}."),
        ALWAYS("Every P is idle, so sysmon sleeps until it is needed.")),

    [EV_BURST] = LIST(
        WHEN(BURST_HOG, "A hog, G{g}, which never gives way by itself, landed on {place}."),
        IF("several", "A burst of {count,} goroutines ({func}) landed on {place}."),
        ALWAYS("A burst of 1 goroutine ({func}) landed on {place}.")),
    [EV_BLOCK] = LIST(
        IF("until", "A command blocked M{m} in the kernel for {remaining}."),
        ALWAYS("A command blocked M{m} in the kernel, until it is unblocked.")),
    [EV_UNBLOCK] = LIST(ALWAYS("M{m} is unblocked after {duration}.")),
    [EV_COMMAND] = LIST(IF("refused", "Refused: {text}"), ALWAYS("Command: {text}")),

    [EV_SOURCE] = LIST(ALWAYS("The source is: {text}.")),
    [EV_SAMPLE] = LIST(
        WHEN_IF(WORLD_STOPS, "awaited", "The world is being stopped, and waits for P{awaited}[ and G{held}]."),
        WHEN(WORLD_STOPS, "The world is stopped; queued: {all_local} local, {global} global."),
        ALWAYS("Sampled {threads} threads[, {idle_procs} of {procs} Ps idle]; "
               "queued: {all_local} local, {global} global.")),
    [EV_SEEN_G] = LIST(
        WHEN(SEEN_RUNNABLE, REAL_G " was seen runnable" ON_P "."),
        WHEN(SEEN_RUNNING, REAL_G " was seen running" ON_P "."),
        WHEN(SEEN_SYSCALL, REAL_G " was seen in a syscall" ON_P "."),
        WHEN(SEEN_WAITING, REAL_G " was seen waiting" ON_P "[: {reason}]."),
        WHEN(SEEN_GONE, REAL_G " is no longer seen" ON_P ".")),
    [EV_SEEN_M] = LIST(
        WHEN(SEEN_M_THERE, "{thread} was seen" ON_P "."),
        WHEN(SEEN_M_SPINNING, "{thread} was seen searching" ON_P "."),
        WHEN(SEEN_M_GONE, "{thread} is no longer seen" ON_P ".")),
    [EV_OUTPUT] = LIST(IF("writer", "G{writer} printed: {text}"), ALWAYS("The program wrote: {text}")),
    [EV_TORN] = LIST(
        WHEN(TORN_DROPPED, "The screen fell far behind, so {bytes,} bytes were skipped."),
        ALWAYS("A line of a {what} was torn or cut off, and is left out.")),
    [EV_GC] = LIST(
        WHEN(GC_MARK_BEGIN, "The collector marks, while the program runs."),
        WHEN(GC_MARK_END, "The collector finished marking after {duration}."),
        WHEN(GC_PAUSE_BEGIN, "The world stops for {text}."),
        WHEN(GC_ALL_STOPPED, "Every P has stopped, {duration} after they were asked."),
        WHEN(GC_WORKER_BEGIN, "P{p} marks for the collector[, as its {worker} worker]."),
        WHEN(GC_WORKER_END, "P{p} stops marking after {duration}."),
        WHEN(GC_PAUSE_END, "The world restarts after a pause of {duration}.")),

    [EV_CHAN] = LIST(
        WHEN(CHAN_OP_MAKE, "The channel {chan} has room for {capacity,}."),
        WHEN(CHAN_OP_SEEN, "The channel {chan} was seen to hold {buffered,} of {capacity,}."),
        WHEN_IF(CHAN_OP_SEND, "g", "G{g} sent on {chan}, whose buffer now holds {buffered,} of {capacity,}."),
        WHEN(CHAN_OP_SEND, "A timer sent on {chan}."),
        WHEN(CHAN_OP_RECV, "G{g} received from {chan}, whose buffer now holds {buffered,} of {capacity,}."),
        WHEN(CHAN_OP_CLOSE, "G{g} closed {chan}."),
        WHEN(CHAN_OP_SELECT_SEND, "G{g}'s select waits to send on {chan}."),
        WHEN(CHAN_OP_SELECT_RECV, "G{g}'s select waits to receive from {chan}.")),
    [EV_MUTEX] = LIST(
        WHEN(MUTEX_OP_MAKE, "The mutex {mutex} is free."),
        WHEN(MUTEX_OP_LOCK, "G{g} locked {mutex}."),
        WHEN(MUTEX_OP_UNLOCK, "G{g} unlocked {mutex}[, which goes straight to G{to}]."),
        WHEN(MUTEX_OP_STARVE, "G{g} has waited over 1ms, so {mutex} starves: newcomers must queue."),
        WHEN(MUTEX_OP_RLOCK, "G{g} locked {mutex} for reading."),
        WHEN(MUTEX_OP_RUNLOCK, "G{g} has finished reading under {mutex}.")),

    [EV_SHEET] = LIST(
        IF("has_advantage", "P{p}[ is {name}]: {modifiers}, advantage {advantage}."),
        ALWAYS("P{p}[ is {name}]: {modifiers}.")),
    [EV_CHOOSE] = LIST(
        WHEN(VICTIM_MANUAL, "P{p} goes for P{victim}, which has {had,}."),
        IF("several", "P{p} sized up {looked} queues, and goes for P{victim}'s, the longest, with {had,}."),
        ALWAYS("P{p} sized up P{victim}'s queue, and goes for its {had,}.")),
    [EV_ASK_VICTIM] = LIST(ALWAYS("P{p} has no work, and waits to be told whom to rob.")),
    [EV_ASK_REROLL] = LIST(ALWAYS("P{p} may spend an Inspiration, to roll against P{victim} again.")),
    [EV_REROLL] = LIST(ALWAYS("P{p} spends an Inspiration, and rolls against P{victim} again.")),
    [EV_RIVAL] = LIST(
        WHEN(RIVAL_GO, "Plain Go takes {took} for the same tasks."),
        WHEN(RIVAL_CARELESS, "Careless play takes {took}, on average."),
        WHEN(RIVAL_SAME_DICE, "Careless play with the same faces takes {took}, on average.")),

    [EV_LOCK_THREAD] = LIST(
        WHEN(THREAD_LOCK, "G{g} locked itself to M{m}, which will run nothing else."),
        WHEN(THREAD_UNLOCK, "G{g} unlocked M{m}, so any thread may run it again.")),
    [EV_CORE] = LIST(
        WHEN(CORE_AWAITED, "The kernel has no core for M{m} now[, so G{held} stands still]."),
        WHEN(CORE_GIVEN, "M{m} has a core, after a wait of {duration}.")),
    [EV_THROTTLE] = LIST(
        WHEN(THROTTLE_BEGIN, "The quota is used up: every thread stands still for {remaining}."),
        WHEN(THROTTLE_END, "The threads have a new quota, after standing still for {duration}.")),
};

const Wording *const WATCHED_WORDINGS[EV_KIND_COUNT] = {
    [EV_END] = LIST(ALWAYS("{ending}")),
    [EV_SPAWN] = LIST(ALWAYS(REAL_G " was created[ by G{parent}].")),
    [EV_RUN] = LIST(
        WHEN(FROM_SYSCALL, REAL_G " is back from a syscall after {duration}."),
        ALWAYS(REAL_G " runs" ON_P " after {duration} runnable.")),
    [EV_EXIT] = LIST(ALWAYS(REAL_G " finished" ON_P ".")),
    [EV_PARK] = LIST(ALWAYS(REAL_G " waits[: {reason}].")),
    [EV_READY] = LIST(
        WHEN(WAKER_SYSCALL, REAL_G " is back from a syscall after {duration}, and needs a P."),
        IF("waker", REAL_G " was woken by G{waker} after waiting {duration}."),
        ALWAYS(REAL_G " was woken by the runtime after waiting {duration}.")),
    [EV_YIELD] = LIST(ALWAYS(REAL_G " gave way" ON_P " after {duration}.")),
    [EV_PREEMPT] = LIST(ALWAYS(REAL_G " was preempted" ON_P " after {duration}.")),
    [EV_SYSCALL] = LIST(ALWAYS(REAL_G " entered a syscall" ON_P ".")),
    [EV_ROLL] = LIST(
        WHEN(ROLL_FAILED, "P{p} rolled {face} against P{victim}. Failed!"),
        ALWAYS("P{p} rolled {face} against P{victim} and stole.")),
    [EV_THREAD] = LIST(ALWAYS("{thread} is seen for the first time.")),
    [EV_ACQUIRE] = LIST(ALWAYS("{thread} took P{p}.")),
    [EV_RELEASE] = LIST(ALWAYS("{thread} let go of P{p}.")),
    [EV_HANDOFF] = LIST(
        IF("held", "{thread} lost P{p} after {duration} in G{held}'s syscall."),
        ALWAYS("{thread} lost P{p} during a syscall.")),
};
