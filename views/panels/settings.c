/* The settings panel: every setting with its value, what it does, and how it stands to Go. */
#include "views/house_rules.h"
#include "views/panels/panels.h"
#include "views/setting_steps.h"

/* What a lecturer reaches for comes first, and what cannot change last. */
static const SettingId ORDER[] = {
    SETTING_SPEED,   SETTING_PACE,    SETTING_PROCS,     SETTING_DICE,      SETTING_DC,
    SETTING_CRIT,    SETTING_FUMBLE,  SETTING_ADVANTAGE, SETTING_ROLL_COST, SETTING_INSPIRATION,
    SETTING_STEAL,   SETTING_VICTIM,  SETTING_LOOK_COST, SETTING_PREEMPT,   SETTING_SLICE,
    SETTING_HANDOFF, SETTING_RUNNEXT, SETTING_SEARCH,    SETTING_IDLE,      SETTING_GLOBAL_CHECK,
    SETTING_CORES,   SETTING_QUOTA,   SETTING_OP_COST,   SETTING_WORK,      SETTING_RING,
    SETTING_CLOCK,   SETTING_SCORE,   SETTING_SEED,
};
_Static_assert(COUNT_OF(ORDER) == SETTING_COUNT, "every setting has a row");

/* The heading above each group's first setting. */
static const char *const HEADINGS[SETTING_COUNT] = {
    [SETTING_SPEED] = "the run",       [SETTING_DICE] = "the dice",
    [SETTING_STEAL] = "the scheduler", [SETTING_CORES] = "the machine",
    [SETTING_OP_COST] = "the engine",  [SETTING_RING] = "fixed for a run",
};

enum { VALUE_AT = 16, REMARK_AT = 52, HELP_WIDTH = 62, NARROW_WIDTH = 70 };

static int32_t chosen_row(const ViewState *state)
{
    return int_clamp(state->overlay_row, 0, SETTING_COUNT - 1);
}

/* A row's line in the list, which also has the headings. For SETTING_COUNT, how many there are. */
static int32_t line_of(int32_t row)
{
    int32_t line = row;
    for (int32_t above = 0; above <= row && above < SETTING_COUNT; above++)
        line += HEADINGS[ORDER[above]] != NULL;
    return line;
}

static bool is_house_rule(const Scene *scene, SettingId id)
{
    return house_rules_hold(house_rules_of(scene->model), id);
}

static Ink value_ink(const Scene *scene, SettingId id)
{
    return (is_house_rule(scene, id) ? HOUSE_RULE_INK : ROLE_TEXT) | INK_BOLD;
}

static void put_choices(Pen *pen, const Scene *scene, int32_t row, int64_t value)
{
    const SettingInfo *info = setting_info(ORDER[row]);
    for (int64_t choice = 0; choice <= info->max; choice++) {
        const bool held = choice == value;
        const Rect drawn = pen_format(pen, held ? value_ink(scene, ORDER[row]) : ROLE_DIM,
                                      "%s %s%s", held ? "●" : "○", info->choices[choice],
                                      info->in_go && choice == info->initial ? " (Go)" : "");
        grid_add_hotspot(pen->grid, drawn, "select %d\nset %s %s", row + 1, info->name,
                         info->choices[choice]);
        pen->x++;
    }
}

static void put_value(Pen *pen, const Scene *scene, int32_t row)
{
    const SettingId id = ORDER[row];
    const SettingInfo *info = setting_info(id);
    const int64_t value = setting_now(scene->state, scene->model, id);
    const Label label = setting_label(id, value);
    if (info->fixed) {
        pen->x += 2;
        pen_text(pen, value_ink(scene, id), value < 0 ? "unknown" : label.text);
    } else if (info->kind == VALUE_CHOICE) {
        put_choices(pen, scene, row, value);
        return;
    } else {
        grid_add_hotspot(pen->grid, pen_text(pen, ROLE_HEADING, "◄ "), "select %d\nkey Left",
                         row + 1);
        grid_add_hotspot(pen->grid, pen_text(pen, value_ink(scene, id), label.text),
                         "select %d\nkey Enter", row + 1);
        grid_add_hotspot(pen->grid, pen_text(pen, ROLE_HEADING, " ►"), "select %d\nkey Right",
                         row + 1);
    }
    if (info->in_go && value == info->initial)
        pen_text(pen, ROLE_DIM, " (Go)");
    else if (info->in_go)
        pen_format(pen, ROLE_DIM, " (Go: %s)", setting_label(id, info->initial).text);
}

static void draw_row(const Scene *scene, Rect line, int32_t row)
{
    const SettingId id = ORDER[row];
    const SettingInfo *info = setting_info(id);
    const bool chosen = row == chosen_row(scene->state);
    grid_add_hotspot(scene->grid, line, "select %d", row + 1);
    Pen pen = pen_at(scene->grid, line, 0);
    pen_format(&pen, chosen ? ROLE_SELECTED : ROLE_TEXT, "%s%-12s ", chosen ? "›" : " ",
               info->name);
    pen_text(&pen, ROLE_DIE, is_house_rule(scene, id) ? "◆" : "");
    pen_move(&pen, VALUE_AT);
    put_value(&pen, scene, row);
    pen_move(&pen, int_max(REMARK_AT, pen.x - line.x + 1));
    if (line.width >= REMARK_AT + HELP_WIDTH)
        pen_fit(&pen, chosen ? ROLE_CAPTION : ROLE_DIM, info->help, line.width);
}

