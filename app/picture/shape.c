#include "app/picture/shape.h"

#include <math.h>
#include <string.h>
#include <wchar.h>

#include "engine/base/limits.h"

typedef enum { LEFT, RIGHT, UP, DOWN, SIDES } Side;

/* A digit for each Side: no arm, or a light, a heavy or a double one. */
static const struct {
    wchar_t character;
    char arms[SIDES + 1];
} LINES[] = {
    {L'─', "1100"}, {L'│', "0011"}, {L'┌', "0101"}, {L'┐', "1001"}, {L'└', "0110"}, {L'┘', "1010"},
    {L'├', "0111"}, {L'┤', "1011"}, {L'┬', "1101"}, {L'┴', "1110"}, {L'┼', "1111"}, {L'╴', "1000"},
    {L'╶', "0100"}, {L'╵', "0010"}, {L'╷', "0001"}, {L'━', "2200"}, {L'┃', "0022"}, {L'┏', "0202"},
    {L'┓', "2002"}, {L'┗', "0220"}, {L'┛', "2020"}, {L'┣', "0222"}, {L'┫', "2022"}, {L'┳', "2202"},
    {L'┻', "2220"}, {L'╋', "2222"}, {L'╸', "2000"}, {L'╺', "0200"}, {L'┿', "2211"}, {L'╂', "1122"},
    {L'═', "3300"}, {L'║', "0033"}, {L'╔', "0303"}, {L'╗', "3003"}, {L'╚', "0330"}, {L'╝', "3030"},
    {L'╠', "0333"}, {L'╣', "3033"}, {L'╦', "3303"}, {L'╩', "3330"}, {L'╬', "3333"},
};
enum { DOUBLE = 3 };

typedef struct {
    Shape *shape;
    int32_t width, height;
    int32_t light; /* the thickness of a light line */
    Vertex centre; /* where light lines cross */
} Drawing;

static void add_box(const Drawing *drawing, Rect box)
{
    drawing->shape->boxes[drawing->shape->box_count++] = box;
}

static void add_vertex(const Drawing *drawing, double x, double y)
{
    drawing->shape->path[drawing->shape->vertex_count++] = (Vertex){x, y};
}

/* From the cell's edge to the far side of the square in its middle. */
static Rect arm(const Drawing *drawing, Side side, int32_t thickness)
{
    const int32_t x = (drawing->width - thickness) / 2;
    const int32_t y = (drawing->height - thickness) / 2;
    const Rect arms[SIDES] = {
        [LEFT] = {0, y, x + thickness, thickness},
        [RIGHT] = {x, y, drawing->width - x, thickness},
        [UP] = {x, 0, thickness, y + thickness},
        [DOWN] = {x, y, thickness, drawing->height - y},
    };
    return arms[side];
}

static bool draw_lines(const Drawing *drawing, wchar_t character)
{
    size_t row = 0;
    while (row < COUNT_OF(LINES) && LINES[row].character != character)
        row++;
    for (Side side = 0; row < COUNT_OF(LINES) && side < SIDES; side++) {
        const int32_t weight = LINES[row].arms[side] - '0';
        if (weight > 0)
            add_box(drawing, arm(drawing, side, weight == 1 ? drawing->light : 3 * drawing->light));
        if (weight == DOUBLE)
            drawing->shape->holes[drawing->shape->hole_count++] =
                arm(drawing, side, drawing->light);
    }
    return row < COUNT_OF(LINES);
}

/* The character's place in the list, or -1. */
static int32_t place_in(const wchar_t *list, wchar_t character)
{
    const wchar_t *found = character ? wcschr(list, character) : NULL;
    return found ? (int32_t)(found - list) : -1;
}

