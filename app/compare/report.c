#include "app/compare/report.h"

#include <errno.h>
#include <jansson.h>

#include "app/cli/interrupt.h"
#include "app/compare/comparison_source.h"
#include "app/output/headless.h"
#include "app/output/writers.h"
#include "app/source/endless.h"
#include "app/source/loop.h"
#include "engine/base/fatal.h"
#include "engine/base/version.h"
#include "engine/report/sentence.h"
#include "views/canvas/draw.h"

enum { PAGE_WIDTH = 78 };

typedef struct {
    Sink sink;
    const Comparison *comparison;
    const Options *options;
} Report;

static void write_wrapped(const Report *report, const char *text)
{
    for (const char *rest = text; *rest;) {
        char line[MAX_TEXT];
        Text out = TEXT_IN(line);
        const char *start = rest;
        text_add_bytes(&out, start, (size_t)(wrap_line(start, PAGE_WIDTH, &rest) - start));
        write_line(stdout, line, report->options->ascii);
    }
}

static void write_event(Sink *sink, const Source *source, const Event *event)
{
    write_event_json_on_side(stdout, event, source->model,
                             side_letter(comparison_source_side(source)));
    sink->failed = ferror(stdout);
}

static void narrate(Sink *sink, const Source *source, const Event *event)
{
    const Report *report = (const Report *)sink;
    const Model *model = source->model;
    if (event_weight(event) == WEIGHT_QUIET && event->kind != EV_PRINT)
        return;
    char line[3 * MAX_TEXT];
    Text text = TEXT_IN(line);
    text_addf(&text, "%s %9s  ", side_letter(comparison_source_side(source)),
              nanos_stamp(event->t).text);
    if (event->kind == EV_END)
        sentence_ending(&text, model);
    else if (event->kind == EV_PRINT)
        text_add(&text, event->text);
    else
        sentence_write(&text, &model->last, model);
    write_line(stdout, line, report->options->ascii && event->kind != EV_PRINT);
    sink->failed = ferror(stdout);
}

static void add_spaces(Text *line, int32_t count)
{
    text_addf(line, "%*s", int_max(count, 0), "");
}

static void write_table(const Report *report)
{
    enum { FIRST_ROWS = 4, LEAST_COLUMN = 8 };
    const Comparison *comparison = report->comparison;
    const Measures measures = comparison_measures(comparison);
    const char *rows[FIRST_ROWS + MOST_MEASURES][1 + MOST_SIDES] = {
        {""}, {"ended"}, {"elapsed"}, {"goroutines finished"}};
    Summary summaries[MOST_SIDES];
    Label elapsed[MOST_SIDES];
    Label finished[MOST_SIDES];
    for (int32_t side = 0; side < comparison->count; side++) {
        summaries[side] =
            summary_of(comparison->sides[side].model, comparison->sides[side].model->now);
        elapsed[side] = nanos_label(summaries[side].elapsed);
        finished[side] = count_label(summaries[side].totals.finished);
        rows[0][1 + side] = comparison->sides[side].label;
        rows[1][1 + side] = summaries[side].ended;
        rows[2][1 + side] = elapsed[side].text;
        rows[3][1 + side] = finished[side].text;
        for (size_t i = 0; i < measures.count; i++) {
            rows[FIRST_ROWS + i][0] = measures.items[i].name;
            rows[FIRST_ROWS + i][1 + side] = measures.items[i].shown[side].text;
        }
    }
    int32_t widths[1 + MOST_SIDES] = {0, LEAST_COLUMN, LEAST_COLUMN, LEAST_COLUMN, LEAST_COLUMN};
    for (size_t i = 0; i < FIRST_ROWS + measures.count; i++)
        for (int32_t column = 0; column <= comparison->count; column++)
            widths[column] = int_max(widths[column], text_width(rows[i][column]));
    for (size_t i = 0; i < FIRST_ROWS + measures.count; i++) {
        char line[MAX_TEXT];
        Text text = TEXT_IN(line);
        text_addf(&text, "  %s", rows[i][0]);
        add_spaces(&text, widths[0] - text_width(rows[i][0]));
        for (int32_t column = 1; column <= comparison->count; column++) {
            add_spaces(&text, 3 + widths[column] - text_width(rows[i][column]));
            text_add(&text, rows[i][column]);
        }
        write_line(stdout, line, report->options->ascii);
    }
    for (int32_t side = 0; side < comparison->count; side++)
        summary_free(&summaries[side]);
}

