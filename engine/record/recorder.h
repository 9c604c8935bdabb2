/* Writes a recording. A thread of its own compresses and writes, four times a second, so a stalled
 * terminal cannot hold the file up, nor a slow disk the screen. One thread makes all the calls. */
#pragma once

#include "engine/model/model.h"
#include "engine/record/active_cues.h"
#include "engine/record/chunk.h"

typedef struct Recorder Recorder;

typedef struct {
    /* An existing file is replaced, but only once the new one is finished: until then that is
     * PATH.part. Without this, one is refused. */
    bool replace;
    /* When the disk falls far behind, wait for it instead of giving up. */
    bool patient;
    /* If writing fails, what was written is removed. */
    bool only_whole;
} RecorderOptions;

/* Until it is closed, fatal() finishes the file before the program ends. */
Recorder *recorder_open(const char *path, RecorderOptions options, Problem *problem);

/* Adds an ENTRY_SCREEN to the presentation, and any other entry to the events track. */
void recorder_add(Recorder *recorder, const Event *entry);

/* Adds a copy of a whole chunk, after all the entries so far. */
void recorder_put(Recorder *recorder, const TapeChunk *chunk);

/* The same for a keyframe. Returns its size before compression. */
size_t recorder_put_keyframe(Recorder *recorder, Spot at, const Model *model,
                             const ActiveCues *cues);

/* False, and why, once writing has failed. What was written until then still replays, and whatever
 * is added afterwards is dropped. */
bool recorder_check(Recorder *recorder, Problem *problem);

/* Finishes the file and frees the recorder. Returns as recorder_check. */
bool recorder_close(Recorder *recorder, Problem *problem);

/* Frees the recorder and removes its file, for a run that never began. */
void recorder_abandon(Recorder *recorder);