static bool draw_dashes(const Drawing *drawing, wchar_t character)
{
    const int32_t place = place_in(L"╌╎┄┆┈┊", character);
    const int32_t dashes = 2 + place / 2;
    const bool upright = place % 2 == 1;
    const int32_t length = upright ? drawing->height : drawing->width;
    const Rect line = arm(drawing, upright ? UP : LEFT, drawing->light);
    for (int32_t i = 0; place >= 0 && i < dashes; i++) {
        const int32_t start = length * i / dashes;
        const int32_t dash = int_max(length / dashes * 3 / 5, 1);
        add_box(drawing, upright ? (Rect){line.x, start, line.width, dash}
                                 : (Rect){start, line.y, dash, line.height});
    }
    return place >= 0;
}

static int32_t eighths(int32_t length, int32_t count)
{
    return int_max((length * count + 4) / 8, 1);
}

static bool draw_block(const Drawing *drawing, wchar_t character)
{
    const int32_t width = drawing->width;
    const int32_t height = drawing->height;
    const int32_t from_below = place_in(L"▁▂▃▄▅▆▇█", character) + 1;
    const int32_t from_left = place_in(L"▏▎▍▌▋▊▉", character) + 1;
    const int32_t shade = place_in(L"░▒▓", character) + 1;
    if (from_below > 0) {
        const int32_t filled = eighths(height, from_below);
        add_box(drawing, (Rect){0, height - filled, width, filled});
    } else if (from_left > 0) {
        add_box(drawing, (Rect){0, 0, eighths(width, from_left), height});
    } else if (shade > 0) {
        add_box(drawing, (Rect){0, 0, width, height});
        drawing->shape->coverage = (uint8_t)((OPAQUE + 1) * shade / 4);
    } else if (character == L'▕') {
        add_box(drawing, (Rect){width - eighths(width, 1), 0, eighths(width, 1), height});
    } else if (character == L'▔' || character == L'‾') {
        add_box(drawing,
                (Rect){0, 0, width, character == L'▔' ? eighths(height, 1) : drawing->light});
    }
    return drawing->shape->box_count > 0;
}

/* A character's place in the list has a bit for each quarter that it fills. */
static bool draw_quarters(const Drawing *drawing, wchar_t character)
{
    const int32_t bits = place_in(L"▘▝▀▖▌▞▛▗▚▐▜▄▙▟", character) + 1;
    const int32_t x = eighths(drawing->width, 4);
    const int32_t y = drawing->height - eighths(drawing->height, 4);
    const Rect quarters[] = {{0, 0, x, y},
                             {x, 0, drawing->width - x, y},
                             {0, y, x, drawing->height - y},
                             {x, y, drawing->width - x, drawing->height - y}};
    if (character == L'▀') {
        add_box(drawing, (Rect){0, 0, drawing->width, y});
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(quarters); i++)
        if (bits >> i & 1)
            add_box(drawing, quarters[i]);
    return bits > 0;
}

static bool draw_corner(const Drawing *drawing, wchar_t character)
{
    enum { SEGMENTS = 8 };
    const int32_t place = place_in(L"╭╮╰╯", character);
    if (place < 0)
        return false;
    const double across = place % 2 == 0 ? 1 : -1;
    const double down = place < 2 ? 1 : -1;
    const Vertex centre = drawing->centre;
    const double radius = fmin(centre.x, drawing->width - centre.x) - 1;
    add_vertex(drawing, across > 0 ? drawing->width : 0, centre.y);
    for (int32_t i = 0; i <= SEGMENTS; i++) {
        const double angle = M_PI_2 * i / SEGMENTS;
        add_vertex(drawing, centre.x + across * radius * (1 - sin(angle)),
                   centre.y + down * radius * (1 - cos(angle)));
    }
    add_vertex(drawing, centre.x, down > 0 ? drawing->height : 0);
    drawing->shape->stroke = drawing->light;
    return true;
}

