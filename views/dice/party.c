/* The party: a row for each P, under as many columns as fit. */
#include <math.h>
#include <stdlib.h>

#include "views/dice/dice.h"
#include "views/widgets/chip.h"

enum { GAP = 2, LEAST_BAR = 4, LONGEST_BAR = 30, LOOT_WIDTH = 4 };

/* One P's row. */
typedef struct {
    const Scene *scene;
    int32_t index;
    const ModelP *p;
    DiceTally tally;
    uint64_t most_loot; /* that any P took or lost */
    bool packed;        /* there are no gaps between the rows */
} Member;

typedef struct {
    const char *heading;
    int32_t width;
    int32_t rank; /* the lowest get room first */
    bool has_bar; /* it takes a share of the columns that are left over */
    bool in_log;  /* a real program's log has it too */
    void (*put)(Pen *pen, const Member *member);
} Column;

/* Earned from the figures. Luck counts once the passes are a standard deviation from their due. */
static const char *epithet(const ModelP *p, const DiceTally *tally)
{
    const double rolls = (double)tally->rolls;
    const double due = tally->expected_passes;
    const double luck = rolls - (double)tally->failed - due;
    const double spread = rolls > 0 ? sqrt(fmax(due * (1 - due / rolls), 0)) : 0;
    if (tally->rolls >= 3 && fabs(luck) > spread + 0.01)
        return luck > 0 ? "the Lucky" : "the Cursed";
    if (p->loot != p->robbed)
        return p->loot > p->robbed ? "the Thief" : "the Robbed";
    return tally->rolls > 0 ? "the Hopeful" : "the Untried";
}

static void put_name(Pen *pen, const Member *member)
{
    const char *name = member->p->sheet.name;
    pen_fit(pen, name[0] ? ROLE_TEXT | INK_BOLD : ROLE_TEXT,
            name[0] ? name : epithet(member->p, &member->tally), pen_room(pen));
}

/* An arrow after the bonus is the P's own advantage, or the opposite. */
static void put_bonus(Pen *pen, const Member *member)
{
    static const char *const signs[] = {
        [ADVANTAGE_OFF] = "", [ADVANTAGE_ON] = "▲", [ADVANTAGE_AGAINST] = "▼"};
    const Sheet *sheet = &member->p->sheet;
    pen_format(pen,
               sheet->bonus > 0   ? ROLE_GOOD
               : sheet->bonus < 0 ? ROLE_BAD
                                  : ROLE_DIM,
               "%+4d", sheet->bonus);
    pen_text(pen, sheet->advantage == ADVANTAGE_ON ? ROLE_GOOD : ROLE_BAD, signs[sheet->advantage]);
}

static void put_guard(Pen *pen, const Member *member)
{
    pen_format(pen, member->p->sheet.guard != 0 ? ROLE_TEXT : ROLE_DIM, "%+4d",
               member->p->sheet.guard);
}

/* After a figure that takes `width` columns, if there is room. */
static void put_bar(Pen *pen, const Member *member, int32_t width, Ink ink, uint64_t part,
                    uint64_t whole)
{
    const Rect area = rect_part(pen->clip, width + 1, 0, pen->clip.width, 1);
    if (area.width >= LEAST_BAR)
        dice_draw_bar(pen->grid, area, ink, whole > 0 ? (double)part / (double)whole : 0,
                      member->packed);
}

enum { PASSED_WIDTH = 9 };

static void put_passed(Pen *pen, const Member *member)
{
    const uint64_t passed = member->tally.rolls - member->tally.failed;
    pen_format(pen, ROLE_GOOD, "%4s", count_label_short(passed).text);
    pen_format(pen, ROLE_DIM, "/%s", count_label_short(member->tally.rolls).text);
    put_bar(pen, member, PASSED_WIDTH, ROLE_GOOD, passed, member->tally.rolls);
}

