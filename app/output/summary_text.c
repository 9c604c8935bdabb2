/* The summary for people: how the run ended, its totals, and a table of its functions. Rows about
 * things that never happened are left out. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "app/output/writers.h"
#include "engine/report/sentence.h"
#include "engine/report/summary.h"

enum { PAGE_WIDTH = 78, LABEL_WIDTH = 14, CELL_WIDTH = 9 };

typedef struct {
    FILE *stream;
    bool ascii;
} Page;

void write_line(FILE *stream, const char *text, bool ascii)
{
    static const char micro[] = "µs";
    for (const char *found; ascii && (found = strstr(text, micro)) != NULL;) {
        fprintf(stream, "%.*sus", (int)(found - text), text);
        text = found + strlen(micro);
    }
    fputs(text, stream);
    fputc('\n', stream);
}

/* printf pads by bytes, and "µs" has one more than it has characters. */
static size_t characters(const char *text)
{
    size_t count = 0;
    for (const char *end = text + strlen(text); text < end; count++) {
        (void)utf8_next(&text, end);
    }
    return count;
}

static void pad(Text *line, const char *text, size_t width)
{
    for (size_t used = characters(text); used < width; used++) {
        text_add(line, " ");
    }
}

static void add_cell(Text *line, const char *text)
{
    pad(line, text, CELL_WIDTH - 1);
    text_addf(line, " %s", text);
}

/* Breaks the text between words, in place. */
static void wrap(char *text)
{
    const char *start = text;
    char *space = NULL;
    for (char *at = text; *at != '\0'; at++) {
        space = *at == ' ' ? at : space;
        if (at - start >= PAGE_WIDTH && space) {
            *space = '\n';
            start = space + 1;
            space = NULL;
        }
    }
}

