/* The table of events: one row for each kind. It has no include guard, because event.h, event.c and
 * report/fields.c each include it with their own definitions of the macros that they need.
 *
 *   EVENT_KIND(its enum value, its name in JSON and in cues, Payload, Weight, producers...)
 *
 * The producers that may emit it are ENGINE(...), for a scheduler that reports its every move,
 * ours or Go's with the probe in it, and WATCHED(...), for a real Go program seen from outside.
 * Each gives the EventChecks that the fold
 * makes, the last value that `how` may have, and the fields by name, in the macros of fields.c.
 *
 * The comment on a row says what the members of its Event hold. Of those that it leaves out, p, m
 * and other are NO_ID and the rest 0. Recordings store a kind's number: add rows only at the end.
 *
 * A watched program does not show which queue a G is in, so all its runnable Gs count as in the
 * global queue; nor why a P changes hands, so `how` is 0 there. A READY's Waker is 0 unless a
 * syscall ended. A wait is WAIT_NAMED, with other = its reason or NO_ID. `m` is a slot, and
 * THREAD's value is the real id of the thread that has the slot from then on. */
// clang-format off

/* --- The run --- */

/* A run begins, with no G and no M, and every P idle. other = the part's index, 0 for a first part
 * or a scenario with none; text = the part's name or "". NAME and SET follow. */
EVENT_KIND(EV_START, "start", PAYLOAD_TEXT, WEIGHT_QUIET,
    ENGINE(HAS_OTHER, 0, FIELD("index", OTHER, AS_NUMBER), TEXT("part")),
    WATCHED(0, 0, SAME_FIELDS))
/* how = NameKind; other = its index; text. A name may come at any time, with the next index of its
 * kind. A channel or a mutex may instead take the index of one that no G waits for, which is then
 * forgotten: so a program that makes them without end needs only a few indexes. A NAME_GO makes
 * the run that of a program with the probe in it; a NAME_FILE has value = the lines before its
 * first. */
EVENT_KIND(EV_NAME, "name", PAYLOAD_TEXT, WEIGHT_QUIET,
    ENGINE(HAS_OTHER, NAME_FILE,
           WORD("of", HOW, "scenario", "title", "func", "chan", "mutex", "reason", "go", "file"),
           FIELD("index", OTHER, AS_ID), TEXT("text")),
    WATCHED(0, NAME_FILE, SAME_FIELDS))
/* other = SettingId; value; how = SetReason. */
EVENT_KIND(EV_SET, "set", PAYLOAD_NONE, WEIGHT_NOTABLE,
    ENGINE(HAS_OTHER, SET_CHANGE, FIELD("key", OTHER, AS_KEY), FIELD("value", VALUE, AS_SETTING),
           FIELD("change", HOW, AS_FLAG)),
    WATCHED(0, SET_CHANGE, SAME_FIELDS))
/* how = Ending; text = what went wrong, or ""; line, where a statement is to blame; extra = whether
 * an END_PANIC is what Go calls a fatal error, from which no program can recover. Only a command can
 * follow an end, and a burst or a hog starts the run again. */
EVENT_KIND(EV_END, "end", PAYLOAD_TEXT, WEIGHT_NOTABLE,
    ENGINE(0, END_CUT, FIELD("ended", HOW, AS_ENDING), TEXT("text"), THE_LINE,
           FIELD("fatal", EXTRA, AS_FLAG)),
    WATCHED(0, END_CUT, SAME_FIELDS))

/* --- Goroutines --- */

/* g is queued at how = Queue of p (no p for the global queue); m, unless a command did it; other =
 * its function; value = its parent or NO_G; extra = its {n}; line = its function's first. A G that
 * was in runnext moves to the ring's tail, here and in READY. */