static void put_loot(Pen *pen, const Member *member)
{
    pen_format(pen, ROLE_STEAL, "%*s", LOOT_WIDTH, count_label_short(member->p->loot).text);
    put_bar(pen, member, LOOT_WIDTH, ROLE_STEAL, member->p->loot, member->most_loot);
}

static void put_lost(Pen *pen, const Member *member)
{
    pen_format(pen, ROLE_TEXT, "%*s", LOOT_WIDTH, count_label_short(member->p->robbed).text);
    put_bar(pen, member, LOOT_WIDTH, ROLE_DIM, member->p->robbed, member->most_loot);
}

static bool is_rolling(const Member *member)
{
    return scene_die_is_rolling(member->scene) &&
           member->scene->state->spotlight.note.event.p == member->index;
}

/* "✓3" for three passes in a row, "✗2" for two failures. A tumbling die is not given away. */
static void put_streak(Pen *pen, const Member *member)
{
    const int32_t streak = member->p->streak;
    if (is_rolling(member) || streak == 0)
        pen_text(pen, ROLE_DIM, is_rolling(member) ? "…" : "·");
    else
        pen_format(pen, streak > 0 ? ROLE_GOOD : ROLE_BAD, "%s%s", streak > 0 ? "✓" : "✗",
                   count_label_short((uint64_t)abs(streak)).text);
}

static void put_record(Pen *pen, const Member *member)
{
    if (is_rolling(member) || member->tally.rolls == 0)
        pen_text(pen, ROLE_DIM, is_rolling(member) ? "…" : "·");
    else
        pen_format(pen, ROLE_DIM, "✓%s ✗%s",
                   count_label_short((uint64_t)member->p->best_streak).text,
                   count_label_short((uint64_t)abs(member->p->worst_streak)).text);
}

static const Column COLUMNS[] = {
    {"", 11, 2, false, false, put_name},
    {"bonus", 5, 0, false, false, put_bonus},
    {"guard", 5, 0, false, false, put_guard},
    {"passed", PASSED_WIDTH, 0, true, true, put_passed},
    {"loot", LOOT_WIDTH, 0, true, false, put_loot},
    {"lost", LOOT_WIDTH, 1, true, false, put_lost},
    {"streak", 6, 3, false, false, put_streak},
    {"record", 9, 4, false, false, put_record},
};
enum { COLUMN_COUNT = COUNT_OF(COLUMNS), LAST_RANK = 4, BARS_BEFORE_RANK = 4 };

/* Once a sheet has been filled in, the sheets come ahead of the figures. */
static int32_t rank_of(const Column *column, const Model *model)
{
    bool named = false;
    bool modified = false;
    for (int32_t p = 0; p < model->p_count; p++) {
        named |= model->ps[p].sheet.name[0] != '\0';
        modified |= sheet_changes_rolls(&model->ps[p].sheet);
    }
    if (column->put == put_bonus || column->put == put_guard)
        return modified ? 0 : LAST_RANK + 1;
    return column->put == put_name && named ? 0 : column->rank;
}

/* A column that is left out has no width. */
static void share_width(const Model *model, int32_t room, int32_t *widths)
{
    int32_t bars = 0;
    for (int32_t rank = 0; rank <= LAST_RANK; rank++) {
        const int32_t kept = rank >= BARS_BEFORE_RANK ? bars * 4 * LEAST_BAR : 0;
        for (size_t i = 0; i < COLUMN_COUNT; i++) {
            const Column *column = &COLUMNS[i];
            const int32_t gap = i == 0 ? 0 : GAP;
            if (rank_of(column, model) != rank || (model->watched.on && !column->in_log) ||
                column->width + gap > room - kept)
                continue;
            widths[i] = column->width;
            room -= column->width + gap;
            bars += column->has_bar;
        }
    }
    const int32_t bar = int_min(room / int_max(bars, 1), LONGEST_BAR);
    for (size_t i = 0; i < COLUMN_COUNT && bar > LEAST_BAR; i++)
        widths[i] += widths[i] > 0 && COLUMNS[i].has_bar ? bar : 0;
}

