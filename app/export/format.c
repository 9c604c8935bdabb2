#include "app/export/format.h"

#include <string.h>
#include <strings.h>

/* A GIF counts in hundredths of a second, and browsers play a delay of one as ten. */
static const Medium MEDIA[] = {
    {".cast", .film = &CAST_FILM, .usual_rate = 20, .most_rate = 60},
    {".gif", .film = &GIF_FILM, .pixels = true, .usual_rate = 10, .most_rate = 50},
    {".mp4", .film = &MP4_FILM, .pixels = true, .even = true, .usual_rate = 20, .most_rate = 60},
    {".png", .still = png_still, .pixels = true},
    {".svg", .still = svg_still, .pixels = true},
    {".txt", .still = txt_still},
    {.ending = ".json"},
};

const Medium *medium_of(const char *path, bool stills_only, Problem *problem)
{
    const char *ending = strrchr(path, '.');
    char buffer[MAX_NAME];
    Text valid = TEXT_IN(buffer);
    for (const Medium *medium = MEDIA; medium < MEDIA + COUNT_OF(MEDIA); medium++) {
        if (stills_only && !medium->still)
            continue;
        if (ending && strcasecmp(ending, medium->ending) == 0)
            return medium;
        text_addf(&valid, "%s%s", valid.length > 0 ? ", " : "", medium->ending);
    }
    problem_set(problem, "the name must end in one of %s", buffer);
    problem_at(problem, path, 0);
    return NULL;
}