EVENT_KIND(EV_SPAWN, "spawn", PAYLOAD_NONE, WEIGHT_ROUTINE,
    ENGINE(HAS_OTHER, QUEUE_GLOBAL, G_P_M, FIELD("func", OTHER, AS_FUNC),
           FIELD("n", EXTRA, AS_NUMBER), FIELD("parent", VALUE, AS_COUNT), TO_QUEUE, THE_LINE),
    WATCHED(0, QUEUE_GLOBAL, REAL_G_P_M, FIELD("func", OTHER, AS_REAL_FUNC),
            FIELD("n", EXTRA, AS_NUMBER), FIELD("parent", VALUE, AS_COUNT), REAL_LINE))
/* g, p, m; how = From; value = p's schedtick afterwards; extra = RunReason. Ends m's search. */
EVENT_KIND(EV_RUN, "run", PAYLOAD_NONE, WEIGHT_ROUTINE,
    ENGINE(M_HOLDS_P, FROM_WAIT, G_P_M,
           WORD("from", HOW, "runnext", "local", "global", "steal", "net", "syscall",
                "collector", "wait"),
           FIELD("tick", VALUE, AS_NUMBER), FIELD("fairness", EXTRA, AS_FLAG)),
    WATCHED(0, FROM_SYSCALL, REAL_G_P_M, WORD("from", HOW, [FROM_SYSCALL] = "syscall")))
/* g, on p and m, begins or resumes a timed statement; how = WorkKind; value = the time left; extra =
 * how much is done, out of WORK_WHOLE; line. */
EVENT_KIND(EV_WORK, "work", PAYLOAD_NONE, WEIGHT_QUIET,
    ENGINE(M_RUNS_G, WORK_SPIN, G_P_M, WORD("kind", HOW, "cpu", "spin"),
           FIELD("left", VALUE, AS_TIME), FIELD("done", EXTRA, AS_NUMBER), THE_LINE))
/* g, p, m. */
EVENT_KIND(EV_EXIT, "exit", PAYLOAD_NONE, WEIGHT_ROUTINE,
    ENGINE(M_RUNS_G, 0, G_P_M), WATCHED(0, 0, REAL_G_P_M))
/* g, p, m; how = WaitReason; other = the channel or mutex; line; value = when a sleep or network
 * wait falls due, the G that holds the mutex (NO_G if it is not known), or how many children are
 * awaited. A WAIT_SELECT has no `other`: a CHAN follows for each of its channels. Its value is when
 * it times out, or NEVER. */
EVENT_KIND(EV_PARK, "park", PAYLOAD_NONE, WEIGHT_ROUTINE,
    ENGINE(M_RUNS_G | HAS_OTHER, WAIT_GC, G_P_M,
           WORD("reason", HOW, "sleep", "net", "send", "recv", "lock", "wait", "named", "select",
                "gc"),
           FIELD_IF(1 << WAIT_SEND | 1 << WAIT_RECV, "chan", OTHER, AS_CHAN),
           FIELD_IF(1 << WAIT_MUTEX, "mutex", OTHER, AS_MUTEX),
           FIELD_IF(1 << WAIT_SLEEP | 1 << WAIT_NET | 1 << WAIT_SELECT, "until", VALUE, AS_TIME),
           FIELD_IF(1 << WAIT_MUTEX, "holder", VALUE, AS_COUNT),
           FIELD_IF(1 << WAIT_CHILDREN, "children", VALUE, AS_NUMBER),
           IN_GO_IF(1 << WAIT_NAMED, "name", OTHER, AS_REASON), THE_LINE),
    WATCHED(0, WAIT_NAMED, REAL_G_P_M, FIELD("reason", OTHER, AS_REASON), REAL_LINE))
/* g, which waited or was in a syscall, is queued at how = Queue of p; m, unless sysmon did it;
 * other = the Waker; value = the waking G or NO_G; extra = 1 + the channel that ended a select, or 0. */
EVENT_KIND(EV_READY, "ready", PAYLOAD_NONE, WEIGHT_ROUTINE,
    ENGINE(HAS_OTHER, QUEUE_GLOBAL, G_P_M, TO_QUEUE,
           WORD("by", OTHER, "timer", "net", "chan", "close", "unlock", "starving", "children",
                "syscall", "other", "gc"),
           FIELD("waker", VALUE, AS_COUNT)),
    WATCHED(0, QUEUE_GLOBAL, REAL_G_P_M, FIELD("waker", VALUE, AS_COUNT)))
