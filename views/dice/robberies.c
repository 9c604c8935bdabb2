/* Who robbed whom: a table of every pair where it fits, and otherwise the largest hauls. */
#include "views/dice/dice.h"

enum { MARGIN = 5, CELL = 5, LIST_WIDTH = 27, MOST_HAULS = 32 };

typedef struct {
    int32_t thief, victim;
    uint32_t loot;
} Haul;

static uint32_t loot_of(const Model *model, int32_t thief, int32_t victim)
{
    return model->ps[thief].loot_from ? model->ps[thief].loot_from[victim] : 0;
}

static int32_t table_width(const Model *model)
{
    return MARGIN + CELL * procs_in_use(model) + 1;
}

int32_t robberies_width(const Model *model, int32_t most)
{
    const int32_t table = table_width(model);
    return int_min(most, table <= most && procs_in_use(model) <= 8 ? int_max(table, LIST_WIDTH)
                                                                   : LIST_WIDTH);
}

static Ink ink_of_pair(const Scene *scene, int32_t thief, int32_t victim)
{
    const Note *steal = scene_spotlight(scene, EV_STEAL);
    const bool fresh = steal && steal->event.p == thief && steal->event.other == victim;
    return ROLE_STEAL | INK_BOLD | (fresh ? INK_REVERSE : 0);
}

static void draw_table(const Scene *scene, Rect area)
{
    const int32_t procs = procs_in_use(scene->model);
    const int32_t pitch = area.height > 2 * procs ? 2 : 1;
    Pen pen = pen_at(scene->grid, area, 0);
    pen_text(&pen, ROLE_DIM, " from");
    for (int32_t victim = 0; victim < procs; victim++)
        pen_format(&pen, ROLE_PROC, "   P%d", victim);
    for (int32_t thief = 0; thief < procs; thief++) {
        pen = pen_at(scene->grid, area, (thief + 1) * pitch);
        pen_format(&pen, ROLE_PROC, " P%d", thief);
        for (int32_t victim = 0; victim < procs; victim++) {
            Pen cell =
                pen_at(scene->grid, rect_part(pen.clip, MARGIN + victim * CELL, 0, CELL, 1), 0);
            const uint32_t loot = loot_of(scene->model, thief, victim);
            if (loot > 0)
                pen_right(&cell, ink_of_pair(scene, thief, victim), count_label_short(loot).text);
            else if (thief != victim)
                pen_right(&cell, ROLE_DIM, "·");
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

static void draw_list(const Scene *scene, Rect area)
{
    Haul hauls[MOST_HAULS];
    const int32_t count = largest_hauls(scene->model, hauls, int_min(area.height, MOST_HAULS));
    if (count == 0)
        draw_wrapped(scene->grid, area, ROLE_DIM, "No one yet.");
    for (int32_t i = 0; i < count; i++) {
        Pen pen = pen_at(scene->grid, area, i);
        pen_format(&pen, ROLE_PROC, "P%d", hauls[i].thief);
        pen_text(&pen, ROLE_DIM, " took ");
        pen_text(&pen, ink_of_pair(scene, hauls[i].thief, hauls[i].victim),
                 count_label_short(hauls[i].loot).text);
        pen_text(&pen, ROLE_DIM, " from ");
        pen_format(&pen, ROLE_PROC, "P%d", hauls[i].victim);
    }
}

void robberies_draw(const Scene *scene, Rect area)
{
    const int32_t procs = procs_in_use(scene->model);
    const bool table =
        procs > 1 && table_width(scene->model) <= area.width && procs + 2 <= area.height;
    area = draw_rule(scene->grid, area, ROLE_HEADING, "who robbed whom", table ? "" : "top");
    if (table)
        draw_table(scene, area);
    else
        draw_list(scene, rect_inset(area, 1, 0));
}
