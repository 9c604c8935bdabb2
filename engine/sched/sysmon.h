/* sysmon, the watchdog. It holds no P, so it runs even when every P is stuck. */
#pragma once

#include "engine/sched/sched.h"

/* Its thread's body; the argument is its M. */
void sysmon(void *argument);

/* Wakes it, if it sleeps because all Ps were idle. With Sched.lock held. */
void sysmon_rouse(Sched *sched, bool by_syscall);
