#include "engine/import/text_reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "engine/import/lines.h"
#include "engine/import/processes.h"
#include "engine/import/roll_line.h"
#include "engine/import/sampler.h"

enum {
    MOST_HELD = 1000,
    MOST_MISSED = 3, /* samples of other processes, before the followed one counts as ended */
};

struct TextReader {
    Reporter *reporter;
    ImportOptions options;
    Lines lines[2];
    Chunk chunk; /* the latest, without its bytes */
    uint32_t line_number;
    char unfinished[2 * LONGEST_LINE + 16]; /* a head that the next line may complete */
    bool in_torn_line;                      /* the rest of a counted line is still to come */
    uint64_t torn;
    bool saw_go;
    size_t log_prefix;    /* the length of the one before the latest sample */
    char crash[MAX_TEXT]; /* the line on which the runtime said why the program died, or "" */
    int32_t samples_since_crash;

    /* Events that wait for the run to begin, or for the sample that came before them. */
    Outbox held;
    Sampler sampler;
    bool sampling;
    Nanos sampled_at;

    Processes processes;
    int32_t followed, missed;
    Nanos epoch; /* when the followed process began */
};

static void learn(TextReader *reader, uint32_t knows)
{
    Reporter *reporter = reader->reporter;
    knows |= reporter->knows | KNOWS_OUTPUT | (reader->options.launched ? KNOWS_TIME : 0);
    const bool rolls = knows & KNOWS_ROLLS;
    reporter_learn(reporter, knows,
                   knows & KNOWS_SAMPLES ? (rolls ? "samples and a log of rolls" : "samples")
                   : rolls               ? "a log of rolls"
                                         : "output alone");
}

TextReader *text_reader_new(Reporter *reporter, const ImportOptions *options)
{
    TextReader *reader = memory_alloc(1, sizeof *reader);
    reader->reporter = reporter;
    reader->options = *options;
    reader->line_number = 1;
    if (options->launched) {
        reporter_begin(reporter, "");
        learn(reader, 0);
    }
    return reader;
}

void text_reader_free(TextReader *reader)
{
    if (!reader)
        return;
    outbox_free(&reader->held);
    sampler_free(&reader->sampler);
    free(reader);
}

static void release_held(TextReader *reader)
{
    Reporter *reporter = reader->reporter;
    for (const Event *event; reporter->runs > 0 && (event = outbox_peek(&reader->held)) != NULL;
         outbox_pop(&reader->held)) {
        reporter_move_to(reporter, event->t);
        if (event->kind == EV_ROLL) {
            learn(reader, KNOWS_ROLLS);
            const int32_t highest = event->p > event->other ? event->p : event->other;
            if (highest >= reporter->procs)
                reporter_set_procs(reporter, (uint64_t)highest + 1);
        }
        reporter_emit(reporter, *event);
    }
}

/* Of a long stretch before anything of Go's, only the end is kept. */
static void post(TextReader *reader, Event event)
{
    if (reader->held.count >= MOST_HELD) {
        release_held(reader);
        outbox_free(&reader->held);
    }
    event.t = reader->chunk.at;
    outbox_push(&reader->held, &event);
    if (!reader->sampling)
        release_held(reader);
}

static void post_output(TextReader *reader, const char *text, size_t length)
{
    const char *end = text + length;
    do {
        char buffer[MAX_TEXT];
        const size_t printed = lines_make_printable(buffer, &text, end);
        Event event = reporter_event(EV_OUTPUT);
        event.how = reader->chunk.on_stderr ? OUTPUT_STDERR : OUTPUT_STDOUT;
        event.text = buffer;
        event.count = (uint32_t)printed;
        post(reader, event);
    } while (text < end);
}

/* What stands before the runtime's words is a log's prefix, or output that had no line's end. */
static void post_prefix(TextReader *reader, const char *text, size_t length)
{
    const bool is_logs =
        !reader->options.launched && length > 0 && strchr(" \t\"", text[length - 1]);
    if (!is_logs && strspn(text, " ") < length)
        post_output(reader, text, length);
}

static void post_torn(TextReader *reader, Torn what)
{
    Event event = reporter_event(EV_TORN);
    event.how = (uint8_t)what;
    event.line = reader->options.launched ? 0 : reader->line_number;
    reader->torn++;
    reader->saw_go = true;
    post(reader, event);
}

static bool should_follow(TextReader *reader, int32_t process)
{
    const int32_t follow = reader->options.follow;
    if (follow > 0)
        return process == follow;
    reader->missed =
        process == reader->followed ? 0 : reader->missed + (reader->missed < MOST_MISSED);
    return reader->followed == 0 || process == reader->followed || reader->missed == MOST_MISSED ||
           (follow == FOLLOW_NEWEST && process > reader->followed);
}