static bool draw_diagonal(const Drawing *drawing, wchar_t character)
{
    if (character != L'╱' && character != L'╲')
        return false;
    add_vertex(drawing, character == L'╲' ? 0 : drawing->width, 0);
    add_vertex(drawing, character == L'╲' ? drawing->width : 0, drawing->height);
    drawing->shape->stroke = drawing->light;
    return true;
}

/* These end paths, so they sit on the line and touch it. */
static bool draw_arrowhead(const Drawing *drawing, wchar_t character)
{
    const double half = drawing->width * 0.45;
    const double y = drawing->centre.y;
    if (character == L'►') {
        add_vertex(drawing, 0, y - half);
        add_vertex(drawing, drawing->width - 1, y);
        add_vertex(drawing, 0, y + half);
    } else if (character == L'◄') {
        add_vertex(drawing, drawing->width, y + half);
        add_vertex(drawing, 1, y);
        add_vertex(drawing, drawing->width, y - half);
    }
    return drawing->shape->vertex_count > 0;
}

bool shape_of(uint32_t character, int32_t width, int32_t height, Shape *shape)
{
    static bool (*const drawers[])(const Drawing *, wchar_t) = {
        draw_lines,  draw_dashes,   draw_block,     draw_quarters,
        draw_corner, draw_diagonal, draw_arrowhead,
    };
    *shape = (Shape){.coverage = OPAQUE};
    Drawing drawing = {shape, width, height, .light = int_max((width + 3) / 10, 1)};
    drawing.centre = (Vertex){arm(&drawing, UP, drawing.light).x + drawing.light / 2.0,
                              arm(&drawing, LEFT, drawing.light).y + drawing.light / 2.0};
    for (size_t i = 0; character >= L'‾' && i < COUNT_OF(drawers); i++)
        if (drawers[i](&drawing, (wchar_t)character))
            return true;
    return false;
}

static double distance_to_segment(Vertex point, Vertex from, Vertex to)
{
    const double dx = to.x - from.x;
    const double dy = to.y - from.y;
    const double along = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy);
    const double share = fmax(0, fmin(1, along));
    return hypot(point.x - from.x - share * dx, point.y - from.y - share * dy);
}

/* How far the point is inside the path's ink; below 0 outside it. */
static double depth_in_path(const Shape *shape, Vertex point)
{
    double least = INFINITY;
    for (size_t i = 0; i < shape->vertex_count; i++) {
        const Vertex from = shape->path[i];
        const Vertex to = shape->path[(i + 1) % shape->vertex_count];
        const double cross =
            (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
        if (shape->stroke == 0)
            least = fmin(least, cross / hypot(to.x - from.x, to.y - from.y));
        else if (i + 1 < shape->vertex_count)
            least = fmin(least, distance_to_segment(point, from, to));
    }
    return shape->stroke == 0 ? least : shape->stroke / 2.0 - least;
}

static void fill(uint8_t *mask, Rect whole, Rect box, uint8_t coverage)
{
    box = rect_overlap(box, whole);
    for (int32_t y = box.y; y < rect_bottom(box); y++)
        memset(mask + (ptrdiff_t)y * whole.width + box.x, coverage, (size_t)box.width);
}

void shape_rasterise(const Shape *shape, uint8_t *mask, int32_t width, int32_t height)
{
    const Rect whole = {0, 0, width, height};
    for (size_t i = 0; i < shape->box_count; i++)
        fill(mask, whole, shape->boxes[i], shape->coverage);
    for (size_t i = 0; i < shape->hole_count; i++)
        fill(mask, whole, shape->holes[i], 0);
    for (int32_t y = 0; shape->vertex_count > 0 && y < height; y++) {
        for (int32_t x = 0; x < width; x++) {
            const double depth = depth_in_path(shape, (Vertex){x + 0.5, y + 0.5});
            const double ink = OPAQUE * fmax(0, fmin(1, depth + 0.5));
            mask[y * width + x] = (uint8_t)lround(fmax(ink, mask[y * width + x]));
        }
    }
}
