#include "app/compare/report.h"

#include <errno.h>
#include <jansson.h>

#include "app/cli/interrupt.h"
#include "app/output/writers.h"
#include "engine/base/fatal.h"
#include "engine/base/version.h"
#include "engine/report/sentence.h"
#include "views/canvas/draw.h"

enum { PAGE_WIDTH = 78 };

typedef struct {
    const Race *race;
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

static void write_event(void *context, int32_t side, const Event *event)
{
    const Report *report = context;
    write_event_json_on_side(stdout, event, report->race->models[side], side_letter(side));
}

static void narrate(void *context, int32_t side, const Event *event)
{
    const Report *report = context;
    const Model *model = report->race->models[side];
    if (event_weight(event) == WEIGHT_QUIET && event->kind != EV_PRINT)
        return;
    char line[3 * MAX_TEXT];
    Text text = TEXT_IN(line);
    text_addf(&text, "%s %9s  ", side_letter(side), nanos_stamp(event->t).text);
    if (event->kind == EV_END)
        sentence_ending(&text, model);
    else if (event->kind == EV_PRINT)
        text_add(&text, event->text);
    else
        sentence_write(&text, &model->last, model);
    write_line(stdout, line, report->options->ascii && event->kind != EV_PRINT);
}

static void add_spaces(Text *line, int32_t count)
{
    text_addf(line, "%*s", int_max(count, 0), "");
}

static void write_table(const Report *report)
{
    enum { FIRST_ROWS = 4, LEAST_COLUMN = 8 };
    const Duel *duel = &report->race->duel;
    const Measures measures = duel_measures(duel);
    const char *rows[FIRST_ROWS + MOST_MEASURES][1 + SIDES] = {
        {""}, {"ended"}, {"elapsed"}, {"goroutines finished"}};
    Summary summaries[SIDES];
    Label elapsed[SIDES];
    Label finished[SIDES];
    for (int32_t side = 0; side < SIDES; side++) {
        summaries[side] = summary_of(duel->models[side], duel->models[side]->now);
        elapsed[side] = nanos_label(summaries[side].elapsed);
        finished[side] = count_label(summaries[side].totals.finished);
        rows[0][1 + side] = duel->labels[side];
        rows[1][1 + side] = summaries[side].ended;
        rows[2][1 + side] = elapsed[side].text;
        rows[3][1 + side] = finished[side].text;
        for (size_t i = 0; i < measures.count; i++) {
            rows[FIRST_ROWS + i][0] = measures.items[i].name;
            rows[FIRST_ROWS + i][1 + side] = measures.items[i].shown[side].text;
        }
    }
    int32_t widths[1 + SIDES] = {0, LEAST_COLUMN, LEAST_COLUMN};
    for (size_t i = 0; i < FIRST_ROWS + measures.count; i++)
        for (size_t column = 0; column <= SIDES; column++)
            widths[column] = int_max(widths[column], text_width(rows[i][column]));
    for (size_t i = 0; i < FIRST_ROWS + measures.count; i++) {
        char line[MAX_TEXT];
        Text text = TEXT_IN(line);
        text_addf(&text, "  %s", rows[i][0]);
        add_spaces(&text, widths[0] - text_width(rows[i][0]));
        for (size_t column = 1; column <= SIDES; column++) {
            add_spaces(&text, 3 + widths[column] - text_width(rows[i][column]));
            text_add(&text, rows[i][column]);
        }
        write_line(stdout, line, report->options->ascii);
    }
    for (int32_t side = 0; side < SIDES; side++)
        summary_free(&summaries[side]);
}

static void write_verdict(const Report *report, const Verdict *verdict, const Contest *contest)
{
    char advice[2 * MAX_TEXT];
    Text text = TEXT_IN(advice);
    text_addf(&text, "%s: --seed tries another, and 'gmpscope sweep' hundreds.", verdict->caveat);
    if (contest->duration != report->options->duration &&
        (report->race->models[0]->ending == END_TIME ||
         report->race->models[1]->ending == END_TIME))
        text_addf(&text,
                  "\nA run that may never end is stopped after %s; --for sets another limit.",
                  nanos_label(contest->duration).text);
    putchar('\n');
    write_wrapped(report, verdict->result);
    write_wrapped(report, verdict->differences);
    write_wrapped(report, advice);
}

static json_t *side_json(const Duel *duel, int32_t side)
{
    Summary summary = summary_of(duel->models[side], duel->models[side]->now);
    json_t *object = json_pack("{ss ss so}", "side", side_letter(side), "label", duel->labels[side],
                               "summary", summary_json(&summary));
    summary_free(&summary);
    return object;
}

static void write_json(const Duel *duel, const Verdict *verdict)
{
    static const char *const outcomes[] = {
        [VERDICT_OPEN] = "open",         [VERDICT_WON] = "won",   [VERDICT_TIE] = "tie",
        [VERDICT_WALKOVER] = "walkover", [VERDICT_NONE] = "none",
    };
    const bool timed = verdict->kind == VERDICT_WON || verdict->kind == VERDICT_TIE;
    json_t *object = json_pack("{ss ss ss? so ss ss s[oo]}", "version", GMPSCOPE_VERSION, "outcome",
                               outcomes[verdict->kind], "winner",
                               verdict->winner == NO_SIDE ? NULL : side_letter(verdict->winner),
                               "margin_ns", timed ? json_integer(verdict->margin) : json_null(),
                               "verdict", verdict->result, "differences", verdict->differences,
                               "sides", side_json(duel, 0), side_json(duel, 1));
    if (!object)
        fatal("out of memory while writing the verdict");
    (void)json_dumpf(object, stdout, JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(object);
}

static void write_ending(const Report *report, const Contest *contest)
{
    const Verdict verdict = duel_verdict(&report->race->duel);
    const Format format = report->options->format;
    if (format == FORMAT_JSON)
        write_json(&report->race->duel, &verdict);
    if (format == FORMAT_TEXT) {
        printf("--- %s ---\n", contest->title);
        write_table(report);
    }
    if (format == FORMAT_TEXT || format == FORMAT_LOG)
        write_verdict(report, &verdict, contest);
}

static Status tell_failures(const Race *race, const Contest *contest)
{
    Status status = STATUS_FINE;
    for (int32_t side = 0; side < SIDES; side++) {
        const Model *model = race->models[side];
        if (!duel_has_failed(&race->duel, side) && !model->violation[0])
            continue;
        char why[MAX_TEXT];
        Text text = TEXT_IN(why);
        if (model->violation[0])
            text_addf(&text, "bug: the scheduler broke an invariant at %s", model->violation);
        else
            sentence_ending(&text, model);
        Problem problem;
        problem_set(&problem, "with %s: %s", contest->labels[side], why);
        problem_at(&problem, contest_scenario(contest, side)->file, model->end_line);
        problem_print(&problem, stderr);
        status = STATUS_FAILED;
    }
    return status;
}

Status report_run(const Contest *contest, const Options *options)
{
    const bool log = options->format == FORMAT_LOG;
    Race race = race_start(contest, 0, log ? MODEL_NOTES : MODEL_FIGURES);
    Report report = {&race, options};
    race.context = &report;
    race.listener = log ? narrate : options->format == FORMAT_EVENTS ? write_event : NULL;
    if (log)
        printf("A is %s, and B is %s.\n", contest->labels[0], contest->labels[1]);

    interrupt_catch();
    bool going = true;
    while (going && !interrupt_came() && !(race.listener && ferror(stdout)))
        going = race_take(&race, NEVER) != NO_SIDE;
    race_call_off(&race, going ? END_QUIT : END_LIMIT);
    if (!ferror(stdout))
        write_ending(&report, contest);
    const int error = fflush(stdout) == 0 && !ferror(stdout) ? 0 : errno;
    interrupt_tell_write_error(error);
    const Status status = tell_failures(&race, contest);
    interrupt_release();
    race_stop(&race);
    return error == 0 ? status : STATUS_FAILED;
}
