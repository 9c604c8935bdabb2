/* The house rules, and the keys that change them. */
#include <stdlib.h>

#include "views/dice/dice.h"
#include "views/setting_steps.h"

typedef struct {
    const char *keys, *name;
    const char *click, *click_first_key; /* the second is NULL where there is one key */
    SettingId setting;
    int32_t width; /* of its name and its widest usual value, so that the columns hold still */
    const char *meaning;
} Rule;

static const Rule RULES[] = {
    {"←→", "DC", "Right", "Left", SETTING_DC, 5, "the least that passes"},
    {"c", "crit", "c", NULL, SETTING_CRIT, 8, "a 20 takes the whole queue"},
    {"f", "fumble", "f", NULL, SETTING_FUMBLE, 10, "a 1 loses a turn"},
    {"a", "advantage", "a", NULL, SETTING_ADVANTAGE, 13, "one of two dice counts"},
    {"[]", "cost", "]", "[", SETTING_ROLL_COST, 10, "the time that a roll takes"},
    {"y", "you throw", "y", NULL, SETTING_DICE, 13, "a key, or a real die"},
    {"v", "victim", "v", NULL, SETTING_VICTIM, 14, "whom a thief tries"},
    {"o", "steal", "o", NULL, SETTING_STEAL, 12, "how much it takes"},
};

enum { RULE_COUNT = COUNT_OF(RULES), KEYS_WIDTH = 3, GAP = 2, MEANING_WIDTH = 26 };

/* The rules in each column, which are about as many in all. */
static int32_t rules_per_column(int32_t rows)
{
    return rows >= RULE_COUNT ? RULE_COUNT : int_clamp(rows, 1, RULE_COUNT / 2);
}

static int32_t column_width(int32_t first, int32_t count)
{
    int32_t width = 0;
    for (int32_t i = first; i < int_min(first + count, RULE_COUNT); i++)
        width = int_max(width, RULES[i].width);
    return KEYS_WIDTH + width;
}

int32_t rules_width(int32_t height, bool explained)
{
    const int32_t count = rules_per_column(height - 2);
    int32_t width = 4 - GAP;
    for (int32_t first = 0; first < RULE_COUNT; first += count)
        width += column_width(first, count) + GAP;
    return width + (explained && count == RULE_COUNT ? GAP + MEANING_WIDTH : 0);
}

static void draw_one(const Scene *scene, Rect line, const Rule *rule)
{
    int64_t value = setting_now(scene->state, scene->model, rule->setting);
    const bool is_switch = setting_info(rule->setting)->kind == VALUE_CHOICE &&
                           rule->setting != SETTING_VICTIM && rule->setting != SETTING_STEAL;
    if (rule->setting == SETTING_DICE)
        value = value == DICE_MANUAL ? DICE_ON : DICE_OFF;
    Pen pen = pen_at(scene->grid, line, 0);
    /* In ASCII the arrows would read as < and >, which are the keys for the bonus. */
    const char *keys = scene->grid->ascii && rule->setting == SETTING_DC ? "->" : rule->keys;
    pen_text(&pen, ROLE_HEADING | INK_BOLD, scene->state->bare ? "" : keys);
    pen_move(&pen, KEYS_WIDTH);
    if (rule->setting == SETTING_ADVANTAGE && value == ADVANTAGE_AGAINST) {
        pen_text(&pen, ROLE_BAD | INK_BOLD, "disadvantage");
    } else {
        pen_text(&pen, is_switch && !value ? ROLE_DIM : ROLE_TEXT, rule->name);
        pen_right(&pen,
                  !is_switch ? ROLE_TEXT | INK_BOLD
                  : value    ? ROLE_CRIT
                             : ROLE_DIM,
                  rule->setting == SETTING_ROLL_COST ? nanos_label(value).text
                                                     : setting_label(rule->setting, value).text);
    }
    grid_add_hotspot(scene->grid, line, "key %s", rule->click);
    if (rule->click_first_key)
        grid_add_hotspot(scene->grid, rect_part(line, 0, 0, 1, 1), "key %s", rule->click_first_key);
}

