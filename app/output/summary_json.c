/* The JSON summary: the tables of summary.h, turned into a tree along their dotted paths. */
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "app/output/writers.h"
#include "engine/base/fatal.h"
#include "engine/base/version.h"
#include "engine/report/fields.h"
#include "engine/report/summary.h"

/* jansson's calls take a NULL from an allocation that failed, and fail in turn. */
static void need(int result)
{
    if (result != 0) {
        fatal("out of memory while writing the summary");
    }
}

static json_t *setting_json(const Settings *settings, SettingId id)
{
    const Field field = setting_field(id, settings_get(settings, id));
    if (field.type == FIELD_DECIMAL) {
        return json_real((double)field.number / (double)SECOND);
    }
    return field.type == FIELD_WORD ? json_string(field.word) : json_integer(field.number);
}

static json_t *counts_json(const uint64_t *counts, size_t length)
{
    json_t *array = json_array();
    for (size_t i = 0; i < length; i++) {
        need(json_array_append_new(array, json_integer((json_int_t)counts[i])));
    }
    return array;
}

static json_t *figure_json(const Figure *figure, const void *record)
{
    const void *value = figure_in(figure, record);
    switch (figure->type) {
    case FIGURE_COUNT:
        return json_integer((json_int_t)(*(const uint64_t *)value));
    case FIGURE_TIME:
        return json_integer(*(const Nanos *)value);
    case FIGURE_SHARE:
        return isfinite(*(const double *)value) ? json_real(*(const double *)value) : json_null();
    case FIGURE_FLAG:
        return json_boolean(*(const bool *)value);
    case FIGURE_WORD:
        return json_string(value);
    case FIGURE_FACES:
        return counts_json(value, DIE_FACES);
    case FIGURE_SETTING:
        return setting_json(&((const Summary *)record)->settings, (SettingId)figure->offset);
    }
    return json_null();
}

static json_t *child(json_t *object, const char *key, size_t length)
{
    if (!json_object_getn(object, key, length)) {
        need(json_object_setn_new(object, key, length, json_object()));
    }
    return json_object_getn(object, key, length);
}

/* The figures of one function, or of the whole run if `func` is NULL. */
static void add_figures(json_t *object, const Figure *table, const Summary *summary,
                        const FuncSummary *func)
{
    const void *record = func ? (const void *)func : summary;
    for (const Figure *figure = table; figure->path; figure++) {
        json_t *parent = object;
        const char *key = figure->path;
        for (const char *dot; (dot = strchr(key, '.')) != NULL; key = dot + 1) {
            parent = child(parent, key, (size_t)(dot - key));
        }
        const bool known = func ? summary_knows_of_func(summary, func, figure->path)
                                : summary_knows(summary, figure);
        need(json_object_set_new(parent, key, known ? figure_json(figure, record) : json_null()));
    }
}

json_t *summary_json(const Summary *summary)
{
    json_t *object = json_pack("{ss}", "version", GMPSCOPE_VERSION);
    add_figures(object, run_figures, summary, NULL);

    json_t *settings = child(object, "settings", strlen("settings"));
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        if (!setting_info(id)->screen) {
            need(json_object_set_new(settings, setting_info(id)->name,
                                     setting_json(&summary->settings, id)));
        }
    }
    json_t *funcs = child(object, "funcs", strlen("funcs"));
    for (size_t i = 0; i < summary->func_count; i++) {
        const FuncSummary *func = &summary->funcs[i];
        if (func->created + func->found > 0) {
            add_figures(child(funcs, func->name, strlen(func->name)), func_figures, summary, func);
        }
    }
    if (summary->is_watched) {
        add_figures(object, watched_figures, summary, NULL);
        need(json_object_set_new(object, "settings", json_null()));
    }
    if (!summary_knows(summary, func_figures)) {
        need(json_object_set_new(object, "funcs", json_null()));
    }
    return object;
}

void write_summary_json(FILE *stream, const Model *model)
{
    Summary last = summary_of(model, model->now);
    json_t *object = summary_json(model->earlier_count > 0 ? &model->earlier[0] : &last);
    if (model_is_probed(model))
        need(json_object_set_new(object, "go", json_string(model->program.go)));
    if (last.part[0] != '\0') {
        json_t *parts = json_array();
        for (size_t i = 0; i < model->earlier_count; i++) {
            need(json_array_append_new(parts, summary_json(&model->earlier[i])));
        }
        need(json_array_append_new(parts, summary_json(&last)));
        need(json_object_set_new(object, "parts", parts));
    }
    const int result = json_dumpf(object, stream, JSON_REAL_PRECISION(6));
    need(ferror(stream) ? 0 : result);
    fputc('\n', stream);
    json_decref(object);
    summary_free(&last);
}