/* Two processes are never drawn as one: another gets a run of its own. */
static void follow_process(TextReader *reader, int32_t process)
{
    Reporter *reporter = reader->reporter;
    const Nanos uptime = sampler_uptime(&reader->sampler);
    const bool again = reader->followed != 0;
    char part[MAX_NAME];
    (void)snprintf(part, sizeof part, "process %d", process);
    if (again)
        reporter_end(reporter, END_DONE, "another process reports from here on");
    reader->epoch = again ? reporter->now - uptime : 0;
    if (reporter->runs == 0)
        reporter_move_to(reporter, uptime);
    if (again || reporter->runs == 0)
        reporter_begin(reporter, part);
    sampler_forget(&reader->sampler);
    reader->followed = process;
    reader->missed = 0;
}

static void close_sample(TextReader *reader)
{
    Sampler *sampler = &reader->sampler;
    if (!reader->sampling)
        return;
    reader->sampling = false;
    if (!sampler_is_usable(sampler)) {
        if (!sampler->lost_a_line)
            post_torn(reader, TORN_SAMPLE);
        release_held(reader);
        return;
    }
    const SchedLine *head = &sampler->head;
    const int32_t process =
        processes_attribute(&reader->processes, head->id, head->has_ticks ? head->ticks[0] : 0);
    if (should_follow(reader, process)) {
        if (process != reader->followed)
            follow_process(reader, process);
        learn(reader, KNOWS_TIME | KNOWS_SAMPLES | (head->detailed ? KNOWS_STATES : 0));
        reporter_move_to(reader->reporter, reader->options.launched
                                               ? reader->sampled_at
                                               : reader->epoch + sampler_uptime(sampler));
        sampler_report(sampler, reader->reporter);
    }
    release_held(reader);
}

/* Returns whether the text had any. */
static bool take_rolls(TextReader *reader, const char *text)
{
    RollLine roll = roll_line_find(text);
    if (!roll.start)
        return false;
    for (; roll.start; text = roll.end, roll = roll_line_find(text)) {
        post_prefix(reader, text, (size_t)(roll.start - text));
        if (!roll.whole || roll.thief >= MAX_PROCS || roll.victim >= MAX_PROCS) {
            post_torn(reader, TORN_ROLL);
            continue;
        }
        if (reader->reporter->runs == 0) {
            reporter_begin(reader->reporter, "");
            learn(reader, KNOWS_ROLLS);
        }
        Event event = reporter_event(EV_ROLL);
        event.p = (int16_t)roll.thief;
        event.other = (int32_t)roll.victim;
        event.how = roll.stole ? ROLL_STOLE : ROLL_FAILED;
        event.extra = roll_pack((uint32_t)roll.face, 0, 0, 0);
        reader->saw_go = true;
        post(reader, event);
    }
    if (text[strspn(text, " \t")] != '\0')
        post_output(reader, text, strlen(text));
    return true;
}

/* The stacks that follow such a line can push it out of the output that is kept. */
static void note_crash(TextReader *reader, const char *text)
{
    const char *const starts[] = {text, text + strnlen(text, reader->log_prefix)};
    for (size_t i = 0; i < COUNT_OF(starts) && reader->crash[0] == '\0'; i++) {
        const char *cursor = starts[i];
        if (read_word(&cursor, "fatal error: ") || read_word(&cursor, "panic: ")) {
            Text crash = TEXT_IN(reader->crash);
            text_add_printable(&crash, starts[i], strlen(starts[i]));
            reader->samples_since_crash = 0;
        }
    }
}

/* A runtime that dies takes one last sample. After more, the crash was not the end. */
static void note_sample(TextReader *reader, const SchedLine *head)
{
    reader->log_prefix = reader->options.launched ? 0 : head->prefix;
    if (reader->crash[0] != '\0' && ++reader->samples_since_crash > 1)
        reader->crash[0] = '\0';
}

static void take_torn_line(TextReader *reader, const SchedLine *line, const char *text)
{
    /* Without its head, a sample's lines must not be taken for those of the one before. */
    if (strstr(text, "SCHED ") || strstr(text, "gomaxprocs="))
        close_sample(reader);
    if (line->kind != LINE_REST || !reader->in_torn_line)
        post_torn(reader, TORN_SAMPLE);
    reader->sampler.lost_a_line = true;
    reader->in_torn_line = line->kind != LINE_REST || line->stray[0] != '\0';
    note_crash(reader, line->stray);
    if (line->stray[0] != '\0' && !take_rolls(reader, line->stray))
        post_output(reader, line->stray, strlen(line->stray));
}

static void take_parsed(TextReader *reader, const SchedLine *line, const char *text)
{
    if (line->kind == LINE_OTHER) {
        note_crash(reader, text);
        if (reader->in_torn_line && sched_line_is_leftover(text))
            reader->in_torn_line = false;
        else if (!take_rolls(reader, text))
            post_output(reader, text, strlen(text));
        return;
    }
    if (line->kind == LINE_HEAD)
        close_sample(reader);
    post_prefix(reader, text, line->prefix);
    if (line->kind >= LINE_UNFINISHED) {
        take_torn_line(reader, line, text);
        return;
    }
    reader->in_torn_line = false;
    if (line->kind != LINE_HEAD) {
        /* A P out of turn belongs to a sample whose head was lost. */
        if (line->kind == LINE_P && line->id < reader->sampler.p_lines)
            close_sample(reader);
        if (reader->sampling)
            sampler_add(&reader->sampler, line);
        return;
    }
    sampler_begin(&reader->sampler, line);
    note_sample(reader, line);
    reader->saw_go = reader->sampling = true;
    reader->sampled_at = reader->chunk.at;
    if (!line->detailed)
        close_sample(reader);
}

