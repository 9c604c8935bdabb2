#include "engine/import/roll_line.h"

#include <string.h>

#include "engine/import/sched_line.h"

static const char DIE[] = "🎲";

/* A space in the words stands for any number of them. Leaves *cursor alone if they are not there.
 */
static bool read_words(const char **cursor, const char *words)
{
    const char *at = *cursor;
    for (; *words; words++) {
        if (*words == ' ')
            at += strspn(at, " ");
        else if (*at++ != *words)
            return false;
    }
    *cursor = at;
    return true;
}

RollLine roll_line_find(const char *text)
{
    RollLine roll = {0};
    for (roll.start = strstr(text, DIE); roll.start; roll.start = strstr(roll.end, DIE)) {
        roll.end = roll.start + strlen(DIE);
        if (read_words(&roll.end, " [P "))
            break;
    }
    const char **at = &roll.end;
    if (!roll.start || !read_digits(at, &roll.thief) ||
        !read_words(at, " ] Rolling to steal from P ") || !read_digits(at, &roll.victim) ||
        !read_words(at, " ... rolled ") || !read_digits(at, &roll.face) || !read_words(at, " . "))
        return roll;
    roll.stole = read_words(at, "Stole!");
    roll.whole =
        (roll.stole || read_words(at, "Failed!")) && roll.face >= 1 && roll.face <= DIE_FACES;
    return roll;
}
