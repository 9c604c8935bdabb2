/* What the program writes comes through its pipes, and a record then says whose the bytes are.
 * Those of a panic, of C code or of another process have none. */
#include <string.h>

#include "app/probe/translator.h"

enum { MOST_UNCLAIMED = 1 << 20 };

static void emit_line(Translator *translator, Event event, const char *line)
{
    const char *end = line + strlen(line);
    do {
        char buffer[MAX_TEXT];
        lines_make_printable(buffer, &line, end);
        event.text = buffer;
        translator_emit(translator, event);
    } while (line < end);
}

static void give_out(Translator *translator, Event event, uint64_t most)
{
    Written *written = &translator->written[event.how];
    const size_t size =
        written->end - written->start < most ? written->end - written->start : (size_t)most;
    if (size == 0 || !translator->begun)
        return;
    const char *cursor = written->bytes + written->start;
    const char *end = cursor + size;
    for (const char *line; (line = lines_next(&written->lines, &cursor, end));)
        emit_line(translator, event, line);
    written->start += size;
}

static Event unclaimed(OutputStream stream)
{
    return event_on(EV_OUTPUT, stream, NO_ID, NO_ID);
}

void translator_add_output(Translator *translator, OutputStream stream, const char *bytes,
                           size_t size)
{
    Written *written = &translator->written[stream];
    if (written->end - written->start > MOST_UNCLAIMED)
        give_out(translator, unclaimed(stream), UINT64_MAX);
    if (written->start > 0)
        memmove(written->bytes, written->bytes + written->start, written->end - written->start);
    written->end -= written->start;
    written->start = 0;
    written->bytes = memory_reserve(written->bytes, &written->capacity, written->end + size + 1, 1);
    memcpy(written->bytes + written->end, bytes, size);
    written->end += size;
}

size_t translator_output_held(const Translator *translator, OutputStream stream)
{
    return translator->written[stream].end - translator->written[stream].start;
}

void translate_write(Translator *translator, const Record *record)
{
    if (record->how <= OUTPUT_STDERR)
        give_out(translator, translate_event(translator, record, EV_OUTPUT), record->value);
}

void translator_release_output(Translator *translator)
{
    give_out(translator, unclaimed(OUTPUT_STDOUT), UINT64_MAX);
    give_out(translator, unclaimed(OUTPUT_STDERR), UINT64_MAX);
}

void translate_flush_lines(Translator *translator)
{
    for (OutputStream stream = OUTPUT_STDOUT; stream <= OUTPUT_STDERR; stream++) {
        const char *line = lines_flush(&translator->written[stream].lines);
        if (line)
            emit_line(translator, unclaimed(stream), line);
    }
}