/* g, p, m; how = Queue: global, or local after handing over a starving mutex; line. */
EVENT_KIND(EV_YIELD, "yield", PAYLOAD_NONE, WEIGHT_ROUTINE,
    ENGINE(M_RUNS_G, QUEUE_GLOBAL, G_P_M, TO_QUEUE, THE_LINE),
    WATCHED(0, QUEUE_GLOBAL, REAL_G_P_M, REAL_LINE))
/* sysmon asks p's G to give way; m; how = Preemption; value = how long p's schedtick has stood
 * still. Once for each request. It may race with that G's leaving. extra = SignalCause; the
 * collector's has no value. */
EVENT_KIND(EV_SIGNAL, "signal", PAYLOAD_NONE, WEIGHT_ROUTINE,
    ENGINE(HAS_P, BY_PROCS, P_M, BY_PREEMPTION, FIELD("after", VALUE, AS_TIME),
           FIELD("gc", EXTRA, AS_FLAG)))
/* g, on p and m, goes to the global queue, but BY_PAUSE to runnext; how = Preemption; line. */
EVENT_KIND(EV_PREEMPT, "preempt", PAYLOAD_NONE, WEIGHT_NOTABLE,
    ENGINE(M_RUNS_G, BY_PAUSE, G_P_M, BY_PREEMPTION, THE_LINE),
    WATCHED(0, 0, REAL_G_P_M, REAL_LINE))
/* g, p, m; m keeps p until a HANDOFF; value = when it will return, or NEVER; line; how =
 * SyscallCause. It ends with a RUN from FROM_SYSCALL, or a READY. */
EVENT_KIND(EV_SYSCALL, "syscall", PAYLOAD_NONE, WEIGHT_NOTABLE,
    ENGINE(M_RUNS_G, SYSCALL_BY_PROGRAM, G_P_M, THE_UNTIL, FIELD("blocked", BLOCKED, AS_FLAG),
           THE_LINE),
    WATCHED(0, 0, REAL_G_P_M, REAL_LINE))
/* g, p, m; text; line. */
EVENT_KIND(EV_PRINT, "print", PAYLOAD_TEXT, WEIGHT_ROUTINE,
    ENGINE(M_RUNS_G, 0, G_P_M, TEXT("text"), THE_LINE))

/* --- Searching and stealing --- */

/* m, on p, starts to look at other Ps' queues; how = SearchKind. */
EVENT_KIND(EV_SEARCH, "search", PAYLOAD_NONE, WEIGHT_QUIET,
    ENGINE(M_HAS_NO_G, SEARCH_SPINNING, P_M, FIELD("spinning", HOW, AS_FLAG)))
/* p, m; other = the victim; how = Outcome; value = the pass, from 1; extra = see roll_pack. After a
 * roll that passes comes that thief's STEAL. */
EVENT_KIND(EV_ROLL, "roll", PAYLOAD_NONE, WEIGHT_NOTABLE,
    ENGINE(M_HAS_NO_G | OTHER_IS_P, ROLL_EMPTY, P_M, THE_VICTIM, FACE_AND_OUTCOME,
           FIELD("dc", DC, AS_NUMBER), FIELD("dropped", DROPPED, AS_COUNT),
           FIELD("crit", CRIT, AS_FLAG), FIELD("fumble", FUMBLE, AS_FLAG),
           FIELD("pass", VALUE, AS_NUMBER), FIELD("bonus", BONUS, AS_NUMBER)),
    WATCHED(HAS_P | OTHER_IS_P, ROLL_STOLE, REAL_P_M, THE_VICTIM, FACE_AND_OUTCOME,
            FIELD("dc", DC, AS_UNKNOWN)))
/* One look into a queue; p, m; other = the victim; gs, oldest first, go to the tail of p's ring;
 * how = Loot; value = the pass, from 1; extra = how many the victim had. Where gs is not empty, a
 * RUN from FROM_STEAL takes the last of them. */
