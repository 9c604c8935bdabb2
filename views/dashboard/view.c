#include "views/view.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "views/frame/frame.h"
#include "views/watched/watched.h"

#define VIEW_ROW(id) &id##_VIEW,
#define OVERLAY_ROW(id) &id##_OVERLAY,
static const ViewInfo *const VIEWS[VIEW_COUNT] = {ALL_VIEWS(VIEW_ROW)};
static const ViewInfo *const OVERLAYS[OVERLAY_COUNT] = {NULL, ALL_OVERLAYS(OVERLAY_ROW)};

_Static_assert((int)PANE_COUNT <= (int)MAX_PANES, "a Grid has room for every pane");

enum { LEAST_WIDTH = 30, LEAST_HEIGHT = 8 };

const ViewInfo *view_info(ViewKind view)
{
    return view < VIEW_COUNT ? VIEWS[view] : NULL;
}

const ViewInfo *overlay_info(Overlay overlay)
{
    return overlay < OVERLAY_COUNT ? OVERLAYS[overlay] : NULL;
}

const ViewInfo *view_shown(ViewKind view, const Model *model)
{
    const ViewInfo *own = watched_view(view, model);
    return own ? own : view < VIEW_COUNT ? VIEWS[view] : &OVERVIEW_VIEW;
}

ViewState view_initial(void)
{
    return (ViewState){
        .speed = settings_default().speed,
        .pace = true,
        .source_kind = "live",
        .seed_matters = true,
        .run = 1,
        .runs = 1,
        .prompt.chosen = -1,
        .panes = ALL_PANES,
        .selected = {TARGET_P, 0},
        .timeline_end = NEVER,
    };
}

Nanos view_reading_time(const char *text)
{
    Nanos characters = 0;
    for (; *text; text++)
        characters += ((uint8_t)*text & 0xc0) != 0x80;
    return characters == 0 ? 0 : nanos_min(SECOND + characters * 35 * MILLISECOND, 6 * SECOND);
}

void view_notify(ViewState *state, bool error, const char *format, ...)
{
    char raw[MAX_TEXT];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    Text notice = TEXT_IN(state->notice);
    text_add_printable(&notice, raw, strlen(raw));
    state->notice_is_error = error;
    state->notice_is_greeting = false;
    state->notice_left = view_reading_time(raw) + (error ? 2 * SECOND : 0);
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
    const Rect bottom_line = bottom_line_take_room(state, &area);
    if (state->caption_is_card && state->overlay == OVERLAY_NONE) {
        card_draw(&scene, area);
        bottom_line_draw(&scene, bottom_line, area);
        return;
    }
    top_bar_draw(&scene, rect_cut_top(&area, 1));

    const Rect above_line = area;
    scrub_bar_draw(&scene, &area);
    Rect body = area;
    tab_row_draw(&scene, &body);
    const Rect caption = caption_take_room(&scene, &body);
    const int32_t whole = body.height;
    result_draw(&scene, &body);
    scene.lent_rows = whole - body.height;
    if (model->watched.on)
        watched_draw_caveat(&scene, rect_cut_bottom(&body, 1));
    view_shown(state->view, model)->draw(&scene, body);
    caption_draw(&scene, caption);
    grid->caption = caption;
    grid->body = body;

    const ViewInfo *overlay = overlay_info(state->overlay);
    if (overlay)
        overlay->draw(&scene, area);

    bottom_line_draw(&scene, bottom_line, above_line);
}
