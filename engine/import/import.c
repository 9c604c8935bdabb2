/* Tells the formats apart by their first bytes, and hands the rest to a reader. */
#include "engine/import/import.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "engine/import/text_reader.h"
#include "engine/import/trace_reader.h"

struct Importer {
    Reporter reporter;
    ImportOptions options;
    char head[TRACE_HEADER_SIZE];
    size_t head_size;
    TextReader *text;
    TraceReader *trace;

    bool finished; /* the input is over, and these say how */
    Ending ending;
    char why[MAX_TEXT];
    Nanos finished_at;
    bool ended;
};

Importer *importer_new(const ImportOptions *options)
{
    Importer *importer = memory_alloc(1, sizeof *importer);
    reporter_init(&importer->reporter, options->name);
    importer->options = *options;
    importer->options.name = NULL;
    importer->reporter.files = options->files;
    const char *slash = strrchr(importer->reporter.name, '/');
    if (options->launched)
        importer->text = text_reader_new(&importer->reporter, &importer->options);
    else if (slash)
        importer->reporter.title = slash + 1;
    return importer;
}

void importer_free(Importer *importer)
{
    text_reader_free(importer->text);
    trace_reader_free(importer->trace);
    reporter_free(&importer->reporter);
    free(importer);
}

/* Why bytes that are no trace cannot be text either, or NULL. */
static const char *why_not_text(const char *head, size_t size)
{
    static const struct {
        const char *magic, *cause;
    } KNOWN[] = {
        {"\x1f\x8b", "it is compressed with gzip, as profiles are; if it is a trace or a log, pipe "
                     "it through zcat"},
        {"\x89GMPREC", "it is a recording; play it with gmpscope replay"},
        {"\177ELF", "it is a program; to run it, put -- before its name"},
        {"\xcf\xfa\xed\xfe", "it is a program; to run it, put -- before its name"},
        {"\xff\xfe", "it is UTF-16; pipe it through iconv -f UTF-16 -t UTF-8"},
        {"\xfe\xff", "it is UTF-16; pipe it through iconv -f UTF-16 -t UTF-8"},
    };
    for (size_t i = 0; i < COUNT_OF(KNOWN); i++)
        if (size >= strlen(KNOWN[i].magic) &&
            memcmp(head, KNOWN[i].magic, strlen(KNOWN[i].magic)) == 0)
            return KNOWN[i].cause;
    if (size == 0)
        return "it is empty";
    return memchr(head, '\0', size) ? "it is not text, and has no Go trace's header" : NULL;
}

static void choose_reader(Importer *importer)
{
    Reporter *reporter = &importer->reporter;
    const char *cause = why_not_text(importer->head, importer->head_size);
    if (trace_is_header(importer->head, importer->head_size)) {
        importer->trace = trace_reader_new(reporter, importer->head, importer->head_size);
    } else if (cause) {
        reporter_fail(reporter, END_CUT, "cannot watch this: %s", cause);
    } else {
        importer->text = text_reader_new(reporter, &importer->options);
        text_reader_feed(importer->text,
                         (Chunk){.bytes = importer->head, .size = importer->head_size});
    }
}

static bool is_undecided(const Importer *importer)
{
    return !importer->text && !importer->trace && !importer->reporter.failed;
}

void importer_feed(Importer *importer, Chunk chunk)
{
    while (is_undecided(importer) && chunk.size > 0) {
        importer->head[importer->head_size++] = *chunk.bytes++;
        chunk.size--;
        if (importer->head_size == sizeof importer->head)
            choose_reader(importer);
    }
    if (importer->finished || importer->reporter.failed)
        return;
    if (importer->text)
        text_reader_feed(importer->text, chunk);
    else if (importer->trace)
        trace_reader_feed(importer->trace, chunk.bytes, chunk.size);
}

void importer_finish(Importer *importer, Ending ending, const char *why, Nanos at)
{
    if (importer->finished)
        return;
    if (is_undecided(importer))
        choose_reader(importer);
    importer->finished = true;
    importer->ending = ending;
    importer->finished_at = at;
    if (importer->text && !importer->reporter.failed)
        text_reader_finish(importer->text);
    const char *crash = importer->text ? text_reader_crash(importer->text) : "";
    Text text = TEXT_IN(importer->why);
    text_addf(&text, "%s%s%s", crash, crash[0] && why[0] ? " (" : "", why);
    text_add(&text, crash[0] && why[0] ? ")" : "");
}

/* For when the outbox is empty. */
static const Event *refill(Importer *importer)
{
    Reporter *reporter = &importer->reporter;
    const Event *event = NULL;
    while (!event && importer->trace && !reporter->failed &&
           trace_reader_work(importer->trace, importer->finished))
        event = outbox_peek(&reporter->outbox);
    if (event || importer->ended || !(importer->finished || reporter->failed))
        return event;
    importer->ended = true;
    reporter_move_to(reporter, importer->finished_at);
    if (reporter->failed)
        reporter_end(reporter, reporter->failure, reporter->problem.message);
    else
        reporter_end(reporter, importer->ending, importer->why);
    return outbox_peek(&reporter->outbox);
}

const Event *importer_peek(Importer *importer)
{
    const Event *event = outbox_peek(&importer->reporter.outbox);
    return event ? event : refill(importer);
}

void importer_pop(Importer *importer)
{
    outbox_pop(&importer->reporter.outbox);
}

bool importer_is_done(Importer *importer)
{
    return !importer_peek(importer) && importer->ended;
}

const Problem *importer_problem(const Importer *importer)
{
    return importer->reporter.failed ? &importer->reporter.problem : NULL;
}

ImportFindings importer_findings(const Importer *importer)
{
    return importer->text ? text_reader_findings(importer->text)
                          : (ImportFindings){.saw_go = importer->trace != NULL};
}
