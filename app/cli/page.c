#include "app/cli/page.h"

#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

enum { USUAL_WIDTH = 80, WIDEST = 120, NARROWEST = 20 };

/* SGR codes. Any other role is plain text. */
static const char *const PLAIN_COLOURS[ROLE_COUNT] = {
    [ROLE_DIM] = "2",    [ROLE_BORDER] = "2", [ROLE_HEADING] = "1", [ROLE_BAD] = "31",
    [ROLE_CHART] = "36", [ROLE_STEAL] = "35", [ROLE_GOOD] = "32",   [ROLE_DIE] = "33",
};

static bool locale_is_utf8(void)
{
    locale_t locale = newlocale(LC_CTYPE_MASK, "", (locale_t)0);
    if (!locale)
        return false;
    const bool utf8 = strcmp(nl_langinfo_l(CODESET, locale), "UTF-8") == 0;
    freelocale(locale);
    return utf8;
}

Page page_on(FILE *stream, bool ascii)
{
    Page page = {.stream = stream, .width = USUAL_WIDTH, .ascii = ascii};
    if (!isatty(fileno(stream)))
        return page;
    struct winsize size = {0};
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
        page.width = int_clamp(size.ws_col, NARROWEST, WIDEST);
    const char *refusal = getenv("NO_COLOR");
    const char *term = getenv("TERM");
    page.colour = !(refusal && refusal[0]) && term && term[0] && strcmp(term, "dumb") != 0;
    page.ascii = ascii || !locale_is_utf8();
    return page;
}

Grid page_grid(const Page *page, int32_t width, int32_t height)
{
    Grid grid = {.ascii = page->ascii};
    grid_resize(&grid, width, height);
    return grid;
}

static void change_ink(const Page *page, Ink ink)
{
    const Role role = ink_role(ink);
    fputs("\033[0", page->stream);
    if (page->theme && role != ROLE_TEXT)
        fprintf(page->stream, ";38;5;%d", page->theme->styles[role].fg);
    else if (PLAIN_COLOURS[role])
        fprintf(page->stream, ";%s", PLAIN_COLOURS[role]);
    fputs(ink & INK_BOLD ? ";1m" : "m", page->stream);
}

void page_print_row(const Page *page, const Grid *grid, int32_t y)
{
    int32_t end = grid->width;
    while (end > 0 && grid_at(grid, end - 1, y)->character == ' ')
        end--;
    Ink ink = ROLE_TEXT;
    for (int32_t x = 0; x < end; x++) {
        const Cell *cell = grid_at(grid, x, y);
        if (cell->character == WIDE_TAIL)
            continue;
        if (page->colour && cell->ink != ink && cell->character != ' ')
            change_ink(page, ink = cell->ink);
        char buffer[16];
        Text bytes = TEXT_IN(buffer);
        text_add_character(&bytes, cell->character);
        if (cell->mark != 0)
            text_add_character(&bytes, cell->mark);
        fputs(buffer, page->stream);
    }
    if (ink != ROLE_TEXT)
        change_ink(page, ROLE_TEXT);
}

void page_print(const Page *page, Grid *grid)
{
    for (int32_t y = 0; y < grid->height; y++) {
        page_print_row(page, grid, y);
        fputc('\n', page->stream);
    }
    grid_free(grid);
}

void page_say(const Page *page, Ink ink, const char *text)
{
    Grid grid = page_grid(page, page->width - 1, wrap_height(text, page->width - 1));
    draw_wrapped(&grid, (Rect){0, 0, grid.width, grid.height}, ink, text);
    page_print(page, &grid);
}

void page_put_right(Pen *pen, Ink ink, const char *text, int32_t width)
{
    pen_repeat(pen, ROLE_TEXT, ' ', width - text_width(text));
    pen_fit(pen, ink, text, width);
}