void rules_draw(const Scene *scene, Rect area)
{
    const int32_t count = rules_per_column(area.height - 2);
    const int32_t columns = (RULE_COUNT + count - 1) / count;
    const int32_t spare = area.width - rules_width(area.height, false);
    const int32_t gap = columns > 1 ? int_clamp(GAP + spare / (columns - 1), 2, 10) : GAP;
    area = draw_pane(scene->grid, area, ROLE_HEADING, "house rules", "");
    const int32_t pitch = dice_spread_rows(&area, count);
    for (int32_t first = 0; first < RULE_COUNT; first += count) {
        const int32_t width = column_width(first, count);
        if (width > area.width)
            return;
        const Rect column = rect_cut_left(&area, width);
        rect_cut_left(&area, gap);
        for (int32_t i = 0; i < count && first + i < RULE_COUNT; i++) {
            draw_one(scene, rect_part(column, 0, i * pitch, width, 1), &RULES[first + i]);
            Pen pen = pen_at(scene->grid, area, i * pitch);
            if (columns == 1 && area.width >= MEANING_WIDTH)
                pen_text(&pen, ROLE_DIM, RULES[i].meaning);
        }
    }
}

static bool write_manual(const ViewState *state, const Model *model, Text *line, Problem *why_not)
{
    (void)state, (void)why_not;
    text_add(line, model->settings.dice == DICE_MANUAL ? "set dice on" : "set dice manual");
    return true;
}

/* Each of these edits the selected P's sheet. */
static bool write_edit(const ViewState *state, const Model *model, SheetKey key, int32_t change,
                       Text *line, Problem *why_not)
{
    const int32_t p = selected_proc(state, model);
    SheetEdit edit = {model->ps[p].sheet, 1U << key};
    int32_t *modifier = key == SHEET_KEY_BONUS ? &edit.values.bonus : &edit.values.guard;
    *modifier += change;
    edit.values.advantage = (edit.values.advantage + 1) % (ADVANTAGE_AGAINST + 1);
    if (abs(*modifier) > MOST_MODIFIER)
        return problem_set(why_not, "%s goes from %d to %d", SHEET_KEYS[key], -MOST_MODIFIER,
                           MOST_MODIFIER);
    sheet_write_command(line, p, &edit);
    return true;
}

#define SHEET_KEY_WRITER(name, key, change)                                                        \
    static bool name(const ViewState *state, const Model *model, Text *line, Problem *why_not)     \
    {                                                                                              \
        return write_edit(state, model, key, change, line, why_not);                               \
    }
SHEET_KEY_WRITER(write_more_bonus, SHEET_KEY_BONUS, 1)
SHEET_KEY_WRITER(write_less_bonus, SHEET_KEY_BONUS, -1)
SHEET_KEY_WRITER(write_more_guard, SHEET_KEY_GUARD, 1)
SHEET_KEY_WRITER(write_less_guard, SHEET_KEY_GUARD, -1)
SHEET_KEY_WRITER(write_own_advantage, SHEET_KEY_ADVANTAGE, 0)

static bool write_sheet(const ViewState *state, const Model *model, Text *line, Problem *why_not)
{
    (void)why_not;
    text_addf(line, ":sheet P%d ", selected_proc(state, model));
    return true;
}

// clang-format off
const KeyInfo RULES_KEYS[] = {
    {"Right", .setting = SETTING_DC, .step = STEP_UP, .label = "←→",
        .help = "Dice: lower or raise the DC"},
    {"Left", .setting = SETTING_DC, .step = STEP_DOWN},
    {"c", .setting = SETTING_CRIT, .step = STEP_ROUND, .label = "c",
        .help = "Dice: a natural 20 takes all"},
    {"f", .setting = SETTING_FUMBLE, .step = STEP_ROUND, .label = "f",
        .help = "Dice: a natural 1 is a fumble"},
    {"a", .setting = SETTING_ADVANTAGE, .step = STEP_ROUND, .label = "a",
        .help = "Dice: advantage, against or neither"},
    {"y", .write = write_manual, .label = "y", .help = "Dice: you throw, by enter or a real die"},
    {"]", .setting = SETTING_ROLL_COST, .step = STEP_UP, .label = "[]",
        .help = "Dice: make a roll quicker or slower"},
    {"[", .setting = SETTING_ROLL_COST, .step = STEP_DOWN},
    {"v", .setting = SETTING_VICTIM, .step = STEP_ROUND, .label = "v", .help = "Dice: whom a thief tries to rob"},
    {"o", .setting = SETTING_STEAL, .step = STEP_ROUND, .label = "o", .help = "Dice: how much a thief takes"},
    {"x", .write = write_sheet, .label = "x", .help = "Dice: edit the selected P's sheet"},
    {">", .write = write_more_bonus, .label = "<>", .help = "Dice: lower or raise its bonus"},
    {"<", .write = write_less_bonus},
    {")", .write = write_more_guard, .label = "()", .help = "Dice: lower or raise its guard"},
    {"(", .write = write_less_guard},
    {"A", .write = write_own_advantage, .label = "A", .help = "Dice: its own advantage"},
    {0},
};
// clang-format on
