#include "views/widgets/palette.h"

#include <string.h>

#include "engine/model/life.h"

enum { MOST_SEARCHED = 256, LONGEST_NAME = 14 };

static bool is_main(const Model *model, size_t func)
{
    return strcmp(model->funcs[func].name, "main") == 0 ||
           strcmp(model->funcs[func].name, "main.main") == 0;
}

/* The one function besides main that has been started, or NO_ID. */
static int32_t only_func(const Model *model)
{
    int32_t only = NO_ID;
    if (model_is_probed(model)) /* whose main starts on any P */
        return NO_ID;
    for (size_t func = 0; func < model->func_count && func < MOST_SEARCHED; func++) {
        if (model->funcs[func].created == 0 || is_main(model, func))
            continue;
        if (only != NO_ID)
            return NO_ID;
        only = (int32_t)func;
    }
    return only;
}

/* main and the runtime's own take no colour, so that a program's first function has the first. */
static uint32_t place_of(const Model *model, size_t func)
{
    size_t colourless = is_main(model, 0) || model->watched.on;
    for (size_t i = 0; model_is_probed(model) && i < func && i < MOST_SEARCHED; i++)
        colourless += model->funcs[i].of_runtime;
    return (uint32_t)(func - colourless);
}

Ink palette_ink(const Scene *scene, int32_t func, uint32_t home)
{
    const Model *model = scene->model;
    if (func < 0 || (size_t)func >= model->func_count || is_main(model, (size_t)func))
        return ROLE_THREAD;
    if (model->funcs[func].of_runtime)
        return ROLE_DIM;
    if (model->watched.on && func == UNKNOWN_FUNC)
        return ROLE_CHART;
    return ROLE_GOROUTINE +
           (place_of(model, (size_t)func) + (home > 0 && only_func(model) == func ? home : 0)) %
               GOROUTINE_COLOURS;
}

Ink palette_ink_of_g(const Scene *scene, GId g)
{
    ModelG finished;
    const ModelG *found = model_g(scene->model, g);
    if (!found && g != NO_G && model_finished(scene->model, g, &finished, 1) > 0)
        found = &finished;
    return found ? palette_ink(scene, found->func, found->home) : ROLE_TEXT;
}

static void put_entry(Pen *pen, Ink ink, const char *name, int32_t width)
{
    if (3 + int_min(text_width(name), LONGEST_NAME) + 1 > width - (pen->x - pen->clip.x))
        return;
    pen_text(pen, ROLE_DIM, " ");
    pen_text(pen, ink, "■");
    pen_text(pen, ROLE_DIM, " ");
    pen_fit(pen, ROLE_DIM, name, LONGEST_NAME);
    pen_text(pen, ROLE_DIM, " ");
}

static void put_entries(Pen *pen, const Scene *scene, int32_t width)
{
    const Model *model = scene->model;
    const int32_t only = only_func(model);
    const bool by_home = only != NO_ID && model->funcs[only].homes > 1;
    for (uint32_t home = 0; by_home && home < GOROUTINE_COLOURS; home++) {
        char name[MAX_NAME];
        Text text = TEXT_IN(name);
        text_addf(&text, "from P%u", home);
        if (model->funcs[only].homes >> home & 1)
            put_entry(pen, palette_ink(scene, only, home), name, width);
    }
    for (size_t func = 0; !by_home && func < model->func_count && func < MOST_SEARCHED; func++)
        if (func_is_listed(&model->funcs[func]))
            put_entry(pen, palette_ink(scene, (int32_t)func, 0), model->funcs[func].name, width);
}

int32_t palette_legend_width(const Scene *scene, int32_t room)
{
    Pen ruler = {.grid = scene->grid, .clip = {0, -1, room, 1}, .y = -1};
    put_entries(&ruler, scene, room);
    return ruler.x;
}

void palette_draw_legend(const Scene *scene, Rect line)
{
    const int32_t width = palette_legend_width(scene, line.width);
    Pen pen = pen_at(scene->grid, rect_cut_right(&line, width), 0);
    put_entries(&pen, scene, width);
}
