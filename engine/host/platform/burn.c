#include "engine/host/platform/burn.h"

#include <pthread.h>

enum { TRIAL_ROUNDS = 50000, TRIALS = 12 };

static double rounds_per_nanosecond;

static void compute(uint64_t rounds)
{
    volatile uint64_t kept = rounds;
    uint64_t value = kept;
    for (uint64_t i = 0; i < rounds; i++)
        value = (value ^ (value >> 29)) * UINT64_C(0xbf58476d1ce4e5b9);
    kept = value;
}

/* The fastest trial is the one that the machine disturbed least. */
static void calibrate(void)
{
    Nanos fastest = NEVER;
    for (int32_t trial = 0; trial < TRIALS; trial++) {
        const Nanos start = nanos_wall();
        compute(TRIAL_ROUNDS);
        fastest = nanos_min(fastest, nanos_wall() - start);
    }
    rounds_per_nanosecond = TRIAL_ROUNDS / (double)nanos_max(fastest, 1);
}

void burn_cpu(Nanos wall)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, calibrate);
    compute((uint64_t)((double)wall * rounds_per_nanosecond));
}
