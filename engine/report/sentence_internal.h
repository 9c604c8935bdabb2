/* What the files that write events' sentences share. Private to engine/model/. */
#pragma once

#include "engine/report/sentence.h"

/* Writes the sentence of one kind of event. */
typedef void Teller(Text *out, const Note *note, const Model *model);

/* sentence_goroutine.c */
Teller tell_spawn, tell_run, tell_work, tell_exit, tell_park, tell_ready, tell_yield, tell_signal,
    tell_preempt, tell_syscall, tell_print;

/* How long from the event until the moment in its value. */
static inline Label time_left(const Event *event)
{
    return nanos_label(event->value > event->t ? event->value - event->t : 0);
}
