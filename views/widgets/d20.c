/* The die is drawn in half-cell pixels, which are about square: a solid hexagon with the number
 * cut out of it. A large one has room for its facets too, and the number sits in the top one. */
#include "views/widgets/d20.h"

#include <math.h>

#include "engine/base/random.h"

enum {
    TUMBLES = 9,
    LINES_FROM_ROWS = 5,
    BIG_DIGITS_FROM_ROWS = 7,
    FACETS_FROM_ROWS = 12,
    EDGES_FROM_ROWS = 16
};
enum { DIGIT_WIDTH = 3, DIGIT_HEIGHT = 5, HOURS = 12 };

/* A pixel is a little less wide than high in most fonts. */
#define NARROWNESS 0.89

/* Five rows of three pixels, an octal digit each. */
static const uint16_t DIGITS[] = {075557, 026222, 071747, 071717, 055711,
                                  074717, 074757, 071111, 075757, 075717};

typedef struct {
    double x, y;
} Spot;

typedef struct {
    double radius, face_radius;
    bool facets;
    bool hollow;       /* for ASCII, in which a solid is a thicket */
    Spot hours[HOURS]; /* the directions of a clock's face, turned with the die */
} Shape;

Die d20_of_roll(const Event *roll, int32_t progress)
{
    if (progress >= DIE_LANDS)
        return (Die){.face = roll_face(roll), .ink = ink_of_event(roll)};
    const double left = 1 - (double)int_max(progress, 0) / DIE_LANDS;
    const double tumbles = TUMBLES * left * left;
    const uint64_t key = random_mix((uint64_t)roll->t, roll->extra);
    const uint64_t face = random_mix(key, (uint64_t)tumbles) % DIE_FACES + 1;
    return (Die){.face = (uint32_t)face, .turn = -tumbles * M_PI / 4, .ink = ROLE_DIE};
}

int32_t d20_width(int32_t rows)
{
    return 2 * rows + 1;
}

/* Corner i of a triangle or a hexagon whose first corner is at twelve o'clock. */
static Spot corner(const Shape *shape, double radius, int32_t i, int32_t corners)
{
    const Spot hour = shape->hours[(i + corners) * (HOURS / corners) % HOURS];
    return (Spot){radius * hour.x, radius * hour.y};
}

static bool in_polygon(const Shape *shape, Spot spot, double radius, int32_t corners)
{
    const double to_side = radius * (corners == 3 ? 0.5 : sqrt(0.75));
    const int32_t apart = HOURS / corners;
    for (int32_t hour = apart / 2; hour < HOURS; hour += apart)
        if (spot.x * shape->hours[hour].x + spot.y * shape->hours[hour].y > to_side)
            return false;
    return true;
}

static bool on_edge(Spot spot, Spot from, Spot to)
{
    const Spot along = {to.x - from.x, to.y - from.y};
    const double share = ((spot.x - from.x) * along.x + (spot.y - from.y) * along.y) /
                         (along.x * along.x + along.y * along.y);
    const double reach = fmax(fabs(along.x), fabs(along.y));
    const double aside = fabs((spot.x - from.x) * along.y - (spot.y - from.y) * along.x) / reach;
    return share >= 0 && share <= 1 && aside <= 0.501;
}

/* Each corner of the top face is joined to the three nearest corners of the outline. */
static bool between_facets(const Shape *shape, Spot spot)
{
    for (int32_t i = 0; i < 3; i++)
        for (int32_t side = -1; side <= 1; side++)
            if (on_edge(spot, corner(shape, shape->face_radius, i, 3),
                        corner(shape, shape->radius, 2 * i + side, 6)))
                return true;
    return false;
}

static bool is_solid(const Shape *shape, Spot spot)
{
    const double rim = 1.3;
    spot.x *= NARROWNESS;
    const bool inner = in_polygon(shape, spot, shape->radius - rim, 6);
    if (shape->hollow && inner)
        return false;
    if (!shape->facets || !inner)
        return in_polygon(shape, spot, shape->radius, 6);
    return !in_polygon(shape, spot, shape->face_radius, 3) &&
           !(shape->radius >= EDGES_FROM_ROWS && between_facets(shape, spot));
}