static void draw_note(const Scene *scene, Rect area, SettingId id, bool with_help)
{
    const SettingInfo *info = setting_info(id);
    if (with_help)
        rect_cut_top(&area, draw_wrapped(scene->grid, area, ROLE_CAPTION, info->help));
    char note[MAX_TEXT];
    Text text = TEXT_IN(note);
    if (info->in_go)
        text_addf(&text, "In Go, %s. ", info->in_go);
    else if (!info->fixed)
        text_addf(&text, "The default is %s.", setting_label(id, info->initial).text);
    if (info->fixed)
        text_addf(&text, "Start with --set %s=VALUE.", info->name);
    draw_wrapped(scene->grid, area, ROLE_TEXT, note);
}

static void draw_refusal(const Scene *scene, Rect area)
{
    static const char words[] = "This is a real Go program: its scheduler cannot be set from "
                                "here. + and - change the speed.";
    const int32_t width = int_min(area.width, NARROW_WIDTH);
    const Rect box =
        panel_draw_box(scene->grid, area, width, wrap_height(words, width - 4) + 2, "settings");
    draw_wrapped(scene->grid, rect_inset(box, 2, 1), ROLE_TEXT, words);
}

static void draw_settings(const Scene *scene, Rect area)
{
    if (scene->model->watched.on) {
        draw_refusal(scene, area);
        return;
    }
    const int32_t chosen = chosen_row(scene->state);
    const bool wide = area.width >= REMARK_AT + HELP_WIDTH + 3;
    const PanelPlan plan = {.title = "settings",
                            .legend = house_rules_of(scene->model) ? " ◆ house rule "
                                                                   : " every rule is Go's ",
                            .width = wide ? REMARK_AT + HELP_WIDTH : NARROW_WIDTH,
                            .rows = line_of(SETTING_COUNT),
                            .note_rows = wide                        ? 1
                                         : area.width < NARROW_WIDTH ? 3
                                                                     : 2,
                            .chosen = line_of(chosen)};
    const Panel panel = panel_open(scene->grid, area, plan);
    for (int32_t row = 0; row < SETTING_COUNT; row++) {
        const int32_t y = line_of(row) - panel.top;
        if (HEADINGS[ORDER[row]])
            panel_draw_heading(scene->grid, rect_part(panel.list, 1, y - 1, area.width, 1),
                               HEADINGS[ORDER[row]]);
        draw_row(scene, rect_part(panel.list, 0, y, area.width, 1), row);
    }
    draw_note(scene, panel.note, ORDER[chosen], !wide);
}

static bool apply_settings(ViewState *state, const Model *model, const Command *command)
{
    (void)model;
    return cursor_move(&state->overlay_row, SETTING_COUNT, command);
}

static bool write_turn(const ViewState *state, const Model *model, Step step, Text *line,
                       Problem *why_not)
{
    return setting_step(state, model, ORDER[chosen_row(state)], step, line, why_not);
}

static bool has_choices(const ViewState *state)
{
    return setting_info(ORDER[chosen_row(state)])->kind == VALUE_CHOICE;
}

static bool write_more(const ViewState *state, const Model *model, Text *line, Problem *why_not)
{
    return write_turn(state, model, has_choices(state) ? STEP_ROUND : STEP_UP, line, why_not);
}

static bool write_less(const ViewState *state, const Model *model, Text *line, Problem *why_not)
{
    const SettingId id = ORDER[chosen_row(state)];
    const SettingInfo *info = setting_info(id);
    if (!has_choices(state) || info->fixed || setting_now(state, model, id) > 0)
        return write_turn(state, model, STEP_DOWN, line, why_not);
    text_addf(line, "set %s %s", info->name, info->choices[info->max]);
    return true;
}

static bool write_enter(const ViewState *state, const Model *model, Text *line, Problem *why_not)
{
    const SettingInfo *info = setting_info(ORDER[chosen_row(state)]);
    if (has_choices(state) || info->fixed)
        return write_turn(state, model, STEP_ROUND, line, why_not);
    text_addf(line, ":set %s ", info->name);
    return true;
}

static bool write_default(const ViewState *state, const Model *model, Text *line, Problem *why_not)
{
    (void)model;
    const SettingId id = ORDER[chosen_row(state)];
    const SettingInfo *info = setting_info(id);
    if (!setting_can_change(id, why_not))
        return false;
    text_addf(line, "set %s %s", info->name, setting_label(id, info->initial).text);
    return true;
}

// clang-format off
static const KeyInfo KEYS[] = {
    {"Right", .write = write_more, .label = "←→", .hint = "change", .rank = 98, .rank_at_end = 98},
    {"Left", .write = write_less},
    {"Enter", .write = write_enter, .label = "enter", .hint = "next, or type",
        .rank = 96, .rank_at_end = 96},
    {"Backspace", .write = write_default, .label = "backspace", .hint = "default",
        .rank = 94, .rank_at_end = 94},
    {0},
};
// clang-format on

const ViewInfo SETTINGS_OVERLAY = {
    .name = "settings", .draw = draw_settings, .apply = apply_settings, .keys = KEYS};
