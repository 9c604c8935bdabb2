/* The live clock: real threads that race for real. It takes over SIGURG, and SIGUSR2, with which
 * it wakes a working thread. */
#pragma once

#include "engine/host/platform/clock.h"

/* It starts paused. */
Clock *live_new(Nanos epoch);

/* 0 pauses. Any thread may call it. */
void live_set_speed(Clock *clock, Speed speed);