static void row(const Page *page, const char *label, const char *format, ...) PRINTF_LIKE(3, 4);
static void row(const Page *page, const char *label, const char *format, ...)
{
    char text[MAX_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(page->stream, "  %-*s", LABEL_WIDTH, label);
    write_line(page->stream, text, page->ascii);
}

static void write_heading(const Page *page, const Summary *summary, const Model *model)
{
    const Settings *settings = &summary->settings;
    char buffer[2 * MAX_TEXT];
    Text text = TEXT_IN(buffer);
    text_addf(&text, "\n--- %s%s%s: ", summary->scenario, summary->part[0] ? ", part " : "",
              summary->part);
    if (watched_knows(&model->watched, KNOWS_SAMPLES | KNOWS_CHANGES)) {
        text_addf(&text, "%d P%s, ", settings->procs, settings->procs == 1 ? "" : "s");
    }
    if (summary->is_watched) {
        text_addf(&text, "%s ---", summary->source);
    } else if (model_is_probed(model)) {
        text_addf(&text, "%s ---", model->program.go);
    } else {
        text_addf(&text, "%s clock, seed %s ---",
                  setting_label(SETTING_CLOCK, settings->clock).text,
                  setting_label(SETTING_SEED, settings->seed).text);
    }
    write_line(page->stream, buffer, page->ascii);

    char *ending = sentence_ending_whole(model);
    wrap(ending);
    write_line(page->stream, ending, page->ascii);
    free(ending);
    if (summary->distorted) {
        text = TEXT_IN(buffer);
        sentence_distortion(&text, model);
        wrap(buffer);
        write_line(page->stream, buffer, page->ascii);
    }
    fputc('\n', page->stream);
}

/* Those that differ from their defaults, a few to a row. */
static void write_settings(const Page *page, const Settings *settings)
{
    char buffer[MAX_TEXT];
    Text text = TEXT_IN(buffer);
    const char *label = "settings";
    for (SettingId id = SETTING_PROCS + 1; id < SETTING_COUNT; id++) {
        const int64_t value = settings_get(settings, id);
        if (value == setting_info(id)->initial || setting_info(id)->screen) {
            continue;
        }
        if (text.length > PAGE_WIDTH / 2) {
            row(page, label, "%s,", buffer);
            text = TEXT_IN(buffer);
            label = "";
        }
        text_addf(&text, "%s%s %s", text.length > 0 ? ", " : "", setting_info(id)->name,
                  setting_label(id, value).text);
    }
    if (text.length > 0) {
        row(page, label, "%s", buffer);
    }
}

static void write_dice(const Page *page, const Summary *summary)
{
    const DiceTally *dice = &summary->totals.dice;
    row(page, "rolls", "%s: %s failed, %s stole, %s passed but found nothing",
        count_label(dice->rolls).text, count_label(dice->failed).text,
        count_label(dice->stole).text, count_label(dice->empty).text);
    row(page, "", "%s passed, against exact odds of %s", share_label(summary->pass_rate).text,
        share_label(summary->pass_odds).text);
    if (dice->crits + dice->fumbles > 0) {
        row(page, "", "crits %s, fumbles %s", count_label(dice->crits).text,
            count_label(dice->fumbles).text);
    }
}

static void write_totals(const Page *page, const Summary *summary)
{
    const Totals *totals = &summary->totals;
    row(page, "goroutines", "%s created, %s finished", count_label(totals->created).text,
        count_label(totals->finished).text);
    if (summary->watched.found > 0) {
        row(page, "", "%s more were there from the start",
            count_label(summary->watched.found).text);
    }
    row(page, "threads", "%s %s, at most %s in use at once", count_label(summary->threads).text,
        summary->is_watched ? "seen" : "created", count_label(summary->peak_threads).text);
    row(page, "Ps", "%s busy; %s in all without work while some was queued",
        share_label(summary->utilisation).text, nanos_label(totals->wasted).text);
    if (totals->attempts > 0) {
        row(page, "steals", "%s of %s attempts, taking %s goroutine%s",
            count_label(totals->steals).text, count_label(totals->attempts).text,
            count_label(totals->stolen).text, totals->stolen == 1 ? "" : "s");
    }
    if (totals->dice.rolls > 0) {
        write_dice(page, summary);
    }
    const struct {
        const char *label;
        uint64_t count;
    } counters[] = {{"preemptions", totals->preemptions},
                    {"syscalls", totals->syscalls},
                    {"handoffs", totals->handoffs},
                    {"spills", totals->spills}};
    for (size_t i = 0; i < COUNT_OF(counters); i++) {
        if (counters[i].count > 0) {
            row(page, counters[i].label, "%s", count_label(counters[i].count).text);
        }
    }
    if (totals->lock_waits > 0) {
        row(page, "lock waits", "%s, for %s in all", count_label(totals->lock_waits).text,
            nanos_label(totals->lock_wait_time).text);
    }
}

static void write_pauses(const Page *page, const Summary *summary)
{
    row(page, "pauses", "%s, for %s in all; the longest took %s", count_label(summary->pauses).text,
        nanos_label(summary->pause_time).text, nanos_label(summary->longest_pause).text);
}

static void write_stops(const Page *page, const Summary *summary)
{
    if (summary->pauses > 0) {
        row(page, "collector", "%s cycle%s", count_label(summary->gc_cycles).text,
            summary->gc_cycles == 1 ? "" : "s");
        write_pauses(page, summary);
    }
    if (summary->totals.throttled > 0) {
        row(page, "throttled", "for %s in all", nanos_label(summary->totals.throttled).text);
    }
}

static void write_traced(const Page *page, const Summary *summary)
{
    const WatchedTotals *watched = &summary->watched;
    write_totals(page, summary);
    row(page, "collector", "%s cycle%s, marking for %s in all",
        count_label(watched->gc_cycles).text, watched->gc_cycles == 1 ? "" : "s",
        nanos_label(watched->mark_time).text);
    write_pauses(page, summary);
}

static void write_sampled(const Page *page, const Summary *summary)
{
    row(page, "samples", "%s; what happened between them is unknown",
        count_label(summary->watched.samples).text);
    row(page, "threads", "at most %s", count_label(summary->peak_threads).text);
    row(page, "queues", "at most %s in the global one, and %s in a local one",
        count_label(summary->peak_global).text, count_label(summary->watched.peak_local).text);
    if (summary->knows & KNOWS_STATES) {
        row(page, "goroutines", "%s seen, at most %s at once, %s in the last sample",
            count_label(summary->watched.found).text, count_label(summary->peak_alive).text,
            count_label(summary->alive).text);
    }
}

static void write_stopping(const Page *page, const Model *model)
{
    enum { MOST_NAMED = 3 };
    const Watched *watched = &model->watched;
    char buffer[MAX_TEXT];
    Text awaited = TEXT_IN(buffer);
    int32_t count = 0;
    for (int32_t p = 0; p < model->settings.procs; p++) {
        if (!sample_awaits(&watched->sample, p) || count++ >= MOST_NAMED)
            continue;
        text_addf(&awaited, "%sP%d", count > 1 ? ", " : "", p);
        if (model->ps[p].g != NO_G)
            text_addf(&awaited, " and G%u", model->ps[p].g);
    }
    if (count > MOST_NAMED)
        text_addf(&awaited, ", and %d more", count - MOST_NAMED);
    row(page, "the world", "was stopped, or being stopped, in %s of the samples",
        count_label(watched->totals.stopping_samples).text);
    if (count > 0)
        row(page, "", "in the last it waits for %s", buffer);
}

static void write_watched(const Page *page, const Summary *summary, const Model *model)
{
    const Watched *watched = &model->watched;
    const DiceTally *dice = &summary->totals.dice;
    if (summary->knows & KNOWS_CHANGES) {
        write_traced(page, summary);
    }
    if (summary->knows & KNOWS_SAMPLES) {
        write_sampled(page, summary);
    }
    if (summary->watched.stopping_samples > 0) {
        write_stopping(page, model);
    }
    if (summary->knows & KNOWS_ROLLS) {
        row(page, "rolls", "%s logged: %s failed, %s stole", count_label(dice->rolls).text,
            count_label(dice->failed).text, count_label(dice->stole).text);
        row(page, "", "passes that found nothing are not logged, so these give no rate");
    }
    if (watched_dc(watched) != 0) {
        row(page, "DC", "%u, inferred from the faces", watched_dc(watched));
    }
    if (summary->watched.torn > 0) {
        row(page, "torn lines", "%s, left out", count_label(summary->watched.torn).text);
    }
}

static void write_cells(const Page *page, const char *name, size_t name_width, const Label *cells,
                        size_t count)
{
    char buffer[MAX_TEXT];
    Text line = TEXT_IN(buffer);
    text_addf(&line, "  %s", name);
    pad(&line, name, name_width);
    for (size_t i = 0; i < count; i++) {
        add_cell(&line, cells[i].text);
    }
    write_line(page->stream, buffer, page->ascii);
}

static Label time_cell(Nanos time, uint64_t samples)
{
    return samples > 0 ? nanos_label(time) : (Label){"-"};
}

static bool has_row(const Summary *summary, const Model *model, size_t func)
{
    return summary->funcs[func].created + summary->funcs[func].runs > 0 &&
           !model->funcs[func].of_runtime;
}

static void write_funcs(const Page *page, const Summary *summary, const Model *model)
{
    static const Label headings[] = {{"created"},  {"runs"},     {"wait p50"}, {"wait p99"},
                                     {"wait max"}, {"life p50"}, {"life max"}, {"blocked"}};
    size_t columns = COUNT_OF(headings) - 1;
    size_t width = strlen("function");
    for (size_t i = 0; i < summary->func_count; i++) {
        columns = summary->funcs[i].blocked > 0 ? COUNT_OF(headings) : columns;
        const size_t needed = characters(summary->funcs[i].name);
        width = has_row(summary, model, i) && needed > width ? needed : width;
    }
    fputc('\n', page->stream);
    write_cells(page, "function", width, headings, columns);
    for (size_t i = 0; i < summary->func_count; i++) {
        const FuncSummary *func = &summary->funcs[i];
        const Label cells[] = {
            count_label(func->created),
            count_label(func->runs),
            time_cell(func->wait.p50, func->waits),
            time_cell(func->wait.p99, func->waits),
            time_cell(func->wait.max, func->waits),
            time_cell(func->life.p50, func->lives),
            time_cell(func->life.max, func->lives),
            time_cell(func->blocked, func->blocked > 0),
        };
        if (has_row(summary, model, i)) {
            write_cells(page, func->name, width, cells, columns);
        }
    }
}

/* The table has only the waits that ended, so a longer one that was still open is told apart. */
static void write_starved(const Page *page, const Summary *summary)
{
    const char *label = "starved";
    for (const FuncSummary *func = summary->funcs; func < summary->funcs + summary->func_count;
         func++) {
        if (func->starved <= func->wait.max)
            continue;
        row(page, label, "a goroutine of %s was still waiting for a P after %s", func->name,
            nanos_label(func->starved).text);
        label = "";
    }
}

void write_summary_text(FILE *stream, const Model *model, bool ascii)
{
    const Page page = {stream, ascii};
    Summary summary = summary_of(model, model->now);
    write_heading(&page, &summary, model);
    if (summary.is_watched) {
        write_watched(&page, &summary, model);
    } else {
        write_settings(&page, &summary.settings);
        write_totals(&page, &summary);
        write_stops(&page, &summary);
    }
    if (model->totals.created > 0 && summary_knows(&summary, func_figures)) {
        write_starved(&page, &summary);
        write_funcs(&page, &summary, model);
    }
    summary_free(&summary);
}