EVENT_KIND(EV_STEAL, "steal", PAYLOAD_GS, WEIGHT_NOTABLE,
    ENGINE(M_HAS_NO_G | OTHER_IS_P, LOOT_MARGIN, P_M, THE_VICTIM, THE_GS,
           FIELD("had", EXTRA, AS_NUMBER),
           WORD("loot", HOW, "half", "runnext", "all", "middle", "one", "margin"),
           FIELD("pass", VALUE, AS_NUMBER)))
/* gs go from p to the global queue; m; how = SpillReason; extra = SpillEnd. At the front, the
 * last of them ends up first. */
EVENT_KIND(EV_SPILL, "spill", PAYLOAD_GS, WEIGHT_NOTABLE,
    ENGINE(HAS_P, SPILL_FOR_WORKER, P_M, THE_GS, WORD("why", HOW, "full", "removed", "collector")))
/* gs go from the global queue to p's ring; m. The batch's first G is not among them: its RUN
 * follows. */
EVENT_KIND(EV_REFILL, "refill", PAYLOAD_GS, WEIGHT_ROUTINE, ENGINE(HAS_P, 0, P_M, THE_GS))
/* m, on p, waited `value` for the lock on the queue of P `other`. */
EVENT_KIND(EV_CONTEND, "contend", PAYLOAD_NONE, WEIGHT_ROUTINE,
    ENGINE(OTHER_IS_P, 0, P_M, FIELD("owner", OTHER, AS_ID), FIELD("waited", VALUE, AS_TIME)))
/* `dice manual` has stopped the clock; p, m; other = the victim; value = the faces wanted. */
EVENT_KIND(EV_ASK_ROLL, "ask-roll", PAYLOAD_NONE, WEIGHT_NOTABLE,
    ENGINE(M_HAS_NO_G | OTHER_IS_P, 0, P_M, THE_VICTIM, FIELD("faces", VALUE, AS_NUMBER)))

/* --- Threads and Ps --- */

/* m is created. */
EVENT_KIND(EV_THREAD, "thread", PAYLOAD_NONE, WEIGHT_ROUTINE,
    ENGINE(M_MAY_BE_NEW, 0, THE_M), WATCHED(M_MAY_BE_NEW, 0, FIELD("m", VALUE, AS_NUMBER)))
/* m takes p, which no M holds; how = AcquireReason. */
EVENT_KIND(EV_ACQUIRE, "acquire", PAYLOAD_NONE, WEIGHT_ROUTINE,
    ENGINE(HAS_P | HAS_M, ACQUIRE_FOR_LOCKED, P_M,
           WORD("why", HOW, "work", "spin", "handoff", "recheck", "poll", "syscall", "locked")),
    WATCHED(HAS_P, 0, REAL_P_M))
/* p has no M any more; how = Release; m is the one that had it, or NO_ID. */
EVENT_KIND(EV_RELEASE, "release", PAYLOAD_NONE, WEIGHT_ROUTINE,
    ENGINE(HAS_P, RELEASE_LOCKED, P_M,
           WORD("why", HOW, "idle", "retired", "removed", "stopped", "locked")),
    WATCHED(HAS_P, 0, REAL_P_M))
/* m, which is blocked, loses p; how = Handoff; other = the M that is about to ACQUIRE it, or NO_ID
 * if p goes idle. */
EVENT_KIND(EV_HANDOFF, "handoff", PAYLOAD_NONE, WEIGHT_NOTABLE,
    ENGINE(M_HOLDS_P | HAS_OTHER, TAKEN_BY_RUNTIME, P_M, FIELD("to", OTHER, AS_ID),
           WORD("by", HOW, "sysmon", "immediate", "return", "block", "runtime")),
    WATCHED(HAS_P, 0, REAL_P_M))