/* Cuts the next column's cell off a line. */
static Rect cut_cell(Rect *line, const int32_t *widths, size_t column)
{
    rect_cut_left(line, column > 0 && widths[column] > 0 ? GAP : 0);
    return rect_cut_left(line, widths[column]);
}

/* On the box's top border, where they do not meet its title. */
static void draw_headings(Grid *grid, Rect line, const int32_t *widths, int32_t title_end)
{
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        const Rect cell = cut_cell(&line, widths, i);
        const int32_t x = cell.x + (COLUMNS[i].put == put_passed ? 1 : -1);
        Pen pen = pen_at(grid, (Rect){x, cell.y, cell.width + 2, 1}, 0);
        if (widths[i] > 0 && COLUMNS[i].heading[0] && x >= title_end)
            pen_format(&pen, ROLE_DIM, " %s ", COLUMNS[i].heading);
    }
}

/* The keys that change the selected P's sheet. */
static const struct {
    const char *keys, *name, *click;
} EDITS[] = {{"x", "sheet", "x"}, {"<>", "bonus", ">"}, {"()", "guard", ")"}, {"A", "adv.", "A"}};

void party_draw(const Scene *scene, Rect box)
{
    const Model *model = scene->model;
    const int32_t procs = procs_in_use(model);
    Rect area = draw_pane(scene->grid, box, ROLE_HEADING, "party", "");
    if (procs == 0 || rect_is_empty(area))
        return;
    const int32_t name_width = chip_width((uint64_t)procs - 1) + 1;
    int32_t widths[COLUMN_COUNT] = {0};
    share_width(model, area.width - name_width, widths);
    draw_headings(scene->grid, (Rect){area.x + name_width, box.y, area.width - name_width, 1},
                  widths, area.x + text_width(" party "));

    uint64_t most_loot = 0;
    for (int32_t p = 0; p < procs; p++) {
        const ModelP *each = &model->ps[p];
        const uint64_t more = each->loot > each->robbed ? each->loot : each->robbed;
        most_loot = more > most_loot ? more : most_loot;
    }
    const int32_t pitch = dice_spread_rows(&area, procs);
    const int32_t top = cursor_top(selected_proc(scene->state, model), area.height, procs);
    for (int32_t p = top; p < procs && (p - top) * pitch < area.height; p++) {
        const Member member = {scene,     p,         &model->ps[p], dice_tally(scene, p),
                               most_loot, pitch == 1};
        Rect line = rect_part(area, 0, (p - top) * pitch, area.width, 1);
        grid_add_hotspot(scene->grid, line, "select P%d", p);
        Pen pen = pen_at(scene->grid, (Rect){line.x - 1, line.y, name_width + 1, 1}, 0);
        pen.x++;
        chip_p(&pen, scene, p);
        rect_cut_left(&line, name_width);
        for (size_t i = 0; i < COLUMN_COUNT; i++) {
            pen = pen_at(scene->grid, cut_cell(&line, widths, i), 0);
            COLUMNS[i].put(&pen, &member);
        }
    }
    Pen footer = dice_footer(scene->grid, box);
    for (size_t i = 0; i < COUNT_OF(EDITS) && !scene->state->bare && !model->watched.on &&
                       pen_room(&footer) >= 10;
         i++) {
        Rect drawn = pen_format(&footer, ROLE_HEADING | INK_BOLD, " %s", EDITS[i].keys);
        drawn.width += pen_format(&footer, ROLE_DIM, " %s ", EDITS[i].name).width;
        grid_add_hotspot(scene->grid, drawn, "key %s", EDITS[i].click);
    }
    draw_scrollbar(scene->grid, rect_inset(box, 0, 1), top, procs);
}
