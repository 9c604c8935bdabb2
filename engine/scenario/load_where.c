/* The `where FIELD=VALUE...` that narrows a cue. */
#include "engine/scenario/loader.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "engine/base/literal.h"
#include "engine/base/memory.h"
#include "engine/report/fields.h"

static const char FUNC[] = "func";

/* A Go program's names are not known until it runs. */
static bool read_name(const Loader *loader, const Symbols *names, const char *what,
                      Condition *condition)
{
    uint32_t index = 0;
    const bool valid = loader->scenario->is_go ||
                       symbols_require(names, what, condition->word, &index, loader->problem);
    condition->number = index;
    condition->is_name = true;
    return valid;
}

/* A P, an M or a G may have its letter. */
static bool read_number(const Loader *loader, Condition *condition)
{
    const char *text = condition->word;
    text += text[0] && strchr("PMG", toupper((uint8_t)text[0])) && isdigit((uint8_t)text[1]);
    return literal_number(text, condition->field, 0, INT64_MAX, &condition->number,
                          loader->problem);
}

static bool read_choice(const Loader *loader, const char *const *words, size_t count,
                        Condition *condition)
{
    size_t index = 0;
    const bool valid =
        literal_choice(condition->word, condition->field, words, count, &index, loader->problem);
    condition->number = (int64_t)index;
    return valid;
}

static bool read_value(const Loader *loader, FieldShape shape, Condition *condition)
{
    static const char *const flags[] = {"no", "yes"};
    switch (shape.kind) {
    case SHAPE_NUMBER:
        return read_number(loader, condition);
    case SHAPE_TIME:
        return literal_duration(condition->word, &condition->number, loader->problem);
    case SHAPE_FLAG:
        return read_choice(loader, flags, COUNT_OF(flags), condition);
    case SHAPE_CHOICE:
        return read_choice(loader, shape.words, shape.word_count, condition);
    case SHAPE_FUNC:
        return read_name(loader, &loader->scenario->func_names, "function", condition);
    case SHAPE_CHAN:
        return read_name(loader, &loader->chans, "channel", condition);
    case SHAPE_MUTEX:
        return read_name(loader, &loader->mutexes, "mutex", condition);
    case SHAPE_WORD:
        return true;
    case SHAPE_LIST:
        break;
    }
    return problem_set(loader->problem, "%s is a list, so it cannot narrow a cue",
                       condition->field);
}

/* An event about a goroutine can be narrowed by that goroutine's function too. */
static bool read_condition(Loader *loader, EventKind event, Condition *condition)
{
    Field fields[MAX_FIELDS];
    const char *names[MAX_FIELDS + 1];
    const size_t own = event_fields(&(Event){.kind = (uint8_t)event}, NULL, fields);
    size_t count = 0;
    for (; count < own; count++)
        names[count] = fields[count].name;
    if (field_find(fields, own, "g") && !field_find(fields, own, FUNC))
        names[count++] = FUNC;

    size_t index = 0;
    if (!literal_choice(scan_word(&loader->scanner).text, "field", names, count, &index,
                        loader->problem))
        return false;
    *condition = (Condition){.field = names[index], .of_goroutine = index == own};
    if (!scan_accept(&loader->scanner, "=") || scan_is_done(&loader->scanner))
        return problem_set(loader->problem, "%s needs a value; write %s=VALUE", condition->field,
                           condition->field);
    const Word value = scan_word(&loader->scanner);
    text_copy(condition->word, sizeof condition->word, value.text);
    return loader_check_filled(loader, scanner_on(value.text)) &&
           read_value(loader,
                      index == own ? (FieldShape){.kind = SHAPE_FUNC} : field_shape(event, index),
                      condition);
}

static bool condition_is_next(const Loader *loader)
{
    Scanner ahead = loader->scanner;
    (void)scan_word(&ahead);
    return scan_accept(&ahead, "=");
}

bool load_where(Loader *loader, Cue *cue)
{
    if (!scan_accept(&loader->scanner, "where"))
        return true;
    if (scan_is_done(&loader->scanner))
        return problem_set(loader->problem, "'where' needs a field and a value, as in where p=0");
    do {
        cue->conditions =
            memory_resize(cue->conditions, cue->condition_count + 1, sizeof(Condition));
        if (!read_condition(loader, cue->event, &cue->conditions[cue->condition_count++]))
            return false;
    } while (condition_is_next(loader) ||
             (scan_accept(&loader->scanner, "and") && !scan_is_done(&loader->scanner)));
    return true;
}