/* m has nothing to do; how = Sleep; value = until when, or NEVER; p, if it keeps one. */
EVENT_KIND(EV_SLEEP, "sleep", PAYLOAD_NONE, WEIGHT_ROUTINE,
    ENGINE(HAS_M, SLEEP_EXITED, P_M,
           WORD("why", HOW, "parked", "polling", "resting", "retiring", "retired", "locked",
                "exited"),
           THE_UNTIL))
/* value = sysmon's sleep from now on, or NEVER while all Ps are idle. It is emitted when the sleep
 * changes, and on every look once the sleep is a millisecond or more. */
EVENT_KIND(EV_SYSMON, "sysmon", PAYLOAD_NONE, WEIGHT_QUIET,
    ENGINE(0, 0, FIELD("sleep", VALUE, AS_TIME)))

/* --- Commands --- */

/* A command has spawned `value` Gs of function `other` on p (none for the global queue), the first
 * of them g; how = BurstKind. It follows their SPAWNs. */
EVENT_KIND(EV_BURST, "burst", PAYLOAD_NONE, WEIGHT_NOTABLE,
    ENGINE(HAS_OTHER, BURST_HOG, FIELD("g", G, AS_COUNT), FIELD("p", P, AS_ID),
           FIELD("count", VALUE, AS_NUMBER), FIELD("func", OTHER, AS_FUNC),
           FIELD("hog", HOW, AS_FLAG)))
/* A command holds m in the kernel; value = until when, or NEVER. */
EVENT_KIND(EV_BLOCK, "block", PAYLOAD_NONE, WEIGHT_NOTABLE, ENGINE(HAS_M, 0, THE_M, THE_UNTIL))
/* m is let go, by a command or because its time is up. */
EVENT_KIND(EV_UNBLOCK, "unblock", PAYLOAD_NONE, WEIGHT_NOTABLE, ENGINE(HAS_M, 0, THE_M))
/* The engine is done with a command, whose effects came first; extra = Answer; text = the command,
 * or why it was refused; how = Origin; line = its cue's; value = the lockstep turn at which a typed
 * command arrived. */
EVENT_KIND(EV_COMMAND, "command", PAYLOAD_TEXT, WEIGHT_NOTABLE,
    ENGINE(0, ORIGIN_TYPED, TEXT("text"), FIELD("refused", EXTRA, AS_FLAG),
           WORD("origin", HOW, "cue", "typed"), FIELD("turn", VALUE, AS_NUMBER), THE_LINE))

/* --- A watched program --- */

/* Makes the run a watched one. It follows the START, and comes again when more is learnt; extra =
 * Knows bits; text = what the source is. */
EVENT_KIND(EV_SOURCE, "source", PAYLOAD_TEXT, WEIGHT_QUIET,
    WATCHED(0, 0, TEXT("text"), FIELD("knows", EXTRA, AS_NUMBER)))
/* other = procs; value = its own time; extra = the sum of the local queues; gs holds numbers, not
 * goroutines: see SampleFigure; how = SampledWorld. It follows the SEENs that belong to it. */
EVENT_KIND(EV_SAMPLE, "sample", PAYLOAD_GS, WEIGHT_NOTABLE,
    WATCHED(0, WORLD_STOPS, FIELD("procs", OTHER, AS_NUMBER), FIGURE("threads", SAMPLE_THREADS),
            FIGURE("global", SAMPLE_GLOBAL), LIST("local", LIST_LOCAL),
            FIELD("uptime", VALUE, AS_TIME), FIGURE("idle_procs", SAMPLE_IDLE_PROCS),
            FIGURE("spinning", SAMPLE_SPINNING), FIGURE("need_spinning", SAMPLE_NEED_SPINNING),
            FIGURE("idle_threads", SAMPLE_IDLE_THREADS), LIST("ticks", LIST_TICKS),
            LIST("statuses", LIST_STATUSES), WORD("world", HOW, [WORLD_STOPS] = "stopping")))
/* g is in the state how = Seen, however it got there; p, m; other = its reason or NO_ID; value =
 * its function. From the probe it is a new G that waits already, with extra = its {n}. */
