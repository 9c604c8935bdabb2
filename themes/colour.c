#include "themes/colour.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CUBE = 16, FIRST_GREY = 232, COLOURS = 256 };

static const struct {
    const char *name;
    uint8_t colour;
} named[] = {
    {"black", 16},    {"white", 231}, {"grey", 245},  {"red", 196},  {"orange", 208},
    {"yellow", 226},  {"green", 34},  {"cyan", 51},   {"blue", 33},  {"purple", 135},
    {"magenta", 201}, {"pink", 218},  {"brown", 130}, {"navy", 18},  {"teal", 30},
    {"maroon", 88},   {"olive", 100}, {"lime", 46},   {"gold", 220}, {"silver", 250},
    {"gray", 245},
};

uint32_t colour_rgb(uint8_t colour)
{
    static const uint32_t basic[FIRST_CUBE] = {
        0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5,
        0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
    };
    static const uint32_t levels[] = {0x00, 0x5f, 0x87, 0xaf, 0xd7, 0xff};
    if (colour < FIRST_CUBE)
        return basic[colour];
    if (colour >= FIRST_GREY)
        return (8 + 10 * (uint32_t)(colour - FIRST_GREY)) * 0x010101;
    const int32_t cube = colour - FIRST_CUBE;
    return levels[cube / 36] << 16 | levels[cube / 6 % 6] << 8 | levels[cube % 6];
}

static uint8_t nearest_colour(uint32_t rgb)
{
    uint8_t nearest = FIRST_CUBE;
    int32_t least = INT32_MAX;
    for (uint32_t colour = FIRST_CUBE; colour < COLOURS; colour++) {
        int32_t distance = 0;
        for (uint32_t channel = 0; channel < 3; channel++) {
            const int32_t gap =
                colour_channel(rgb, channel) - colour_channel(colour_rgb((uint8_t)colour), channel);
            distance += gap * gap;
        }
        if (distance < least) {
            least = distance;
            nearest = (uint8_t)colour;
        }
    }
    return nearest;
}

static bool parse_hex(const char *word, uint8_t *colour, Problem *problem)
{
    const size_t digits = strspn(word + 1, "0123456789abcdef");
    if (word[1 + digits] != '\0' || (digits != 3 && digits != 6))
        return problem_set(problem, "'%.64s' is not a colour; write six hex digits, as in #5fafff",
                           word);
    uint32_t rgb = (uint32_t)strtoul(word + 1, NULL, 16);
    if (digits == 3)
        rgb = ((rgb & 0xf00) << 8 | (rgb & 0x0f0) << 4 | (rgb & 0x00f)) * 0x11;
    *colour = nearest_colour(rgb);
    return true;
}

bool colour_parse(const char *word, uint8_t *colour, Problem *problem)
{
    if (word[0] == '#')
        return parse_hex(word, colour, problem);
    if (strchr("0123456789-", word[0])) {
        const size_t digits = strspn(word, "0123456789");
        const unsigned long number = strtoul(word, NULL, 10);
        if (digits == 0 || digits > 3 || word[digits] != '\0' || number >= COLOURS)
            return problem_set(problem, "'%.64s' is not a colour; try 0 to 255, #rrggbb or a name",
                               word);
        *colour = (uint8_t)number;
        return true;
    }
    const char *names[COUNT_OF(named)];
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        names[i] = named[i].name;
        if (strcmp(word, names[i]) == 0) {
            *colour = named[i].colour;
            return true;
        }
    }
    return problem_unknown(problem, "colour", word, names, COUNT_OF(names));
}

double colour_linear(uint32_t rgb, uint32_t channel)
{
    const double level = colour_channel(rgb, channel) / 255.0;
    return level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4);
}

static double luminance(uint32_t rgb)
{
    return 0.2126 * colour_linear(rgb, 0) + 0.7152 * colour_linear(rgb, 1) +
           0.0722 * colour_linear(rgb, 2);
}

double colour_contrast(uint32_t a, uint32_t b)
{
    const double ratio = (luminance(a) + 0.05) / (luminance(b) + 0.05);
    return ratio < 1 ? 1 / ratio : ratio;
}

uint8_t colour_mix(uint8_t colour, uint32_t rgb, double share, uint8_t not_this, uint8_t nor_this)
{
    int32_t wanted[3];
    for (uint32_t channel = 0; channel < 3; channel++)
        wanted[channel] = (int32_t)(share * colour_channel(colour_rgb(colour), channel) +
                                    (1 - share) * colour_channel(rgb, channel));
    uint8_t nearest = colour;
    int32_t least = INT32_MAX;
    for (uint32_t other = FIRST_CUBE; other < COLOURS; other++) {
        const uint32_t candidate = colour_rgb((uint8_t)other);
        const int32_t red = colour_channel(candidate, 0) - wanted[0];
        const int32_t green = colour_channel(candidate, 1) - wanted[1];
        const int32_t blue = colour_channel(candidate, 2) - wanted[2];
        const int32_t light = (3 * red + 6 * green + blue) / 10;
        const int32_t distance = 2 * light * light + (red - green) * (red - green) +
                                 (green - blue) * (green - blue) + (blue - red) * (blue - red);
        if (distance < least && other != not_this && other != nor_this) {
            least = distance;
            nearest = (uint8_t)other;
        }
    }
    return nearest;
}

/* Each level is a step along the diagonal of the palette's 6x6x6 cube, which keeps the hue. The
 * middle level has a channel at 4 or more, if that leaves one at 3 or less: so there is room for
 * two steps down and two up. */
uint8_t colour_lit(uint8_t colour, int32_t level)
{
    enum { TOP = 5, MIDDLE_LEVEL = 3 };
    if (level == 0)
        return FIRST_CUBE;
    int32_t steps[3];
    int32_t least = TOP;
    int32_t most = 0;
    for (uint32_t channel = 0; channel < 3; channel++) {
        const int32_t value = colour_channel(colour_rgb(colour), channel);
        steps[channel] = value < 75 ? 0 : (value - 35) / 40;
        least = steps[channel] < least ? steps[channel] : least;
        most = steps[channel] > most ? steps[channel] : most;
    }
    int32_t shift = most < TOP - 1 ? TOP - 1 - most : 0;
    if (least + shift > TOP - 2)
        shift = TOP - 2 - least;
    int32_t cube = 0;
    for (uint32_t channel = 0; channel < 3; channel++) {
        int32_t step = steps[channel] + shift + level - MIDDLE_LEVEL;
        if (steps[channel] == 0 && shift > 0 && most > 0)
            step--; /* a dark colour that is lightened stays vivid */
        if (level == LIGHT_LEVELS - 1 && step < TOP - 1)
            step++; /* the brightest is pale, even of a pure hue */
        const int32_t lowest = steps[channel] > least ? 1 : 0; /* brown does not turn red */
        cube = 6 * cube + (step < lowest ? lowest : step > TOP ? TOP : step);
    }
    return (uint8_t)(FIRST_CUBE + cube);
}
