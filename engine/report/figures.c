#include "engine/report/figures.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "engine/base/memory.h"
#include "engine/report/fields.h"
#include "engine/report/summary.h"

enum { MAX_PATH = 3 * MAX_NAME };

typedef struct {
    char **items;
    size_t count, capacity;
} Names;

/* An event's fields, and those that only a cue has: its time, and how many Gs it moves. */
static size_t cue_fields(const Event *event, const Model *model, Field fields[MAX_FIELDS + 3])
{
    size_t count = event_fields(event, model, fields);
    fields[count++] = (Field){"t", FIELD_TIME, event->t, NULL, NULL};
    fields[count++] = (Field){"ev", FIELD_WORD, 0, event_name(event->kind), NULL};
    if (event_payload(event->kind) == PAYLOAD_GS)
        fields[count++] = (Field){"count", FIELD_NUMBER, event->count, NULL, NULL};
    return count;
}

bool figure_of_event(Text *out, const char *name, const Event *event, const Model *model)
{
    Field fields[MAX_FIELDS + 3];
    const Field *field = field_find(fields, cue_fields(event, model, fields), name);
    if (field)
        field_write(out, field);
    return field != NULL;
}

/* What follows "HEAD." at the start of the path, or NULL. */
static const char *after_prefix(const char *path, const char *head)
{
    const size_t length = strlen(head);
    return strncasecmp(path, head, length) == 0 && path[length] == '.' ? path + length + 1 : NULL;
}

/* A figure's name in a cue is its path without "_ns". */
static void add_cue_name(Text *out, const char *path)
{
    const char *unit = strstr(path, "_ns");
    text_add_bytes(out, path, unit ? (size_t)(unit - path) : strlen(path));
    text_add(out, unit ? unit + strlen("_ns") : "");
}

static const Figure *find_figure(const Figure *table, const char *name)
{
    for (const Figure *figure = table; figure->path; figure++) {
        char buffer[MAX_NAME];
        Text own = TEXT_IN(buffer);
        add_cue_name(&own, figure->path);
        if (strcasecmp(name, buffer) == 0)
            return figure;
    }
    return NULL;
}

/* The figure of the run, or the setting, that has this name; its path is NULL if there is none. */
static Figure find_run_figure(const char *name)
{
    const char *key = after_prefix(name, "settings");
    for (size_t id = 0; key && id < SETTING_COUNT; id++) {
        const SettingInfo *info = setting_info((SettingId)id);
        if (!info->screen && strcasecmp(key, info->name) == 0)
            return (Figure){info->name, FIGURE_SETTING, id, 0};
    }
    const Figure *figure = find_figure(run_figures, name);
    return figure ? *figure : (Figure){0};
}

static const Figure *find_func_figure(const char *name, const char *func)
{
    const char *rest = after_prefix(name, "funcs");
    rest = rest ? after_prefix(rest, func) : NULL;
    return rest ? find_figure(func_figures, rest) : NULL;
}

static void add_figure(Text *out, const Figure *figure, const void *record)
{
    const void *value = figure_in(figure, record);
    const SettingId id = (SettingId)figure->offset;
    switch (figure->type) {
    case FIGURE_COUNT:
    case FIGURE_FACES:
        for (size_t i = 0; i < (figure->type == FIGURE_FACES ? DIE_FACES : 1); i++)
            text_addf(out, "%s%s", i > 0 ? " " : "",
                      count_label(((const uint64_t *)value)[i]).text);
        break;
    case FIGURE_TIME:
        text_add(out, nanos_label(*(const Nanos *)value).text);
        break;
    case FIGURE_SHARE:
        text_add(out, share_label(*(const double *)value).text);
        break;
    case FIGURE_FLAG:
        text_add(out, *(const bool *)value ? "yes" : "no");
        break;
    case FIGURE_WORD:
        text_add(out, value);
        break;
    case FIGURE_SETTING:
        text_add(out,
                 setting_label(id, settings_get(&((const Summary *)record)->settings, id)).text);
        break;
    }
}