EVENT_KIND(EV_SEEN_G, "seen-g", PAYLOAD_NONE, WEIGHT_QUIET,
    ENGINE(HAS_OTHER, SEEN_WAITING, G_P_M, WORD("state", HOW, [SEEN_WAITING] = "waiting"),
           FIELD("reason", OTHER, AS_REASON), FIELD("func", VALUE, AS_FUNC)),
    WATCHED(0, SEEN_GONE, REAL_G_P_M,
            WORD("state", HOW, "runnable", "running", "syscall", "waiting", "gone"),
            FIELD("reason", OTHER, AS_REASON), FIELD("func", VALUE, AS_REAL_FUNC), REAL_LINE))
/* m holds p, or none; how = SeenM. */
EVENT_KIND(EV_SEEN_M, "seen-m", PAYLOAD_NONE, WEIGHT_QUIET,
    WATCHED(HAS_M, SEEN_M_GONE, REAL_P_M, WORD("state", HOW, "there", "spinning", "gone")))
/* text is a line that the program wrote; how = OutputStream; g and line, if the probe saw it. */
EVENT_KIND(EV_OUTPUT, "output", PAYLOAD_TEXT, WEIGHT_ROUTINE,
    ENGINE(0, OUTPUT_STDERR, TEXT("text"), WORD("stream", HOW, "stdout", "stderr"),
           FIELD("g", G, AS_COUNT), THE_LINE),
    WATCHED(0, OUTPUT_STDERR, TEXT("text"), WORD("stream", HOW, "stdout", "stderr")))
/* A line is left out; how = Torn; value = the bytes dropped; line, of the input. */
EVENT_KIND(EV_TORN, "torn", PAYLOAD_NONE, WEIGHT_ROUTINE,
    WATCHED(0, TORN_DROPPED, WORD("what", HOW, "sample", "roll", "dropped"), THE_LINE,
            FIELD("bytes", VALUE, AS_COUNT)))
/* how = GcStep; text = what a pause is for; p and m of a worker, or of a G that stops the world;
 * extra = GcWorker. */
EVENT_KIND(EV_GC, "gc", PAYLOAD_TEXT, WEIGHT_NOTABLE,
    ENGINE(0, GC_WORKER_END,
           WORD("step", HOW, "mark-begin", "mark-end", "pause-begin", "pause-end", "all-stopped",
                "worker-begin", "worker-end"),
           TEXT("text"), P_M, WORD("worker", EXTRA, NULL, "dedicated", "fractional", "idle")),
    WATCHED(0, GC_PAUSE_END,
            WORD("step", HOW, "mark-begin", "mark-end", "pause-begin", "pause-end"), TEXT("text")))

/* --- Channels and mutexes --- */

/* how = ChanOp; other = the channel; value = the items in its buffer afterwards; extra = its
 * capacity; g, p, m and line, if a G did it. It is emitted under the channel's lock, as a PARK is.
 * An item that goes to or comes from a parked G leaves the buffer as it was, and is only a READY. */
EVENT_KIND(EV_CHAN, "chan", PAYLOAD_NONE, WEIGHT_QUIET,
    ENGINE(HAS_OTHER, CHAN_OP_SELECT_RECV, G_P_M, FIELD("chan", OTHER, AS_CHAN),
           WORD("op", HOW, "make", "seen", "send", "recv", "close", "select-send", "select-recv"),
           FIELD("buffered", VALUE, AS_NUMBER), FIELD("capacity", EXTRA, AS_NUMBER), THE_LINE))
/* how = MutexOp; other = the mutex; extra = whether it starves afterwards; value = the waiter that
 * an unlock hands it to, or NO_G; g, p, m and line, if a G did it. Once a mutex has had one make,
 * lock or unlock, all its locks and unlocks must be events. */
EVENT_KIND(EV_MUTEX, "mutex", PAYLOAD_NONE, WEIGHT_QUIET,
    ENGINE(HAS_OTHER, MUTEX_OP_RUNLOCK, G_P_M, FIELD("mutex", OTHER, AS_MUTEX),
           WORD("op", HOW, "make", "lock", "unlock", "starve", "rlock", "runlock"),
           FIELD("starving", EXTRA, AS_FLAG), FIELD("to", VALUE, AS_COUNT), THE_LINE))