static void take_unfinished_as_torn(TextReader *reader)
{
    if (reader->unfinished[0] == '\0')
        return;
    SchedLine line;
    sched_line_parse(&line, reader->unfinished);
    take_parsed(reader, &line, reader->unfinished);
    reader->unfinished[0] = '\0';
}

/* Whether the text goes on from the unfinished head. */
static bool continues_unfinished(TextReader *reader, const char *text)
{
    const size_t length = strlen(reader->unfinished);
    if (length == 0 || length > LONGEST_LINE || *text == '\0')
        return false;
    SchedLine line;
    (void)snprintf(reader->unfinished + length, sizeof reader->unfinished - length, " %s", text);
    sched_line_parse(&line, reader->unfinished);
    if (line.kind == LINE_HEAD)
        take_parsed(reader, &line, reader->unfinished);
    if (line.kind != LINE_UNFINISHED)
        reader->unfinished[line.kind == LINE_HEAD ? 0 : length] = '\0';
    return line.kind == LINE_HEAD || line.kind == LINE_UNFINISHED;
}

static void take_line(TextReader *reader, Lines *lines, const char *text)
{
    SchedLine line;
    const char *const start = text;
    if (continues_unfinished(reader, text))
        return;
    take_unfinished_as_torn(reader);
    for (sched_line_parse(&line, text); line.next; sched_line_parse(&line, text)) {
        char first[sizeof lines->text];
        text_copy(first, (size_t)(line.next - text) + 1, text);
        text = line.next;
        sched_line_parse(&line, first);
        take_parsed(reader, &line, first);
    }
    if (lines->was_cut && text != start)
        lines_put_back(lines, text);
    else if (line.kind == LINE_UNFINISHED && !reader->options.launched)
        memcpy(reader->unfinished, text, strlen(text) + 1);
    else
        take_parsed(reader, &line, text);
}

static void take_gap(TextReader *reader, uint64_t bytes)
{
    reader->sampler.lost_a_line = true;
    close_sample(reader);
    reader->lines[0].length = reader->lines[1].length = 0;
    Event event = reporter_event(EV_TORN);
    event.how = TORN_DROPPED;
    event.value = (int64_t)bytes;
    post(reader, event);
}

void text_reader_feed(TextReader *reader, Chunk chunk)
{
    reader->chunk =
        (Chunk){.on_stderr = chunk.on_stderr, .at = reader->options.launched ? chunk.at : 0};
    if (chunk.dropped > 0)
        take_gap(reader, chunk.dropped);
    if (chunk.size == 0) {
        if (sampler_is_complete(&reader->sampler) &&
            reader->lines[0].length + reader->lines[1].length == 0)
            close_sample(reader);
        return;
    }
    const char *end = chunk.bytes + chunk.size;
    Lines *lines = &reader->lines[chunk.on_stderr];
    for (const char *text;
         !reader->reporter->failed && (text = lines_next(lines, &chunk.bytes, end)) != NULL;) {
        take_line(reader, lines, text);
        reader->line_number += !lines->was_cut;
    }
}

static void refuse_text(TextReader *reader)
{
    Reporter *reporter = reader->reporter;
    if (reader->processes.count > 0)
        reporter_fail(reporter, END_CUT, "there is no process %d: only %d gave samples",
                      reader->options.follow, reader->processes.count);
    else if (reader->torn > 0)
        reporter_fail(reporter, END_CUT,
                      "every sample or roll in it is torn or cut off (%" PRIu64 " in all)",
                      reader->torn);
    else
        reporter_fail(
            reporter, END_CUT,
            "this is no Go execution trace, and it has no SCHED line of GODEBUG=schedtrace "
            "and no dice roll; Go writes those to stderr, so capture them with 2>&1");
}

void text_reader_finish(TextReader *reader)
{
    for (size_t stream = 0; stream < COUNT_OF(reader->lines); stream++) {
        const char *text = lines_flush(&reader->lines[stream]);
        reader->chunk.on_stderr = stream == 1;
        if (text)
            take_line(reader, &reader->lines[stream], text);
    }
    take_unfinished_as_torn(reader);
    close_sample(reader);
    if (reader->reporter->runs == 0)
        refuse_text(reader);
}

const char *text_reader_crash(const TextReader *reader)
{
    return reader->crash;
}

ImportFindings text_reader_findings(const TextReader *reader)
{
    return (ImportFindings){.is_text = true,
                            .saw_go = reader->saw_go,
                            .processes = reader->processes.count,
                            .overlapped = reader->processes.overlapped,
                            .followed = reader->followed,
                            .lasting = reader->processes.lasting};
}
