#include "views/widgets/chip.h"
#include "views/widgets/palette.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static const char LETTERS[] = {[TARGET_P] = 'P', [TARGET_M] = 'M', [TARGET_G] = 'G'};

static bool follows_a_label(const Pen *pen)
{
    const Grid *grid = pen->grid;
    const bool on_grid =
        pen->x >= 2 && pen->x <= grid->width && pen->y >= 0 && pen->y < grid->height;
    const uint32_t before = on_grid ? grid_at(grid, pen->x - 2, pen->y)->character : ' ';
    return before < 0x80 && isgraph((int)before);
}

static Rect chip(Pen *pen, const Scene *scene, Target target, Ink ink)
{
    const char letter = LETTERS[target.kind];
    const bool pointed = target_is(scene->state->pointed, target.kind, target.id);
    if (pointed)
        ink = ROLE_POINTED;
    const int64_t shown =
        target.kind == TARGET_M ? model_m_id(scene->model, (int32_t)target.id) : target.id;
    /* Its arrow takes the gap before it, so it steps back from a label there. */
    if (pointed && pen_room(pen) > chip_width((uint64_t)shown) && follows_a_label(pen))
        pen->x++;
    const Rect drawn = pen_format(pen, ink, "%c%" PRId64, letter, shown);
    if (pointed && !rect_is_empty(drawn))
        grid_put(pen->grid, drawn.x - 1, drawn.y, L'►', ROLE_POINTED);
    grid_add_hotspot(pen->grid, drawn, "select %c%u", letter, target.id);
    return drawn;
}

Rect chip_g(Pen *pen, const Scene *scene, GId g, Ink look)
{
    if (target_is(scene->state->selected, TARGET_G, g))
        look |= INK_REVERSE | INK_UNDERLINE;
    return chip(pen, scene, (Target){TARGET_G, g}, palette_ink_of_g(scene, g) | INK_BOLD | look);
}

Rect chip_m(Pen *pen, const Scene *scene, int32_t m)
{
    const ModelM *thread = m >= 0 && m < scene->model->m_count ? &scene->model->ms[m] : NULL;
    Ink ink =
        thread && (thread->blocked || thread->state == M_SYSCALL) ? ROLE_SYSCALL : ROLE_THREAD;
    if (target_is(scene->state->selected, TARGET_M, (uint32_t)m))
        ink = ROLE_SELECTED | INK_UNDERLINE;
    return chip(pen, scene, (Target){TARGET_M, (uint32_t)m}, ink);
}

Rect chip_p(Pen *pen, const Scene *scene, int32_t p)
{
    const bool selected =
        scene->state->selected_p != NO_ID && p == selected_proc(scene->state, scene->model);
    if (selected && rect_holds(pen->clip, pen->x - 1, pen->y))
        grid_put(pen->grid, pen->x - 1, pen->y, L'›', ROLE_SELECTED);
    return chip(pen, scene, (Target){TARGET_P, (uint32_t)p}, selected ? ROLE_SELECTED : ROLE_PROC);
}

bool chip_is_on_screen(const Grid *grid, Target target)
{
    char action[MAX_NAME];
    Text text = TEXT_IN(action);
    text_addf(&text, "select %c%u", LETTERS[target.kind], target.id);
    for (size_t i = 0; i < grid->hotspot_count; i++)
        if (strcmp(grid->hotspots[i].action, action) == 0)
            return true;
    return false;
}

int32_t chip_width(uint64_t id)
{
    int32_t width = 2;
    for (; id >= 10; id /= 10)
        width++;
    return width;
}

Rect pane_box(const Scene *scene, Rect area, Pane pane, const char *title, const char *figure)
{
    const bool pointed = target_is(scene->state->pointed, TARGET_PANE, pane);
    char marked[2 * MAX_NAME];
    Text text = TEXT_IN(marked);
    text_addf(&text, pointed ? "▼ %s ▼" : "%s", title);
    return draw_pane(scene->grid, area, pointed ? ROLE_POINTED : ROLE_HEADING, marked, figure);
}

Rect part_label(Pen *pen, const Scene *scene, Pane pane, const char *name)
{
    const bool pointed = target_is(scene->state->pointed, TARGET_PANE, pane);
    if (pointed && !rect_is_empty(pen->clip))
        grid_put(pen->grid, pen->x - 1, pen->y, L'►', ROLE_POINTED);
    return pen_text(pen, pointed ? ROLE_POINTED : ROLE_HEADING, name);
}
