/* The views' tabs: a row of their own on a tall screen, and else the right end of the key line. */
#include "views/frame/frame.h"

enum { TALL_HEIGHT = 34 };

/* Adds a tab's text after its digit. */
static void write_name(Text *out, const Scene *scene, ViewKind view, bool all_named)
{
    if (all_named || view == scene->state->view)
        text_addf(out, " %s ", view_shown(view, scene->model)->name);
}

/* A tab without its name has a space only on its left, unless a named one or nothing follows. */
static int32_t gap_after(const Scene *scene, ViewKind view, bool all_named)
{
    const bool before_name_or_end = view + 1 == scene->state->view || view + 1 == VIEW_COUNT;
    return !all_named && view != scene->state->view && before_name_or_end;
}

int32_t tabs_width(const Scene *scene, bool all_named)
{
    int32_t width = 0;
    for (ViewKind view = 0; view < VIEW_COUNT; view++) {
        char name[2 * MAX_NAME];
        Text text = TEXT_IN(name);
        write_name(&text, scene, view, all_named);
        width += 2 + text_width(name) + gap_after(scene, view, all_named);
    }
    return width;
}

void tabs_draw(const Scene *scene, Rect line, bool all_named, Ink digit_ink, Ink name_ink)
{
    Pen pen = pen_at(scene->grid, line, 0);
    for (ViewKind view = 0; view < VIEW_COUNT; view++) {
        const bool current = view == scene->state->view;
        char name[2 * MAX_NAME];
        Text text = TEXT_IN(name);
        write_name(&text, scene, view, all_named);
        Rect drawn = pen_format(&pen, current ? ROLE_SELECTED : digit_ink, "%s%u",
                                current && all_named ? "›" : " ", view + 1);
        drawn.width += pen_text(&pen, current ? ROLE_SELECTED : name_ink, name).width;
        grid_add_hotspot(scene->grid, drawn, "view %s", view_info(view)->name);
        pen.x += gap_after(scene, view, all_named);
    }
}

bool tabs_have_own_row(const Scene *scene)
{
    return !scene->state->bare && scene->grid->height >= TALL_HEIGHT &&
           tabs_width(scene, true) <= scene->grid->width;
}

void tab_row_draw(const Scene *scene, Rect *area)
{
    static const char program[] = "gmpscope ";
    if (!tabs_have_own_row(scene))
        return;
    Rect line = rect_cut_top(area, 1);
    tabs_draw(scene, rect_cut_left(&line, tabs_width(scene, true)), true, ROLE_PROC, ROLE_DIM);
    Pen pen = pen_at(scene->grid, line, 0);
    if (text_width(program) + 2 <= line.width)
        pen_right(&pen, ROLE_DIM, program);
}
