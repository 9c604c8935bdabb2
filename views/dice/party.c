/* The party: a character sheet for each P. */
#include <math.h>
#include <stdlib.h>

#include "views/dice/dice.h"
#include "views/widgets/chip.h"

enum { WIDEST_CARD = 42, TALLEST_CARD = 18, ROW_WIDTH = 58, NARROW_ROW = 42 };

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

/* "✓3" for three passes in a row, "✗2" for two failures. A tumbling die is not given away. */
static void put_streak(Pen *pen, const Scene *scene, int32_t p, int32_t streak)
{
    if (dice_is_rolling_for(scene, p) || streak == 0)
        pen_text(pen, ROLE_DIM, dice_is_rolling_for(scene, p) ? "…" : "·");
    else
        pen_format(pen, streak > 0 ? ROLE_GOOD : ROLE_BAD, "%s%d", streak > 0 ? "✓" : "✗",
                   abs(streak));
}

static void draw_row(const Scene *scene, Rect line, int32_t index)
{
    const ModelP *p = &scene->model->ps[index];
    const DiceTally tally = dice_tally(scene, index);
    Pen pen = pen_at(scene->grid, line, 0);
    grid_add_hotspot(scene->grid, line, "select P%d", index);
    pen.x++;
    chip_p(&pen, scene, index);
    pen_move(&pen, 5);
    pen_format(&pen, ROLE_TEXT, "%5s %6s", count_label_short(tally.rolls).text,
               count_label_short(tally.rolls - tally.failed).text);
    if (scene->model->watched.on)
        return;
    pen_format(&pen, ROLE_STEAL, " %5s", count_label_short(p->loot).text);
    pen_format(&pen, ROLE_TEXT, " %5s  ", count_label_short(p->robbed).text);
    put_streak(&pen, scene, index, p->streak);
    pen_move(&pen, 38);
    if (line.width >= NARROW_ROW + 7)
        pen_fit(&pen, ROLE_DIM, epithet(p, &tally), line.width);
}

static void draw_table(const Scene *scene, Rect area)
{
    const int32_t procs = procs_in_use(scene->model);
    const int32_t columns = int_max(1, area.width / (NARROW_ROW + 8));
    const int32_t width = int_min(area.width / columns, ROW_WIDTH);
    const Rect heading = rect_cut_top(&area, 1);
    const int32_t rows = (procs + columns - 1) / columns;
    const int32_t chosen = int_max(0, selected_proc(scene->state, scene->model));
    const int32_t top = cursor_top(chosen / columns, area.height, rows);
    for (int32_t column = 0; column < columns && column < procs; column++) {
        Pen pen = pen_at(scene->grid, rect_part(heading, column * width, 0, width, 1), 0);
        pen_text(&pen, ROLE_DIM,
                 scene->model->watched.on ? "     rolls  stole"
                                          : "     rolls passed  loot  lost  streak");
        for (int32_t row = 0; row < area.height && (top + row) * columns + column < procs; row++)
            draw_row(scene, rect_part(area, column * width, row, width - 1, 1),
                     (top + row) * columns + column);
    }
    if (area.height > 0)
        draw_scrollbar(scene->grid, area, top, rows);
}

/* A name at the left of the area's next row, with the pen left where its figure goes. */
static Pen card_line(const Scene *scene, Rect *area, const char *name)
{
    Pen pen = pen_at(scene->grid, rect_cut_top(area, 1), 0);
    pen_format(&pen, ROLE_DIM, "%-8s", name);
    return pen;
}

static void draw_own_faces(const Scene *scene, Rect area, const DiceTally *tally)
{
    uint64_t most = 1;
    for (int32_t i = 0; i < DIE_FACES; i++)
        most = tally->faces[i] > most ? tally->faces[i] : most;
    const int32_t pitch = area.width / DIE_FACES;
    const int32_t left = (area.width - pitch * DIE_FACES) / 2;
    for (int32_t i = 0; i < DIE_FACES && pitch > 0; i++)
        draw_column(scene->grid, rect_part(area, left + i * pitch, 0, pitch, area.height),
                    dice_ink_of_face(scene->model, i + 1), tally->faces[i], most);
}

static void draw_card(const Scene *scene, Rect card, int32_t index)
{
    const ModelP *p = &scene->model->ps[index];
    const DiceTally tally = dice_tally(scene, index);
    const Rect inside = draw_box(scene->grid, card, "");
    grid_add_hotspot(scene->grid, card, "select P%d", index);
    Pen pen = pen_at(scene->grid, rect_inset(card, 1, 0), 0);
    pen_text(&pen, ROLE_TEXT, " ");
    chip_p(&pen, scene, index);
    pen_format(&pen, ROLE_HEADING, " %s ", epithet(p, &tally));

    const Rect axis = rect_inset(card, 1 + (inside.width % DIE_FACES) / 2, 0);
    pen = pen_at(scene->grid, axis, card.height - 1);
    pen_text(&pen, ROLE_DIM, "1");
    pen_centre(&pen, ROLE_DIM, " its faces ");
    pen_right(&pen, ROLE_DIM, "20");

    Rect area = rect_part(inside, 1, 0, inside.width, inside.height);
    pen = card_line(scene, &area, "passed");
    pen_format(&pen, ROLE_TEXT | INK_BOLD, "%s/%s",
               count_label_short(tally.rolls - tally.failed).text,
               count_label_short(tally.rolls).text);
    pen = card_line(scene, &area, "loot");
    pen_format(&pen, ROLE_STEAL | INK_BOLD, "%s", count_label_short(p->loot).text);
    pen = card_line(scene, &area, "lost");
    pen_text(&pen, ROLE_TEXT, count_label_short(p->robbed).text);
    pen = card_line(scene, &area, "streak");
    put_streak(&pen, scene, index, p->streak);
    if (!dice_is_rolling_for(scene, index) && tally.rolls > 0) {
        char record[MAX_NAME];
        Text text = TEXT_IN(record);
        text_addf(&text, pen_room(&pen) >= 17 ? "  record ✓%d ✗%d" : " (✓%d ✗%d)", p->best_streak,
                  -p->worst_streak);
        pen_text(&pen, ROLE_DIM, text_width(record) <= pen_room(&pen) ? record : "");
    }
    pen = card_line(scene, &area, "20s, 1s");
    pen_format(&pen, ROLE_CRIT, "%s", count_label_short(tally.faces[DIE_FACES - 1]).text);
    pen_text(&pen, ROLE_DIM, ", ");
    pen_text(&pen, ROLE_BAD, count_label_short(tally.faces[0]).text);
    draw_own_faces(scene, rect_part(inside, 0, area.y - inside.y, inside.width, area.height),
                   &tally);
}

void party_draw(const Scene *scene, Rect area)
{
    const int32_t procs = procs_in_use(scene->model);
    const bool logged = scene->model->watched.on;
    area =
        draw_rule(scene->grid, area, ROLE_HEADING, "the party", logged ? "" : "loot is goroutines");
    const int32_t across = area.width / CARD_WIDTH;
    if (procs == 0 || logged || across * (area.height / CARD_HEIGHT) < procs) {
        draw_table(scene, area);
        return;
    }
    const int32_t rows = (procs + across - 1) / across;
    const int32_t columns = (procs + rows - 1) / rows;
    const int32_t width = int_min(area.width / columns, WIDEST_CARD);
    const int32_t height = int_min(area.height / rows, TALLEST_CARD);
    for (int32_t p = 0; p < procs; p++)
        draw_card(scene, rect_part(area, p % columns * width, p / columns * height, width, height),
                  p);
}
