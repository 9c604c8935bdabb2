/* The settings panel: every setting with its value, what it does, and how it stands to Go. */
#include "views/panels/panels.h"
#include "views/setting_steps.h"

/* What a lecturer reaches for comes first, and what cannot change last. */
static const SettingId ORDER[] = {
    SETTING_SPEED,   SETTING_PACE,         SETTING_PROCS,     SETTING_DICE,      SETTING_DC,
    SETTING_CRIT,    SETTING_FUMBLE,       SETTING_ADVANTAGE, SETTING_ROLL_COST, SETTING_STEAL,
    SETTING_PREEMPT, SETTING_SLICE,        SETTING_HANDOFF,   SETTING_RUNNEXT,   SETTING_SEARCH,
    SETTING_IDLE,    SETTING_GLOBAL_CHECK, SETTING_OP_COST,   SETTING_WORK,      SETTING_RING,
    SETTING_CLOCK,   SETTING_SEED,
};
_Static_assert(COUNT_OF(ORDER) == SETTING_COUNT, "every setting has a row");

enum { VALUE_AT = 16, MARK_AT = 46, HELP_AT = 64, HELP_WIDTH = 70 };

static int32_t chosen_row(const ViewState *state)
{
    return int_clamp(state->overlay_row, 0, SETTING_COUNT - 1);
}

static bool departs_from_go(const Scene *scene, SettingId id)
{
    const SettingInfo *info = setting_info(id);
    return info->in_go && setting_now(scene->state, scene->model, id) != info->initial;
}

static void put_choices(Pen *pen, int32_t row, int64_t value)
{
    const SettingInfo *info = setting_info(ORDER[row]);
    for (int64_t choice = 0; choice <= info->max; choice++) {
        const bool held = choice == value;
        const Rect drawn = pen_format(pen, held ? ROLE_TEXT | INK_BOLD : ROLE_DIM, "%s %s",
                                      held ? "●" : "○", info->choices[choice]);
        grid_add_hotspot(pen->grid, drawn, "select %d\nset %s %s", row + 1, info->name,
                         info->choices[choice]);
        pen->x++;
    }
}

static void put_value(Pen *pen, const Scene *scene, int32_t row)
{
    const SettingId id = ORDER[row];
    const int64_t value = setting_now(scene->state, scene->model, id);
    if (setting_info(id)->fixed) {
        pen_format(pen, ROLE_DIM, "  %s", value < 0 ? "unknown" : setting_label(id, value).text);
    } else if (setting_info(id)->kind == VALUE_CHOICE) {
        put_choices(pen, row, value);
    } else {
        grid_add_hotspot(pen->grid, pen_text(pen, ROLE_HEADING, "◄ "), "select %d\nkey Left",
                         row + 1);
        grid_add_hotspot(
            pen->grid, pen_format(pen, ROLE_TEXT | INK_BOLD, "%-5s", setting_label(id, value).text),
            "select %d\nkey Enter", row + 1);
        grid_add_hotspot(pen->grid, pen_text(pen, ROLE_HEADING, " ►"), "select %d\nkey Right",
                         row + 1);
    }
}

static void draw_row(const Scene *scene, Rect line, int32_t row)
{
    const SettingId id = ORDER[row];
    const SettingInfo *info = setting_info(id);
    const bool chosen = row == chosen_row(scene->state);
    grid_add_hotspot(scene->grid, line, "select %d", row + 1);
    Pen pen = pen_at(scene->grid, line, 0);
    pen_format(&pen,
               chosen        ? ROLE_SELECTED
               : info->fixed ? ROLE_DIM
                             : ROLE_TEXT,
               "%s %-13s", chosen ? "›" : " ", info->name);
    pen_move(&pen, VALUE_AT);
    put_value(&pen, scene, row);
    pen_move(&pen, int_max(MARK_AT, pen.x - line.x));
    if (info->fixed)
        pen_text(&pen, ROLE_DIM, "fixed ");
    if (departs_from_go(scene, id)) {
        char mark[MAX_NAME];
        Text text = TEXT_IN(mark);
        text_addf(&text, "◆ Go: %s", setting_label(id, info->initial).text);
        pen_text(&pen, ROLE_STEAL, text_width(mark) <= pen_room(&pen) ? mark : "◆");
    }
    pen_move(&pen, HELP_AT + 1);
    if (line.width >= HELP_AT + HELP_WIDTH / 2)
        pen_fit(&pen, chosen ? ROLE_TEXT : ROLE_DIM, info->help, line.width);
}

static void draw_note(const Scene *scene, Rect area, SettingId id)
{
    const SettingInfo *info = setting_info(id);
    rect_cut_top(&area, draw_wrapped(scene->grid, area, ROLE_CAPTION, info->help));
    Pen pen = pen_at(scene->grid, area, 0);
    if (info->in_go)
        pen_format(&pen, departs_from_go(scene, id) ? ROLE_STEAL : ROLE_DIM,
                   departs_from_go(scene, id) ? "Unlike Go, where it is %s. " : "As in Go: %s. ",
                   setting_label(id, info->initial).text);
    if (info->fixed)
        pen_format(&pen, ROLE_DIM, "Fixed for a run: start with --set %s=VALUE.", info->name);
    else if (!info->in_go)
        pen_format(&pen, ROLE_DIM, "The default is %s.", setting_label(id, info->initial).text);
}

static void draw_settings(const Scene *scene, Rect area)
{
    if (scene->model->watched.on) {
        const Panel panel =
            panel_open(scene->grid, area, (PanelPlan){"settings", "", HELP_WIDTH, 2, 0});
        draw_wrapped(scene->grid, rect_inset(panel.list, 1, 0), ROLE_TEXT,
                     "This is a real Go program: its scheduler cannot be set from here. + and - "
                     "change the speed.");
        return;
    }
    int32_t departures = 0;
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        departures += departs_from_go(scene, id);
    char legend[MAX_NAME];
    Text text = TEXT_IN(legend);
    if (departures > 0)
        text_addf(&text, " ◆ %d unlike Go ", departures);
    else
        text_add(&text, " all as in Go ");
    const int32_t chosen = chosen_row(scene->state);
    const Panel panel = panel_open(
        scene->grid, area,
        (PanelPlan){"settings", legend, HELP_AT + HELP_WIDTH + 1, SETTING_COUNT, chosen});
    for (int32_t i = 0; i < panel.list.height; i++)
        draw_row(scene, rect_part(panel.list, 0, i, panel.list.width, 1), panel.top + i);
    draw_note(scene, panel.note, ORDER[chosen]);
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