static bool in_digits(const char *digits, int32_t count, Spot spot)
{
    const int32_t x = (int32_t)floor(spot.x + (count * (DIGIT_WIDTH + 1) - 1) / 2.0);
    const int32_t y = (int32_t)floor(spot.y + 2);
    const int32_t column = x % (DIGIT_WIDTH + 1);
    if (x < 0 || x >= count * (DIGIT_WIDTH + 1) || column == DIGIT_WIDTH || y < 0 ||
        y >= DIGIT_HEIGHT)
        return false;
    const uint32_t bit = (uint32_t)((DIGIT_HEIGHT - y) * DIGIT_WIDTH - 1 - column);
    return DIGITS[digits[x / (DIGIT_WIDTH + 1)] - '0'] >> bit & 1;
}

/* Too small for digits made of pixels: the number is text, in a triangle of lines. */
static void draw_small_face(Grid *grid, Rect area, Die die, const char *digits)
{
    const Ink ink = die.ink | INK_BOLD | (grid->ascii ? 0 : INK_REVERSE);
    const int32_t middle = area.height / 2;
    char face[16];
    Text text = TEXT_IN(face);
    const bool lines = area.height >= LINES_FROM_ROWS && die.turn == 0;
    text_addf(&text, lines ? "╱%2s╲" : "%2s", digits);
    Pen pen = pen_at(grid, area, middle);
    pen_centre(&pen, ink, face);
    if (!lines)
        return;
    pen = pen_at(grid, area, middle - 1);
    pen_centre(&pen, ink, "╱╲");
    pen = pen_at(grid, area, middle + 1);
    pen_centre(&pen, grid->ascii ? ink : ink | INK_UNDERLINE, grid->ascii ? "╱____╲" : "╱    ╲");
}

/* Where the outline crosses a cell from side to side, eighths of a block follow it more closely
 * than halves do. `top` is the middle of the cell's upper edge. Returns whether it drew one. */
static bool smooth_outline(Grid *grid, int32_t x, int32_t y, const Shape *shape, Spot top, Ink ink)
{
    uint32_t eighths = 0;
    for (int32_t i = 0; i < 8; i++)
        eighths +=
            in_polygon(shape, (Spot){top.x * NARROWNESS, top.y + (i + 0.5) / 4}, shape->radius, 6);
    if (shape->hollow || eighths == 0 || eighths == 8)
        return false;
    /* The blocks all stand on the cell's floor, so one that hangs is the rest in reverse. */
    if (top.y + 1 < 0)
        grid_put(grid, x, y, L'▁' + eighths - 1, ink);
    else
        grid_put(grid, x, y, L'█' - eighths, ink | INK_REVERSE);
    return true;
}

void d20_draw(Grid *grid, Rect area, Die die)
{
    static const uint32_t halves[] = {' ', L'▀', L'▄', L'█'};
    const int32_t rows = int_min(area.height, (area.width - 1) / 2);
    char digits[12];
    Text text = TEXT_IN(digits);
    if (die.face)
        text_addf(&text, "%u", die.face);
    else
        text_add(&text, "?");
    const int32_t count = (int32_t)text.length;
    const bool big = rows >= BIG_DIGITS_FROM_ROWS && die.face && !grid->ascii;

    /* The die is a column narrower where that puts its number in the very middle. */
    const int32_t width = d20_width(rows) - (big ? 0 : 1);
    area = rect_part(area, (area.width - width) / 2, (area.height - rows) / 2, width, rows);
    Shape shape = {.radius = rows,
                   .face_radius = rows * (rows >= EDGES_FROM_ROWS ? 0.65 : 0.8),
                   .facets = big && rows >= FACETS_FROM_ROWS,
                   .hollow = grid->ascii};
    for (int32_t hour = 0; hour < HOURS; hour++) {
        const double angle = die.turn + 2 * M_PI * hour / HOURS;
        shape.hours[hour] = (Spot){sin(angle), -cos(angle)};
    }
    for (int32_t y = 0; y < area.height; y++) {
        for (int32_t x = 0; x < area.width; x++) {
            if (smooth_outline(grid, area.x + x, area.y + y, &shape,
                               (Spot){x + 0.5 - width / 2.0, 2 * y - rows}, die.ink))
                continue;
            size_t lit = 0;
            for (int32_t half = 0; half < 2; half++) {
                const Spot spot = {x + 0.5 - width / 2.0, 2 * y + half + 0.5 - rows};
                if (is_solid(&shape, spot) != (big && in_digits(digits, count, spot)))
                    lit |= 1U << half;
            }
            grid_put(grid, area.x + x, area.y + y, halves[lit], die.ink);
        }
    }
    if (!big)
        draw_small_face(grid, area, die, digits);
}
