/* An icosahedron, projected into pixels of half a cell, which are about square. Each face has one
 * level of light. At rest the rolled face is in front, and alone has the top level. */
#include "views/widgets/d20.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/random.h"
#include "views/widgets/numeral.h"

enum { CORNERS = 12, MOST_PIXELS = 2 * D20_MOST_ROWS };

/* A pixel holds a level of light, or OUTSIDE. */
enum { INKED = 0, FRONT = LIGHT_LEVELS - 1, OUTSIDE };

/* A real d20's front face reaches 0.62 of the way to its outline. Nearer corners are magnified so
 * that it reaches this far, which leaves more room for the number. */
#define FRONT_REACH 0.72
#define WHOLE_TURN 4.4

/* To the right, down, and towards the viewer. */
typedef struct {
    double x, y, z;
} Vector;

typedef struct {
    int32_t width, height;
    uint8_t levels[MOST_PIXELS][MOST_PIXELS];
} Pixels;

/* With a face to the viewer, the corners lie in four rings of three, from front to back. Those of
 * every other ring point up. */
static const struct {
    double radius, z;
} RINGS[] = {{0.6071, 0.7947}, {0.9822, 0.1876}, {0.9822, -0.1876}, {0.6071, -0.7947}};

static const uint8_t FACES[DIE_FACES][3] = {
    {0, 1, 2},  {0, 5, 1},  {1, 3, 2},   {2, 4, 0},  {0, 6, 5},  {0, 4, 6},   {1, 7, 3},
    {1, 5, 7},  {2, 8, 4},  {2, 3, 8},   {3, 9, 8},  {3, 7, 9},  {4, 10, 6},  {4, 8, 10},
    {5, 11, 7}, {5, 6, 11}, {6, 10, 11}, {7, 11, 9}, {8, 9, 10}, {9, 11, 10},
};

Die d20_of_roll(const Event *roll, int32_t progress)
{
    if (progress >= DIE_LANDS)
        return (Die){.face = roll_face(roll), .ink = ink_of_event(roll)};
    const double left = 1 - (double)int_max(progress, 0) / DIE_LANDS;
    const uint64_t key = random_mix((uint64_t)roll->t, (uint64_t)roll->p);
    return (Die){.turn = WHOLE_TURN * left * (0.25 + 0.75 * left),
                 .axis = (double)(key % 100) / 60 - 0.8,
                 .ink = ROLE_DIE};
}

int32_t d20_width(int32_t rows)
{
    return (int32_t)ceil(rows * sqrt(3));
}

int32_t d20_rows(int32_t width, int32_t height)
{
    int32_t rows = int_min(height, D20_MOST_ROWS);
    while (rows >= D20_LEAST_ROWS && d20_width(rows) > width)
        rows--;
    return rows >= D20_LEAST_ROWS ? rows : 0;
}

static void rotate(double *a, double *b, double angle)
{
    const double turned = *a * cos(angle) - *b * sin(angle);
    *b = *a * sin(angle) + *b * cos(angle);
    *a = turned;
}

static Vector corner_of(Die die, int32_t index)
{
    const int32_t ring = index / 3;
    const double angle = (2 * (index % 3) + 3 * (ring % 2)) * M_PI / 3;
    Vector corner = {RINGS[ring].radius * sin(angle), -RINGS[ring].radius * cos(angle),
                     RINGS[ring].z};
    if (die.turn != 0) {
        rotate(&corner.x, &corner.y, -die.axis);
        rotate(&corner.x, &corner.z, die.turn);
        rotate(&corner.x, &corner.y, die.axis - die.turn / 3);
    }
    return corner;
}

/* In pixels from the top left. A turning die is smaller, so that it stays within its columns. */
static Vector project(const Pixels *pixels, Die die, Vector corner)
{
    const double nearness = fmax(corner.z - RINGS[1].z, 0) / (RINGS[0].z - RINGS[1].z);
    const double lens = 1 + nearness * (FRONT_REACH * RINGS[1].radius / RINGS[0].radius - 1);
    const double scale = lens / RINGS[1].radius * (1 - 0.14 * fmin(3 * fabs(die.turn), 1));
    return (Vector){pixels->width / 2.0 * (1 + corner.x * scale / sqrt(0.75)),
                    pixels->height / 2.0 * (1 + corner.y * scale), corner.z};
}

/* A face as the viewer sees it. */
typedef struct {
    const uint8_t *corners;
    double light; /* 1 where it faces the light */
    uint8_t level;
} Side;

static int by_falling_light(const void *a, const void *b)
{
    const double gap = ((const Side *)b)->light - ((const Side *)a)->light;
    return (gap > 0) - (gap < 0);
}

