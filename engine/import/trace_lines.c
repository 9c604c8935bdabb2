/* The lines of the program's own files in a trace's stacks. */
#include <string.h>

#include "engine/import/generation.h"

enum { MOST_FILES = 256 };

typedef struct {
    const Generation *generation;
    Bytes bytes;
    uint64_t left;

    /* Of the latest frame. */
    const char *path;
    size_t length;
    uint64_t line;
} Frames;

static Frames frames_of(const Generation *generation, const IdEntry *stack)
{
    Frames frames = {
        .generation = generation,
        .bytes = {generation->bytes + stack->number, generation->bytes + generation->size, false}};
    frames.left = bytes_number(&frames.bytes);
    return frames;
}

static bool next_frame(Frames *frames)
{
    if (frames->left == 0 || frames->bytes.overrun)
        return false;
    frames->left--;
    (void)bytes_number(&frames->bytes);
    (void)bytes_number(&frames->bytes);
    frames->path =
        generation_string(frames->generation, bytes_number(&frames->bytes), &frames->length);
    frames->line = bytes_number(&frames->bytes);
    return true;
}

static bool ends_with(const Frames *frame, const char *end)
{
    return frame->length >= strlen(end) &&
           memcmp(frame->path + frame->length - strlen(end), end, strlen(end)) == 0;
}

static bool holds(const Frames *frame, const char *part)
{
    return memmem(frame->path, frame->length, part, strlen(part)) != NULL;
}

/* The file's index, or their count. */
static size_t index_of(const GoFiles *files, const Frames *frame)
{
    size_t index = 0;
    while (index < files->count &&
           (strlen(files->files[index].path) != frame->length ||
            memcmp(files->files[index].path, frame->path, frame->length) != 0))
        index++;
    return index;
}

/* A frame whose path, cut to its length, is the folder of Go's own sources. Every trace has the
 * tracer's own goroutines in it. */
static Frames find_go(const Generation *generation)
{
    static const char TRACER[] = "runtime/trace.go";
    for (const IdEntry *stack = generation->frames.entries;
         stack < generation->frames.entries + generation->frames.capacity; stack++) {
        for (Frames frame = stack->used ? frames_of(generation, stack) : (Frames){0};
             next_frame(&frame);) {
            if (ends_with(&frame, TRACER)) {
                frame.length -= strlen(TRACER);
                return frame;
            }
        }
    }
    return (Frames){.path = ""};
}

/* As the probe has it: not Go's, nor another module's. */
static bool is_programs(const Frames *frame, const Frames *go)
{
    return ends_with(frame, ".go") && frame->path[0] == '/' &&
           !memchr(frame->path, '\0', frame->length) && !holds(frame, "@v") &&
           !holds(frame, "/vendor/") &&
           (frame->length < go->length || memcmp(frame->path, go->path, go->length) != 0 ||
            ends_with(frame, "_test.go"));
}

void generation_find_files(Generation *generation)
{
    GoFiles *files = generation->reporter->files;
    if (!files || generation->frames.count == 0)
        return;
    const Frames go = find_go(generation);
    for (const IdEntry *stack = generation->frames.entries;
         stack < generation->frames.entries + generation->frames.capacity; stack++)
        for (Frames frame = stack->used ? frames_of(generation, stack) : (Frames){0};
             next_frame(&frame);)
            if (files->count < MOST_FILES && is_programs(&frame, &go) &&
                index_of(files, &frame) == files->count)
                go_files_add(files, frame.path, frame.length);
    reporter_read_files(generation->reporter);
}

uint32_t generation_line(Generation *generation, uint64_t stack)
{
    const GoFiles *files = generation->reporter->files;
    IdEntry *entry =
        files && files->joined_count > 0 ? id_map_find(&generation->frames, stack) : NULL;
    if (!entry || entry->flag)
        return entry ? entry->stamp : 0;
    for (Frames frame = frames_of(generation, entry); entry->stamp == 0 && next_frame(&frame);)
        if (frame.line < 1 << WHERE_LINE_BITS)
            entry->stamp = go_files_line(
                files, (uint32_t)(index_of(files, &frame) << WHERE_LINE_BITS | frame.line));
    entry->flag = true;
    return entry->stamp;
}
