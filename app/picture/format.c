#include "app/picture/format.h"

#include <string.h>
#include <strings.h>

/* A GIF counts in hundredths of a second, and browsers play a delay of one as ten. */
static const FileFormat FORMATS[] = {
    {".cast", .film = &CAST_FILM, .usual_rate = 20, .most_rate = 60},
    {".gif", .film = &GIF_FILM, .pixels = true, .usual_rate = 10, .most_rate = 50},
    {".html", .film = &DECK_FILM, .bare = true, .usual_rate = 20, .most_rate = 60},
    {".mp4", .film = &MP4_FILM, .pixels = true, .even = true, .usual_rate = 20, .most_rate = 60},
    {".png", .still = png_still, .pixels = true},
    {".svg", .still = svg_still, .pixels = true},
    {".txt", .still = txt_still, .colourless = true},
    {.ending = ".json"},
};

const FileFormat *file_format_of(const char *path, bool stills_only, Problem *problem)
{
    const char *ending = strrchr(path, '.');
    char buffer[MAX_NAME];
    Text valid = TEXT_IN(buffer);
    for (const FileFormat *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++) {
        if (stills_only && !format->still)
            continue;
        if (ending && strcasecmp(ending, format->ending) == 0)
            return format;
        text_addf(&valid, "%s%s", valid.length > 0 ? ", " : "", format->ending);
    }
    problem_set(problem, "the name must end in one of %s", buffer);
    problem_at(problem, path, 0);
    return NULL;
}
