#include "engine/event/sheet.h"

#include <string.h>

#include "engine/base/literal.h"

const char *const SHEET_KEYS[SHEET_KEY_COUNT] = {"name", "bonus", "guard", "advantage"};

static bool parse_name(Sheet *sheet, const char *value, Problem *problem)
{
    if (strlen(value) >= SHEET_NAME)
        return problem_set(problem, "a name may have 0 to %d bytes, and '%.40s' has %zu",
                           SHEET_NAME - 1, value, strlen(value));
    if (strpbrk(value, "\"#"))
        return problem_set(problem, "a name may hold neither \" nor #; for one with spaces, write "
                                    "name=\"Sir Robin\"");
    text_copy(sheet->name, sizeof sheet->name, value);
    return true;
}

static bool parse_modifier(int32_t *modifier, const char *key, const char *value, Problem *problem)
{
    static const char minus_sign[] = "−";
    const size_t minus = value[0] == '-'                                       ? 1
                         : strncmp(value, minus_sign, strlen(minus_sign)) == 0 ? strlen(minus_sign)
                                                                               : 0;
    const char *digits = value + (value[0] == '+' ? 1 : minus);
    int64_t size = 0;
    if (digits[0] < '0' || digits[0] > '9' ||
        !literal_number(digits, key, 0, MOST_MODIFIER, &size, problem))
        return problem_set(problem, "%s must be a whole number from %d to %d, not '%.40s'", key,
                           -MOST_MODIFIER, MOST_MODIFIER, value);
    *modifier = (int32_t)(minus > 0 ? -size : size);
    return true;
}

static bool parse_advantage(Sheet *sheet, const char *value, Problem *problem)
{
    int64_t rule = 0;
    const bool valid = setting_parse(SETTING_ADVANTAGE, value, &rule, problem);
    sheet->advantage = (AdvantageRule)rule;
    return valid;
}

bool sheet_parse(SheetEdit *edit, const char *key, const char *value, Problem *problem)
{
    size_t index = 0;
    if (!literal_choice(key, "sheet key", SHEET_KEYS, SHEET_KEY_COUNT, &index, problem))
        return false;
    edit->given |= 1U << index;
    Sheet *sheet = &edit->values;
    if (index == SHEET_KEY_NAME)
        return parse_name(sheet, value, problem);
    if (index == SHEET_KEY_ADVANTAGE)
        return parse_advantage(sheet, value, problem);
    return parse_modifier(index == SHEET_KEY_BONUS ? &sheet->bonus : &sheet->guard,
                          SHEET_KEYS[index], value, problem);
}

static bool gives(const SheetEdit *edit, SheetKey key)
{
    return edit->given >> key & 1;
}

void sheet_apply(Sheet *sheet, const SheetEdit *edit)
{
    if (gives(edit, SHEET_KEY_NAME))
        memcpy(sheet->name, edit->values.name, sizeof sheet->name);
    if (gives(edit, SHEET_KEY_BONUS))
        sheet->bonus = edit->values.bonus;
    if (gives(edit, SHEET_KEY_GUARD))
        sheet->guard = edit->values.guard;
    if (gives(edit, SHEET_KEY_ADVANTAGE))
        sheet->advantage = edit->values.advantage;
}

void sheet_write_command(Text *line, int32_t p, const SheetEdit *edit)
{
    const Sheet *sheet = &edit->values;
    text_addf(line, "sheet P%d", p);
    if (gives(edit, SHEET_KEY_NAME))
        text_addf(line, " name=\"%s\"", sheet->name);
    if (gives(edit, SHEET_KEY_BONUS))
        text_addf(line, " bonus=%d", sheet->bonus);
    if (gives(edit, SHEET_KEY_GUARD))
        text_addf(line, " guard=%d", sheet->guard);
    if (gives(edit, SHEET_KEY_ADVANTAGE))
        text_addf(line, " advantage=%s", setting_label(SETTING_ADVANTAGE, sheet->advantage).text);
}

Event sheet_event(const Sheet *sheet)
{
    return (Event){.kind = EV_SHEET,
                   .how = (uint8_t)sheet->advantage,
                   .value = sheet->bonus,
                   .other = sheet->guard,
                   .text = sheet->name};
}

AdvantageRule sheet_advantage(const Settings *settings, const Sheet *thief)
{
    if (settings->advantage == ADVANTAGE_OFF)
        return thief->advantage;
    return thief->advantage == ADVANTAGE_OFF || thief->advantage == settings->advantage
               ? settings->advantage
               : ADVANTAGE_OFF;
}

Settings sheet_rules(const Settings *settings, const Sheet *thief, const Sheet *victim)
{
    Settings rules = *settings;
    rules.dc += victim->guard - thief->bonus;
    rules.advantage = sheet_advantage(settings, thief);
    return rules;
}
