/* A running program that has the probe in it: its records, its output, and how far it may run. */
#pragma once

#include "app/probe/shared.h"
#include "app/watch/child.h"
#include "engine/model/model.h"

typedef struct {
    Shared *shared; /* NULL if there is no program */
    Child child;
    bool running; /* it has not been waited for */
    ChildEnd end;
    bool garbled; /* it wrote something that is no record */
    uint64_t tail, head;
    Record taken[2 + LONGEST_PAYLOAD / sizeof(Record)];
} Link;

/* How far the program may run before it halts with its clock frozen. */
typedef struct {
    uint32_t records; /* beyond those that have been taken; any more than the ring holds for all */
    Nanos until;      /* on its own clock */
    uint32_t kinds;   /* a bit for each RecordKind to halt after */
} Leash;

/* It runs up to the first record of one of the `kinds`. */
bool link_start(Link *link, Launch launch, uint32_t kinds, const Settings *dice, bool shares_stdin,
                Problem *problem);

/* Ends the program if it still runs, and waits for that. Only `end` may be read afterwards. */
void link_close(Link *link);

/* The next record and what follows it, valid until the next call; or NULL. */
const Record *link_take(Link *link);

/* Reads what the program has written so far, without waiting. Returns how much. */
size_t link_read(const Link *link, OutputStream stream, char *buffer, size_t size);

/* Whether every byte that has been read, and that a goroutine wrote, has had its record taken. */
bool link_writes_are_taken(const Link *link);

bool link_is_drained(const Link *link); /* all its records so far have been taken */
bool link_is_halted(const Link *link);

/* Whether it is halted, and all its records have been taken. */
bool link_is_at_rest(const Link *link);

bool link_has_ended(const Link *link);

Nanos link_clock(const Link *link);

/* Sets the leash. A halted program goes on only with link_resume, and only if that allows it. */
void link_limit(const Link *link, Leash leash);
void link_resume(const Link *link);

/* Only for a program that is halted. An order is answered by a RECORD_ANSWER. */
void link_order(const Link *link, OrderKind kind, int32_t target, uint32_t count, Nanos shortest,
                Nanos longest);
void link_set_dice(const Link *link, const Settings *settings, const ModelP *ps, int32_t p_count);
uint32_t link_faces_missing(const Link *link, int32_t thief);
bool link_add_faces(const Link *link, const uint8_t *faces, uint32_t count); /* NULL throws them */

/* Turns the probe off, lets the program run, and sends it the signal. */
void link_stop(const Link *link, int signal);

/* Sleeps until it ends, or for a moment. */
void link_wait(const Link *link);
