/* Who robbed whom: a table of every pair where it fits, and otherwise the largest hauls. */
#include "views/dice/dice.h"
#include "views/widgets/chip.h"

enum { MARGIN = 3, CELL = 5, MOST_IN_TABLE = 8, LIST_WIDTH = 30, MOST_HAULS = 32 };

typedef struct {
    int32_t thief, victim;
    uint32_t loot;
} Haul;

static uint32_t loot_of(const Model *model, int32_t thief, int32_t victim)
{
    return model->ps[thief].loot_from ? model->ps[thief].loot_from[victim] : 0;
}

static bool table_fits(const Model *model, int32_t height)
{
    return procs_in_use(model) <= int_min(MOST_IN_TABLE, height - 3);
}

int32_t robberies_width(const Model *model, int32_t height)
{
    return table_fits(model, height) ? int_max(4 + MARGIN + CELL * procs_in_use(model), 23)
                                     : LIST_WIDTH;
}

static bool is_fresh(const Scene *scene, int32_t thief, int32_t victim)
{
    const Note *steal = scene_spotlight(scene, EV_STEAL);
    return steal && steal->event.p == thief && steal->event.other == victim &&
           steal->event.count > 0;
}

/* The larger the haul, the stronger its tile. */
static void draw_table(const Scene *scene, Rect area, uint32_t most)
{
    const int32_t procs = procs_in_use(scene->model);
    Pen pen = pen_at(scene->grid, rect_cut_top(&area, 1), 0);
    for (int32_t victim = 0; victim < procs; victim++) {
        pen_move(&pen, MARGIN + victim * CELL + 2);
        pen_format(&pen, ROLE_PROC, "P%d", victim);
    }
    const int32_t pitch = dice_spread_rows(&area, procs);
    for (int32_t thief = 0; thief < procs; thief++) {
        pen = pen_at(scene->grid, area, thief * pitch);
        pen_format(&pen, ROLE_PROC, "P%d", thief);
        for (int32_t victim = 0; victim < procs; victim++) {
            const uint64_t loot = loot_of(scene->model, thief, victim);
            const Shade shade = is_fresh(scene, thief, victim)  ? SHADE_PALE
                                : 3 * loot > 2 * (uint64_t)most ? SHADE_FULL
                                : 3 * loot > most               ? SHADE_STRONG
                                                                : SHADE_MEDIUM;
            pen_move(&pen, MARGIN + victim * CELL + 1);
            if (loot > 0)
                pen_format(&pen, ink_label_on(ink_shade(ROLE_STEAL, shade)),
                           loot < 1000 ? "%3s " : "%4s", count_label_short(loot).text);
            else if (thief != victim)
                pen_text(&pen, ROLE_DIM, "  ·");
        }
    }
}

/* Fills `hauls` with the largest, in falling order, and returns how many there are. */
static int32_t largest_hauls(const Model *model, Haul *hauls, int32_t room)
{
    int32_t count = 0;
    for (int32_t thief = 0; thief < model->p_count && room > 0; thief++) {
        for (int32_t victim = 0; model->ps[thief].loot_from && victim < model->p_count; victim++) {
            const uint32_t loot = loot_of(model, thief, victim);
            if (loot == 0 || (count == room && loot <= hauls[count - 1].loot))
                continue;
            int32_t place = count < room ? count++ : count - 1;
            for (; place > 0 && hauls[place - 1].loot < loot; place--)
                hauls[place] = hauls[place - 1];
            hauls[place] = (Haul){thief, victim, loot};
        }
    }
    return count;
}

static void draw_list(const Scene *scene, Rect area, const Haul *hauls, int32_t count)
{
    const int32_t name_width = chip_width((uint64_t)procs_in_use(scene->model) - 1);
    if (count == 0)
        draw_wrapped(scene->grid, area, ROLE_DIM, "No one yet.");
    for (int32_t i = 0; i < count; i++) {
        Pen pen = pen_at(scene->grid, area, i);
        pen_format(&pen, ROLE_PROC, "P%-*d", name_width - 1, hauls[i].thief);
        pen_text(&pen, ROLE_DIM, " from ");
        pen_format(&pen, ROLE_PROC, "P%-*d", name_width - 1, hauls[i].victim);
        const bool fresh = is_fresh(scene, hauls[i].thief, hauls[i].victim);
        pen_format(&pen, ROLE_STEAL | (fresh ? INK_BOLD : 0), " %4s ",
                   count_label_short(hauls[i].loot).text);
        dice_draw_bar(scene->grid, (Rect){pen.x, pen.y, pen_room(&pen), 1}, ROLE_STEAL,
                      (double)hauls[i].loot / hauls[0].loot, true);
    }
}

void robberies_draw(const Scene *scene, Rect box)
{
    const Rect area = draw_pane(scene->grid, box, ROLE_HEADING, "who robbed whom", "");
    Haul hauls[MOST_HAULS];
    const int32_t count = largest_hauls(scene->model, hauls, int_min(area.height, MOST_HAULS));
    if (!table_fits(scene->model, box.height)) {
        draw_list(scene, area, hauls, count);
        return;
    }
    draw_table(scene, area, count > 0 ? hauls[0].loot : 0);
    Pen pen = dice_footer(scene->grid, box);
    pen_text(&pen, ROLE_DIM, " thieves at left ");
}