static bool add_from_summary(Text *out, const char *name, const Summary *summary)
{
    if (!name)
        return false;
    const Figure figure = find_run_figure(name);
    if (figure.path) {
        add_figure(out, &figure, summary);
        return true;
    }
    for (size_t i = 0; i < summary->func_count; i++) {
        const Figure *of_func = find_func_figure(name, summary->funcs[i].name);
        if (of_func) {
            add_figure(out, of_func, &summary->funcs[i]);
            return true;
        }
    }
    return false;
}

enum { SYNC_FIELDS = 6 };

/* Returns how many there are. */
static size_t sync_fields(const ModelSync *sync, bool is_mutex, Nanos now,
                          Field fields[SYNC_FIELDS])
{
    size_t count = 0;
    if (is_mutex) {
        fields[count++] = (Field){"holder", sync->holder == NO_G ? FIELD_NONE : FIELD_NUMBER,
                                  sync->holder, NULL, NULL};
        fields[count++] = (Field){"waiters", FIELD_NUMBER, sync->lockers.length, NULL, NULL};
    } else {
        fields[count++] = (Field){"len", FIELD_NUMBER, sync->buffered, NULL, NULL};
        fields[count++] = (Field){"cap", FIELD_NUMBER, sync->capacity, NULL, NULL};
        fields[count++] = (Field){"senders", FIELD_NUMBER, sync->senders.length, NULL, NULL};
        fields[count++] = (Field){"receivers", FIELD_NUMBER, sync->receivers.length, NULL, NULL};
        fields[count++] = (Field){"closed", FIELD_FLAG, sync->closed, NULL, NULL};
    }
    fields[count++] = (Field){"blocked", FIELD_TIME, blocked_time(&sync->blocked, now), NULL, NULL};
    return count;
}

static bool add_from_sync(Text *out, const char *path, const Model *model, Nanos now)
{
    const SyncTable *const tables[] = {&model->chans, &model->mutexes};
    const char *dot = strrchr(path, '.');
    char buffer[MAX_PATH];
    Text owner = TEXT_IN(buffer);
    text_add_bytes(&owner, path, dot ? (size_t)(dot - path) : 0);
    for (size_t t = 0; t < COUNT_OF(tables); t++) {
        for (size_t i = 0; i < tables[t]->count; i++) {
            const ModelSync *sync = &tables[t]->items[i];
            const char *name = dot && name_answers_to(sync->name, buffer) ? dot + 1 : NULL;
            Field fields[SYNC_FIELDS];
            const Field *field =
                name ? field_find(fields, sync_fields(sync, t == 1, now, fields), name) : NULL;
            if (field) {
                field_write(out, field);
                return true;
            }
        }
    }
    return false;
}

bool figure_names_sync(const char *name, const FigureScope *scope)
{
    Field fields[SYNC_FIELDS];
    const char *dot = scope->any_sync ? strrchr(name, '.') : NULL;
    for (int32_t is_mutex = 0; dot && is_mutex < 2; is_mutex++)
        if (field_find(fields, sync_fields(&(ModelSync){0}, is_mutex, 0, fields), dot + 1))
            return true;
    for (size_t i = 0; i < scope->chan_count + scope->mutex_count; i++) {
        const bool is_mutex = i >= scope->chan_count;
        const char *rest =
            after_prefix(name, is_mutex ? scope->mutexes[i - scope->chan_count] : scope->chans[i]);
        if (rest && field_find(fields, sync_fields(&(ModelSync){0}, is_mutex, 0, fields), rest))
            return true;
    }
    return false;
}

bool figure_of_run(Text *out, const char *path, const Model *model, Nanos now)
{
    Summary summary = summary_of(model, now);
    bool found = add_from_summary(out, path, &summary) ||
                 add_from_summary(out, after_prefix(path, summary.part), &summary);
    summary_free(&summary);
    for (size_t i = 0; !found && i < model->earlier_count; i++) {
        found =
            add_from_summary(out, after_prefix(path, model->earlier[i].part), &model->earlier[i]);
    }
    return found || add_from_sync(out, path, model, now);
}

