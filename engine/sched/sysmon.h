/* sysmon, the system monitor: it preempts Gs and takes Ps away from syscalls. It holds no P, so it
 * runs even when every P is stuck. */
#pragma once

#include "engine/sched/sched.h"

/* Where its thread starts. */
_Noreturn void sysmon(M *m);

/* Wakes it, if it sleeps because all Ps were idle. With Sched.lock held. */
void sysmon_wake(Sched *sched, bool by_syscall);

/* Asks p's G to give way. It is only a request: the G's own thread acts on it. */
void preemptone(M *m, const P *p, SignalCause cause);
