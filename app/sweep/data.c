/* The results for other programs: CSV and JSON. */
#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/sweep/report.h"
#include "engine/base/fatal.h"
#include "engine/base/version.h"
#include "engine/report/fields.h"

static const Ending ENDINGS[] = {END_DONE, END_TIME, END_DEADLOCK, END_LIMIT, END_PANIC};

/* A spreadsheet takes a field that starts with one of "=+-@" for a formula, quoted or not, unless
 * an apostrophe comes first. */
static void write_field(FILE *stream, const char *raw)
{
    char buffer[4 * MAX_TEXT];
    Text text = TEXT_IN(buffer);
    text_add_printable(&text, raw, strlen(raw));
    const char first = buffer[strspn(buffer, " ")];
    const bool quoted = strpbrk(buffer, "\",;") != NULL;
    fprintf(stream, "%s%s", quoted ? "\"" : "", first && strchr("=+-@", first) ? "'" : "");
    for (const char *at = buffer; *at; at++) {
        if (*at == '"')
            fputc('"', stream);
        fputc(*at, stream);
    }
    fputs(quoted ? "\"," : ",", stream);
}

/* Times are whole nanoseconds, and counts whole where they can be. */
static double rounded(const Measure *measure, double value)
{
    return measure->figure->type == FIGURE_TIME ? round(value) : round(value * 1e6) / 1e6;
}

static void write_csv_row(const Sweep *sweep, const Variant *variant, FILE *stream)
{
    for (size_t i = 0; i < sweep->axis_count; i++)
        write_field(stream, variant->values[i]);
    fprintf(stream, "%" PRIu64, sweep->runs);
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        fprintf(stream, ",%" PRIu64, variant->endings[ENDINGS[i]]);
    for (size_t i = 0; i < sweep->measure_count; i++) {
        for (Statistic which = 0; which < STAT_COUNT; which++) {
            fputc(',', stream);
            if (variant->measured > 0)
                fprintf(stream, "%.15g",
                        rounded(&sweep->measures[i], variant->statistics[i].of[which]));
        }
    }
    fputc('\n', stream);
}

void sweep_write_csv(const Sweep *sweep, FILE *stream)
{
    for (size_t i = 0; i < sweep->axis_count; i++)
        write_field(stream, sweep->axes[i].key);
    fputs("runs", stream);
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        fprintf(stream, ",%s", ending_name(ENDINGS[i]));
    for (size_t i = 0; i < sweep->measure_count; i++)
        for (Statistic which = 0; which < STAT_COUNT; which++)
            fprintf(stream, ",%s.%s", sweep->measures[i].path, statistic_name(which));
    fputc('\n', stream);
    for (size_t i = 0; i < sweep->variant_count; i++)
        write_csv_row(sweep, &sweep->variants[i], stream);
}

static void put(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) != 0)
        fatal("out of memory while writing the sweep");
}

static json_t *number_json(double value)
{
    return value == floor(value) ? json_integer((json_int_t)value) : json_real(value);
}

/* A whole number is one in JSON too. */
static json_t *value_json(const char *value)
{
    enum { MOST_DIGITS = 16 };
    const size_t length = strlen(value);
    if (strspn(value, "0123456789") == length && length <= MOST_DIGITS &&
        (value[0] != '0' || length == 1))
        return json_integer(strtoll(value, NULL, 10));
    char buffer[4 * MAX_TEXT];
    Text text = TEXT_IN(buffer);
    text_add_printable(&text, value, length);
    return json_string(buffer);
}

static json_t *variant_json(const Sweep *sweep, const Variant *variant)
{
    const Scenario *scenario = variant->scenario;
    json_t *values = json_object();
    for (size_t i = 0; i + sweep->over_parts < sweep->axis_count; i++)
        put(values, sweep->axes[i].key, value_json(variant->values[i]));
    json_t *ended = json_object();
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        put(ended, ending_name(ENDINGS[i]), json_integer((json_int_t)variant->endings[ENDINGS[i]]));
    json_t *figures = json_object();
    for (size_t i = 0; i < sweep->measure_count; i++) {
        const Measure *measure = &sweep->measures[i];
        json_t *statistics = variant->measured > 0 ? json_object() : json_null();
        for (Statistic which = 0; variant->measured > 0 && which < STAT_COUNT; which++)
            put(statistics, statistic_name(which),
                number_json(rounded(measure, variant->statistics[i].of[which])));
        put(figures, measure->path, statistics);
    }
    return json_pack("{so ss sI so so}", "values", values, "part",
                     scenario->part_count > 0 ? scenario->parts[scenario->part] : "", "seed",
                     (json_int_t)scenario->settings.seed, "ended", ended, "figures", figures);
}

void sweep_write_json(const Sweep *sweep, FILE *stream)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < sweep->variant_count; i++)
        REQUIRE(json_array_append_new(rows, variant_json(sweep, &sweep->variants[i])) == 0);
    json_t *object = json_pack("{ss ss sI sb so}", "version", GMPSCOPE_VERSION, "scenario",
                               sweep->variants[0].scenario->name, "runs", (json_int_t)sweep->runs,
                               "interrupted", sweep->interrupted, "rows", rows);
    const bool written = json_dumpf(object, stream, JSON_REAL_PRECISION(15)) == 0;
    REQUIRE(written || ferror(stream));
    fputc('\n', stream);
    json_decref(object);
}
