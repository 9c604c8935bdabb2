/* What a run did, in the terms that Go and the engine can both report. */
#pragma once

#include "engine/scenario/scenario.h"

typedef enum {
    RECORD_PRINT = 'P',  /* value = when; text */
    RECORD_LATE = 'L',   /* value = how long after a sleep or network wait fell due its G ran on;
                            text = its function */
    RECORD_GAP = 'G',    /* Go only: value = how long a G's work stood still */
    RECORD_PAUSES = 'W', /* value = how long the world was stopped for a collection */
    RECORD_THREADS = 'T' /* value = how many there are at the end, without sysmon */
} RecordKind;

typedef struct {
    RecordKind kind;
    int32_t p;
    int64_t value;
    char text[MAX_NAME];
} Record;

typedef struct {
    Record *records;
    size_t count, capacity;
    Ending ending;
} Log;

void log_add(Log *log, RecordKind kind, int64_t value, int32_t p, const char *text);
void log_free(Log *log);

/* Each print with a comma after it, then the ending: "a1,b2,(done)". The caller frees it. */
char *log_order(const Log *log);

/* Runs the scenario on the engine. */
Log log_of_engine(const Scenario *scenario, ClockKind clock, int64_t seed);