static bool share_an_edge(const Side *a, const Side *b)
{
    int32_t shared = 0;
    for (size_t i = 0; i < 3; i++)
        shared += memchr(b->corners, a->corners[i], 3) != NULL;
    return shared == 2;
}

/* The light is at the viewer's upper left. A side that would have the level of a brighter
 * neighbour gets the one below, so that the edge between them shows. */
static void light_sides(Side *sides, const Vector *corners)
{
    for (size_t i = 0; i < DIE_FACES; i++) {
        double light = 0;
        for (size_t k = 0; k < 3; k++) {
            const Vector corner = corners[FACES[i][k]];
            light += (corner.z - 0.09 * corner.x - 0.07 * corner.y) / (3 * RINGS[0].z);
        }
        const int32_t level = light > 0.97 ? FRONT : light > 0.86 ? 4 : light > 0.55 ? 3 : 2;
        sides[i] = (Side){FACES[i], light, (uint8_t)level};
    }
    qsort(sides, DIE_FACES, sizeof *sides, by_falling_light);
    for (size_t i = 1; i < DIE_FACES / 2 + 1; i++)
        for (size_t k = 0; k < i; k++)
            if (sides[k].level == sides[i].level && sides[i].level > 1 &&
                share_an_edge(&sides[i], &sides[k]))
                sides[i].level--;
}

/* Positive if the point is to the right of the line from a to b. */
static double side_of(Vector a, Vector b, double x, double y)
{
    return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
}

/* Fills nothing of one that faces away, whose corners go round the other way. */
static void fill_triangle(Pixels *pixels, Vector a, Vector b, Vector c, uint8_t level)
{
    const double slack = -1e-6; /* a pixel on an edge must belong to some face */
    const int32_t left = int_max((int32_t)fmin(a.x, fmin(b.x, c.x)), 0);
    const int32_t right = int_min((int32_t)fmax(a.x, fmax(b.x, c.x)), pixels->width - 1);
    const int32_t top = int_max((int32_t)fmin(a.y, fmin(b.y, c.y)), 0);
    const int32_t bottom = int_min((int32_t)fmax(a.y, fmax(b.y, c.y)), pixels->height - 1);
    for (int32_t y = top; y <= bottom; y++)
        for (int32_t x = left; x <= right; x++)
            if (side_of(a, b, x + 0.5, y + 0.5) > slack &&
                side_of(b, c, x + 0.5, y + 0.5) > slack && side_of(c, a, x + 0.5, y + 0.5) > slack)
                pixels->levels[y][x] = level;
}

static void fill_faces(Pixels *pixels, Die die)
{
    Vector corners[CORNERS];
    Vector shown[CORNERS];
    for (int32_t i = 0; i < CORNERS; i++) {
        corners[i] = corner_of(die, i);
        shown[i] = project(pixels, die, corners[i]);
    }
    memset(pixels->levels, OUTSIDE, sizeof pixels->levels);
    Side sides[DIE_FACES];
    light_sides(sides, corners);
    /* The brightest comes last, so that it has the pixels on its edges. */
    for (size_t i = DIE_FACES; i-- > 0;) {
        const uint8_t *at = sides[i].corners;
        fill_triangle(pixels, shown[at[0]], shown[at[1]], shown[at[2]], sides[i].level);
    }
}

/* The largest size of numeral for a die, or -1 where it has to be text. All faces share it. Its
 * corners may lie on the neighbouring faces. */
static int32_t numeral_size(const Grid *grid, int32_t rows)
{
    enum { NEVER_FITS = D20_MOST_ROWS + 1 };
    static const int32_t shaded[NUMERAL_SIZES] = {7, 14, 18, 25};
    static const int32_t flat[NUMERAL_SIZES] = {11, 18, 22, NEVER_FITS};
    static const int32_t ascii[NUMERAL_SIZES] = {11, 23, NEVER_FITS, NEVER_FITS};
    const int32_t *from_rows = grid->ascii ? ascii : grid->flat ? flat : shaded;
    int32_t size = NUMERAL_SIZES - 1;
    while (size >= 0 && rows < from_rows[size])
        size--;
    return size;
}

/* The first row of pixels below the front face. */
static int32_t front_bottom(int32_t rows)
{
    return (int32_t)lround(rows * (1 + FRONT_REACH / 2));
}

/* On hatching a numeral could not be read, so it gets a plate: whole cells, and a column more on
 * each side. */
static void clear_plate(Pixels *pixels, Rect numeral)
{
    for (int32_t y = numeral.y / 2 * 2; y < (rect_bottom(numeral) + 1) / 2 * 2; y++)
        for (int32_t x = numeral.x - 1; x <= rect_right(numeral); x++)
            pixels->levels[y][x] = FRONT;
}