static bool in_summary(const char *name, const FigureScope *scope)
{
    bool found = name && find_run_figure(name).path;
    for (size_t i = 0; name && !found && i < scope->func_count; i++)
        found = find_func_figure(name, scope->funcs[i]) != NULL;
    return found;
}

static void add_candidate(Names *names, const char *part, const char *group, const char *func,
                          const char *path)
{
    char buffer[MAX_PATH];
    Text name = TEXT_IN(buffer);
    const char *const heads[] = {part, group, func};
    for (size_t i = 0; i < COUNT_OF(heads); i++)
        text_addf(&name, "%s%s", heads[i] ? heads[i] : "", heads[i] ? "." : "");
    add_cue_name(&name, path);
    names->items = memory_reserve(names->items, &names->capacity, names->count + 1, sizeof(char *));
    names->items[names->count++] = memory_copy_text(buffer);
}

static void add_summary_candidates(Names *names, const char *part, const FigureScope *scope)
{
    enum { MOST_FUNCS = 64 };
    for (const Figure *figure = run_figures; figure->path; figure++)
        add_candidate(names, part, NULL, NULL, figure->path);
    for (size_t id = 0; id < SETTING_COUNT; id++)
        if (!setting_info((SettingId)id)->screen)
            add_candidate(names, part, "settings", NULL, setting_info((SettingId)id)->name);
    for (size_t i = 0; i < scope->func_count && i < MOST_FUNCS; i++)
        for (const Figure *figure = func_figures; figure->path; figure++)
            add_candidate(names, part, "funcs", scope->funcs[i], figure->path);
}

static void add_sync_candidates(Names *names, const char *sync, bool is_mutex)
{
    Field fields[SYNC_FIELDS];
    const size_t count = sync ? sync_fields(&(ModelSync){0}, is_mutex, 0, fields) : 0;
    for (size_t i = 0; i < count; i++)
        add_candidate(names, sync, NULL, NULL, fields[i].name);
}

/* Suggests the nearest name. Of the parts, it tries only the one nearest to the name's first word.
 */
static bool refuse_unknown(const char *name, const Field *fields, size_t field_count,
                           const FigureScope *scope, Problem *problem)
{
    Names names = {0};
    for (size_t i = 0; i < field_count; i++)
        add_candidate(&names, NULL, NULL, NULL, fields[i].name);
    if (!scope->event_only) {
        char buffer[MAX_NAME];
        Text head = TEXT_IN(buffer);
        text_add_bytes(&head, name, strcspn(name, "."));
        const char *part = nearest_word(buffer, scope->parts, scope->part_count);
        add_sync_candidates(&names, nearest_word(buffer, scope->chans, scope->chan_count), false);
        add_sync_candidates(&names, nearest_word(buffer, scope->mutexes, scope->mutex_count), true);
        add_summary_candidates(&names, NULL, scope);
        if (part)
            add_summary_candidates(&names, part, scope);
    }
    problem_unknown(problem, "figure", name, (const char *const *)names.items, names.count);
    for (size_t i = 0; i < names.count; i++)
        free(names.items[i]);
    free(names.items);
    return false;
}

bool figure_check(const char *name, const FigureScope *scope, Problem *problem)
{
    Field fields[MAX_FIELDS + 3];
    const Event sample = {.kind = (uint8_t)scope->event};
    const size_t count = scope->event < EV_KIND_COUNT ? cue_fields(&sample, NULL, fields) : 0;
    if (field_find(fields, count, name))
        return true;
    bool known = in_summary(name, scope) || figure_names_sync(name, scope);
    for (size_t i = 0; !known && i < scope->part_count; i++)
        known = in_summary(after_prefix(name, scope->parts[i]), scope);
    if (scope->event_only && (known || count == 0)) {
        return problem_set(problem,
                           "a command on the engine cannot use {%s}: only its event's fields, "
                           "such as {p} after `when steal`",
                           name);
    }
    return known || refuse_unknown(name, fields, count, scope, problem);
}
