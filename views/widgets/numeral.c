#include "views/widgets/numeral.h"

#include <string.h>

#include "engine/base/limits.h"

/* Each font is its rows of pixels: the digits and a question mark, with a space between them. */
// clang-format off
static const char *const SMALL[] = {
    "### .# ### ### #.# ### ### ### ### ### ###",
    "#.# ## ..# ..# #.# #.. #.. ..# #.# #.# ..#",
    "#.# .# ### .## ### ### ### ..# ### ### .##",
    "#.# .# #.. ..# ..# ..# #.# ..# #.# ..# ...",
    "### .# ### ### ..# ### ### ..# ### ### .#.",
};
static const char *const MEDIUM[] = {
    ".###. .## ####. ####. ##.## ##### .###. ##### .###. .###. ####.",
    "##.## ### ...## ...## ##.## ##... ##... ...## ##.## ##.## ...##",
    "##.## .## ...## ...## ##.## ####. ####. ...## ##.## ##.## ...##",
    "##.## .## .###. .###. ##### ...## ##.## ..##. .###. .#### .###.",
    "##.## .## ##... ...## ...## ...## ##.## .##.. ##.## ...## .##..",
    "##.## .## ##... ...## ...## ...## ##.## .##.. ##.## ...## .....",
    ".###. .## ##### ####. ...## ####. .###. .##.. .###. .###. .##..",
};
static const char *const LARGE[] = {
    ".####. ..## .####. .####. ...##. ###### .####. ###### .####. .####. .####.",
    "###### #### ###### ###### ..###. ###### #####. ###### ###### ###### ######",
    "##..## #### ##..## ....## .####. ##.... ##.... ....## ##..## ##..## ##..##",
    "##..## ..## ....## ..###. ##.##. #####. #####. ...### .####. ###### ...###",
    "##..## ..## ..###. ..#### ##.##. ###### ###### ...##. ###### .##### ..###.",
    "##..## ..## .###.. ....## ###### ....## ##..## ..###. ##..## ....## ..##..",
    "##..## ..## ##.... ##..## ###### ##..## ##..## ..##.. ##..## ....## ......",
    "###### ..## ###### ###### ...##. ###### ###### ..##.. ###### .##### ..##..",
    ".####. ..## ###### .####. ...##. .####. .####. ..##.. .####. .####. ..##..",
};
// clang-format on

enum { QUESTION_MARK = 10 };

static const struct {
    const char *const *rows;
    int32_t height;
    int32_t scale; /* the pixels that each of the font's is wide and high */
} FONTS[NUMERAL_SIZES] = {
    {SMALL, COUNT_OF(SMALL), 1},
    {MEDIUM, COUNT_OF(MEDIUM), 1},
    {LARGE, COUNT_OF(LARGE), 1},
    {MEDIUM, COUNT_OF(MEDIUM), 2},
};

/* One row of a digit, which ends at a space or with the string. */
static const char *digit_row(int32_t size, uint32_t digit, int32_t row)
{
    const char *pixels = FONTS[size].rows[row];
    for (; digit > 0; digit--)
        pixels = strchr(pixels, ' ') + 1;
    return pixels;
}

static int32_t digit_width(int32_t size, uint32_t digit)
{
    return (int32_t)strcspn(digit_row(size, digit, 0), " ");
}

static uint32_t last_digit(Numeral numeral)
{
    return numeral.number == 0 ? QUESTION_MARK : numeral.number % 10;
}

/* The font's pixels to the left of the last digit. */
static int32_t tens_width(Numeral numeral)
{
    return numeral.number < 10 ? 0 : digit_width(numeral.size, numeral.number / 10 % 10) + 1;
}

int32_t numeral_width(Numeral numeral)
{
    return (tens_width(numeral) + digit_width(numeral.size, last_digit(numeral))) *
           FONTS[numeral.size].scale;
}

int32_t numeral_height(Numeral numeral)
{
    return FONTS[numeral.size].height * FONTS[numeral.size].scale;
}

bool numeral_covers(Numeral numeral, int32_t x, int32_t y)
{
    if (x < 0 || y < 0 || y >= numeral_height(numeral) || x >= numeral_width(numeral))
        return false;
    const int32_t column = x / FONTS[numeral.size].scale;
    const int32_t row = y / FONTS[numeral.size].scale;
    const int32_t tens = tens_width(numeral);
    return column < tens ? digit_row(numeral.size, numeral.number / 10 % 10, row)[column] == '#'
                         : digit_row(numeral.size, last_digit(numeral), row)[column - tens] == '#';
}