static void write_verdict(const Report *report, const Verdict *verdict, const ComparisonPlan *plan)
{
    char advice[2 * MAX_TEXT];
    Text text = TEXT_IN(advice);
    text_addf(&text, "%s: --seed tries another, and 'gmpscope sweep' hundreds.", verdict->caveat);
    bool timed_out = false;
    for (int32_t side = 0; side < plan->count; side++)
        timed_out |= report->comparison->sides[side].model->ending == END_TIME;
    if (plan->duration != report->options->duration && timed_out)
        text_addf(&text,
                  "\nA run that may never end is stopped after %s; --for sets another limit.",
                  nanos_label(plan->duration).text);
    putchar('\n');
    write_wrapped(report, verdict->result);
    write_wrapped(report, verdict->differences);
    write_wrapped(report, advice);
}

static json_t *side_json(const Comparison *comparison, int32_t side)
{
    Summary summary = summary_of(comparison->sides[side].model, comparison->sides[side].model->now);
    json_t *object = json_pack("{ss ss so}", "side", side_letter(side), "label",
                               comparison->sides[side].label, "summary", summary_json(&summary));
    summary_free(&summary);
    return object;
}

static void write_json(const Comparison *comparison, const Verdict *verdict)
{
    static const char *const outcomes[] = {
        [VERDICT_OPEN] = "open",         [VERDICT_WON] = "won",   [VERDICT_TIE] = "tie",
        [VERDICT_WALKOVER] = "walkover", [VERDICT_NONE] = "none",
    };
    const bool timed = verdict->kind == VERDICT_WON || verdict->kind == VERDICT_TIE;
    json_t *sides = json_array();
    for (int32_t side = 0; side < comparison->count; side++)
        if (json_array_append_new(sides, side_json(comparison, side)) != 0)
            fatal("out of memory while writing the verdict");
    json_t *object = json_pack(
        "{ss ss ss? so ss ss so}", "version", GMPSCOPE_VERSION, "outcome", outcomes[verdict->kind],
        "winner", verdict->winner == NO_SIDE ? NULL : side_letter(verdict->winner), "margin_ns",
        timed ? json_integer(verdict->margin) : json_null(), "verdict", verdict->result,
        "differences", verdict->differences, "sides", sides);
    if (!object)
        fatal("out of memory while writing the verdict");
    (void)json_dumpf(object, stdout, JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(object);
}

static void write_ending(const Report *report, const ComparisonPlan *plan)
{
    const Verdict verdict = comparison_verdict(report->comparison);
    const Format format = report->options->format;
    if (format == FORMAT_JSON)
        write_json(report->comparison, &verdict);
    if (format == FORMAT_TEXT) {
        printf("--- %s ---\n", plan->title);
        write_table(report);
    }
    if (format == FORMAT_TEXT || format == FORMAT_LOG)
        write_verdict(report, &verdict, plan);
}

static Status tell_failures(const Comparison *comparison, const ComparisonPlan *plan)
{
    Status status = STATUS_FINE;
    for (int32_t side = 0; side < comparison->count; side++) {
        Problem cause;
        Problem problem;
        if (!headless_run_failed(comparison->sides[side].model, plan_scenario(plan, side)->file,
                                 &cause))
            continue;
        problem_set(&problem, "with %s: %s", plan->labels[side], cause.message);
        problem_at(&problem, cause.file, cause.line);
        problem_print(&problem, stderr);
        status = STATUS_FAILED;
    }
    return status;
}

Status report_run(const ComparisonPlan *plan, const Options *options)
{
    const bool log = options->format == FORMAT_LOG;
    Source *source = comparison_source_new(plan, log ? MODEL_NOTES : MODEL_FIGURES, false);
    Report report = {{.after = log                                ? narrate
                               : options->format == FORMAT_EVENTS ? write_event
                                                                  : NULL,
                      .most_events = ENDLESS_EVENTS},
                     .options = options};
    for (int32_t side = 0; log && side < plan->count; side++)
        printf(side + 1 < plan->count ? "%s is %s, " : "and %s is %s.\n", side_letter(side),
               plan->labels[side]);

    interrupt_catch();
    const LoopEnd end = loop_run(source, &report.sink);
    report.comparison = comparison_of(source);
    if (!ferror(stdout) && end != LOOP_ENDLESS && end != LOOP_BROKEN)
        write_ending(&report, plan);
    const int error = fflush(stdout) == 0 && !ferror(stdout) ? 0 : errno;
    interrupt_tell_write_error(error);
    Status status = tell_failures(report.comparison, plan);
    if (end == LOOP_ENDLESS) {
        Problem problem;
        endless_refuse(plan_scenario(plan, comparison_source_side(source))->file, ENDLESS_EVENTS,
                       &problem);
        status = status_refuse(&problem);
    }
    interrupt_release();
    source_free(source);
    return error == 0 ? status : STATUS_FAILED;
}
