/* Gathers the lines of one sample, and reports how it differs from the one before. A zeroed Sampler
 * has seen none. */
#pragma once

#include "engine/import/reporter.h"
#include "engine/import/sched_line.h"
#include "engine/model/watched.h"

typedef struct {
    uint64_t id, p;
    bool spinning;
} SampledM;

typedef struct {
    uint64_t m;
    GId id;
    uint8_t seen;  /* a Seen */
    int8_t reason; /* in Sampler.reasons, or NO_ID */
} SampledG;

typedef struct {
    /* The sample being gathered. */
    SchedLine head;
    uint32_t statuses[MAX_PROCS];
    uint64_t p_lines, g_lines;
    bool lost_a_line; /* so a G or an M that it lacks may still exist */
    SampledM *ms;
    SampledG *gs;
    size_t m_count, m_capacity, g_count, g_capacity;
    char reasons[MAX_REASONS][REASON_SIZE];
    int8_t reason_count;

    /* What has been reported. */
    uint32_t samples;
    uint64_t most_g_lines;
    IdMap known_gs; /* state = Seen; number = reason; stamp = the sample that last listed it */
    IdMap known_ms; /* number = its P; flag = spinning; stamp likewise */
} Sampler;

void sampler_begin(Sampler *sampler, const SchedLine *head);

/* Adds a P's, an M's or a G's line. */
void sampler_add(Sampler *sampler, const SchedLine *line);

/* Whether it has every P's queue, and so can be reported. */
bool sampler_is_usable(const Sampler *sampler);

/* Whether it seems to have all its lines. */
bool sampler_is_complete(const Sampler *sampler);

/* How long the process had run, by its own clock. */
Nanos sampler_uptime(const Sampler *sampler);

void sampler_report(Sampler *sampler, Reporter *reporter);

/* For another process, or at the end. */
void sampler_forget(Sampler *sampler);
void sampler_free(Sampler *sampler);
