/* Seeded random numbers (SplitMix64): the same on every machine. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

/* Scrambles two numbers into one. Chained, it keys a draw by its meaning instead of its turn. */
static inline uint64_t random_mix(uint64_t key, uint64_t value)
{
    uint64_t bits = key + (value + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* One of a seed's many independent streams. */
static inline Random random_stream(uint64_t seed, uint64_t stream)
{
    return (Random){random_mix(random_mix(0, seed), stream)};
}

static inline uint64_t random_next(Random *random)
{
    const uint64_t bits = random_mix(random->state, 0);
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    return bits;
}

/* 0 to bound - 1. The bias, bound / 2^64, is far below what any run could show. */
static inline uint32_t random_below(Random *random, uint32_t bound)
{
    return (uint32_t)(random_next(random) % bound);
}