/* --- The game --- */

/* p's character sheet is now: text = its name or ""; value = its bonus; other = its guard; how =
 * AdvantageRule. */
EVENT_KIND(EV_SHEET, "sheet", PAYLOAD_TEXT, WEIGHT_ROUTINE,
    ENGINE(HAS_P | HAS_OTHER, ADVANTAGE_AGAINST, FIELD("p", P, AS_ID), TEXT("name"),
           FIELD("bonus", VALUE, AS_NUMBER), FIELD("guard", OTHER, AS_NUMBER),
           WORD("advantage", HOW, "off", "on", "against")))
/* m, on p, has sized up `value` queues and chosen the victim `other`, which has `extra` Gs; how =
 * VictimRule. */
EVENT_KIND(EV_CHOOSE, "choose", PAYLOAD_NONE, WEIGHT_ROUTINE,
    ENGINE(M_HAS_NO_G | OTHER_IS_P, VICTIM_MANUAL, P_M, THE_VICTIM,
           WORD("by", HOW, "random", "next", "last", "two", "richest", "manual"),
           FIELD("looked", VALUE, AS_NUMBER), FIELD("had", EXTRA, AS_NUMBER)))
/* `victim manual` has stopped the clock; p, m; other = one that has work, drawn at random. */
EVENT_KIND(EV_ASK_VICTIM, "ask-victim", PAYLOAD_NONE, WEIGHT_NOTABLE,
    ENGINE(M_HAS_NO_G | OTHER_IS_P, 0, P_M, THE_VICTIM))
/* A roll has failed and Inspiration is left, which stops the clock; p, m; other = the victim. */
EVENT_KIND(EV_ASK_REROLL, "ask-reroll", PAYLOAD_NONE, WEIGHT_NOTABLE,
    ENGINE(M_HAS_NO_G | OTHER_IS_P, 0, P_M, THE_VICTIM))
/* An Inspiration is spent, and another ROLL follows; p, m; other = the victim. */
EVENT_KIND(EV_REROLL, "reroll", PAYLOAD_NONE, WEIGHT_ROUTINE,
    ENGINE(M_HAS_NO_G | OTHER_IS_P, 0, P_M, THE_VICTIM))
/* Just before the END of a run with `score on`: how = Rival; value = the time that it takes. */
EVENT_KIND(EV_RIVAL, "rival", PAYLOAD_NONE, WEIGHT_QUIET,
    ENGINE(0, RIVAL_SAME_DICE, WORD("who", HOW, "go", "careless", "same-dice"),
           FIELD("took", VALUE, AS_TIME)))

/* --- Locked threads, and the machine --- */

/* g, on p and m, locks itself to m or lets it go; how = ThreadLock; line. Nested ones are left out. */
EVENT_KIND(EV_LOCK_THREAD, "lockthread", PAYLOAD_NONE, WEIGHT_ROUTINE,
    ENGINE(M_RUNS_G, THREAD_LOCK, G_P_M, FIELD("locked", HOW, AS_FLAG), THE_LINE))
/* m could run, but the kernel makes it wait; or that wait is over. how = CoreStep. Go sees nothing
 * of it, so m keeps its P and its G. */
EVENT_KIND(EV_CORE, "core", PAYLOAD_NONE, WEIGHT_ROUTINE,
    ENGINE(HAS_M, CORE_AWAITED, THE_M, FIELD("waits", HOW, AS_FLAG)))
/* The process has used up its quota, or may run again; how = ThrottleStep; value = when the next
 * period begins, or NEVER at the end. */
EVENT_KIND(EV_THROTTLE, "throttle", PAYLOAD_NONE, WEIGHT_NOTABLE,
    ENGINE(0, THROTTLE_BEGIN, FIELD("throttled", HOW, AS_FLAG), THE_UNTIL))

#undef EVENT_KIND
#undef ENGINE
#undef WATCHED
