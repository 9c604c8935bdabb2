#include "views/view.h"

#include "views/frame/frame.h"
#include "views/watched/watched.h"

static const ViewInfo *const VIEWS[VIEW_COUNT] = {
    [VIEW_OVERVIEW] = &OVERVIEW_VIEW,     [VIEW_DICE] = &DICE_VIEW,
    [VIEW_TIMELINE] = &TIMELINE_VIEW,     [VIEW_STATS] = &STATS_VIEW,
    [VIEW_GOROUTINES] = &GOROUTINES_VIEW, [VIEW_SOURCE] = &SOURCE_VIEW,
};

static const ViewInfo *const OVERLAYS[OVERLAY_COUNT] = {
    [OVERLAY_HELP] = &HELP_OVERLAY,
    [OVERLAY_SETTINGS] = &SETTINGS_OVERLAY,
    [OVERLAY_LESSONS] = &LESSONS_OVERLAY,
};

enum { LEAST_WIDTH = 30, LEAST_HEIGHT = 8 };

const ViewInfo *view_info(ViewKind view)
{
    return view < VIEW_COUNT ? VIEWS[view] : NULL;
}

const ViewInfo *overlay_info(Overlay overlay)
{
    return overlay < OVERLAY_COUNT ? OVERLAYS[overlay] : NULL;
}

ViewState view_initial(void)
{
    return (ViewState){
        .speed = settings_default().speed,
        .pace = true,
        .source_kind = "live",
        .seed_matters = true,
        .act = 1,
        .acts = 1,
        .prompt.chosen = -1,
        .panes = ALL_PANES,
        .selected = {TARGET_P, 0},
        .timeline_end = NEVER,
    };
}

static void draw_too_small(Grid *grid, Rect screen)
{
    char message[96];
    Text text = TEXT_IN(message);
    text_addf(&text, "Too small: %dx%d. Make it %dx%d or more, or q quits.", screen.width,
              screen.height, LEAST_WIDTH, LEAST_HEIGHT);
    rect_cut_top(&screen, (screen.height - wrap_height(message, screen.width)) / 2);
    draw_wrapped(grid, screen, ROLE_CAPTION, message);
}

bool view_begin(Grid *grid)
{
    grid_clear(grid);
    const bool fits = grid->width >= LEAST_WIDTH && grid->height >= LEAST_HEIGHT;
    if (!fits)
        draw_too_small(grid, (Rect){0, 0, grid->width, grid->height});
    return fits;
}

void view_draw(Grid *grid, const Model *model, const ViewState *state)
{
    if (!view_begin(grid))
        return;
    Rect area = {0, 0, grid->width, grid->height};
    Scene scene = {.grid = grid, .model = model, .state = state};
    top_bar_draw(&scene, rect_cut_top(&area, 1));
    const Rect bottom_line = rect_cut_bottom(&area, 1);

    const Rect above_line = area;
    scrub_bar_draw(&scene, &area);
    Rect body = area;
    const Rect caption = caption_take_room(&scene, &body);
    const int32_t whole = body.height;
    result_draw(&scene, &body);
    scene.lent_rows = whole - body.height;
    if (model->watched.on)
        watched_draw_caveat(&scene, rect_cut_bottom(&body, 1));
    const ViewInfo *own = watched_view(state->view, model);
    const ViewInfo *view = own ? own : view_info(state->view);
    (view ? view : &OVERVIEW_VIEW)->draw(&scene, body);
    caption_draw(&scene, caption);

    const ViewInfo *overlay = overlay_info(state->overlay);
    if (overlay)
        overlay->draw(&scene, area);

    if (state->prompt.open) {
        prompt_draw(&scene, bottom_line, above_line);
    } else {
        key_line_draw(&scene, bottom_line);
        pressed_key_draw(&scene, bottom_line);
        notice_draw(&scene, area);
    }
}