/* It stands near the face's base, where that is widest. In ASCII it is of whole cells. */
static void ink_numeral(const Grid *grid, Pixels *pixels, Numeral numeral)
{
    const int32_t tall = grid->ascii ? 2 : 1;
    const int32_t rows = pixels->height / 2;
    const int32_t width = numeral_width(numeral);
    const int32_t height = numeral_height(numeral) * tall;
    const int32_t left = (pixels->width - width) / 2;
    const int32_t top =
        int_min(front_bottom(rows) - 1 - height, rows - height / 2 + 1) / tall * tall;
    if (grid->flat || grid->ascii)
        clear_plate(pixels, (Rect){left, top, width, height});
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++)
            if (numeral_covers(numeral, x, y / tall))
                pixels->levels[top + y][left + x] = INKED;
}

static Ink ink_of_level(Ink ink, int32_t level)
{
    return ink_shade(ink_role(ink), (Shade)(SHADE_UNLIT + level));
}

/* The upper half is always a background: many terminals leave a gap above a ▀. */
static void put_shaded(Grid *grid, int32_t x, int32_t y, Ink ink, int32_t upper, int32_t lower)
{
    if (upper == lower)
        grid_put(grid, x, y, L'█', ink_of_level(ink, upper));
    else if (upper == OUTSIDE)
        grid_put(grid, x, y, L'▄', ink_of_level(ink, lower));
    else if (lower == OUTSIDE)
        grid_put(grid, x, y, L'▄', ink_of_level(ink, upper) | INK_REVERSE);
    else
        grid_put(grid, x, y, L'▄', ink_over(ink_of_level(ink, lower), ink_of_level(ink, upper)));
}

/* With one colour the sides are hatched, and the front is in reverse: in plain text, blank. */
static void put_flat(Grid *grid, int32_t x, int32_t y, Ink ink, int32_t upper, int32_t lower)
{
    const wchar_t *hatching = grid->ascii ? L" .:+* " : L" ░░▒▓ ";
    const int32_t level = upper == OUTSIDE ? lower : upper;
    if (grid->ascii && level == INKED) {
        grid_put(grid, x, y, '#', ink_over(ink_of_level(ink, INKED), ink_of_level(ink, INKED)));
    } else if (upper == INKED || lower == INKED) {
        const uint32_t block = upper == lower ? L'█' : upper == INKED ? L'▀' : L'▄';
        grid_put(grid, x, y, block, ink_label_on(ink_of_level(ink, FRONT)));
    } else {
        grid_put(grid, x, y, (uint32_t)hatching[level], ink_label_on(ink_of_level(ink, level)));
    }
}

static void put_pixels(Grid *grid, Rect area, const Pixels *pixels, Ink ink)
{
    for (int32_t y = 0; y < pixels->height; y += 2) {
        for (int32_t x = 0; x < pixels->width; x++) {
            const int32_t upper = pixels->levels[y][x];
            const int32_t lower = pixels->levels[y + 1][x];
            if (upper == OUTSIDE && lower == OUTSIDE)
                continue;
            if (grid->flat || grid->ascii)
                put_flat(grid, area.x + x, area.y + y / 2, ink, upper, lower);
            else
                put_shaded(grid, area.x + x, area.y + y / 2, ink, upper, lower);
        }
    }
}

void d20_draw(Grid *grid, Rect area, Die die)
{
    const int32_t rows = d20_rows(area.width, area.height);
    if (rows == 0)
        return;
    const Numeral numeral = {die.face, numeral_size(grid, rows)};
    const Label digits = die.face > 0 ? count_label(die.face) : (Label){"?"};

    /* The die is a column narrower where that puts its number in the very middle. */
    const bool at_rest = die.turn == 0;
    const int32_t number_width =
        numeral.size < 0 ? text_width(digits.text) : numeral_width(numeral);
    Pixels pixels = {.width =
                         d20_width(rows) - (at_rest ? (d20_width(rows) + number_width) % 2 : 0),
                     .height = 2 * rows};
    fill_faces(&pixels, die);
    if (at_rest && numeral.size >= 0)
        ink_numeral(grid, &pixels, numeral);

    area = rect_part(area, (area.width - d20_width(rows)) / 2, (area.height - rows) / 2,
                     pixels.width, rows);
    put_pixels(grid, area, &pixels, die.ink);
    if (at_rest && numeral.size < 0) {
        Pen pen = pen_at(grid, area, int_min(rows / 2, front_bottom(rows) / 2 - 1));
        pen_centre(&pen, ink_label_on(ink_of_level(die.ink, FRONT)) | INK_BOLD, digits.text);
    }
}
