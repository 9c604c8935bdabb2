#include "tests/abuse/gesture.h"

#include <string.h>

#include "app/player/complete.h"
#include "engine/base/embedded.h"
#include "themes/theme.h"
#include "views/keys.h"

#define ONE_OF(random, array) (array)[random_below(random, COUNT_OF(array))]

const char *gesture_key(Random *random)
{
    static const char *const others[] = {"Enter", "Escape", "Tab", "Backspace", "Home", "End", "F5",
                                         "C-a",   "C-u",    "C-w", "C-l",       "7",    "2",   "3",
                                         "4",     "5",      "6",   "é",         "漢"};
    const KeyList keys = keys_list(NULL);
    const char *key = keys.items[random_below(random, (uint32_t)keys.count)]->key;
    const bool unfit = strpbrk(key, "/~") || strcmp(key, "q") == 0 || strcmp(key, "C-c") == 0 ||
                       strcmp(key, "C-z") == 0;
    return unfit || random_below(random, 8) == 0 ? ONE_OF(random, others) : key;
}

static void add_word(Text *line, Random *random, const Scenario *scenario)
{
    static const char *const literals[] = {
        "0",    "1",   "2",    "3",     "7",        "20",    "64",    "256", "900",
        "0.01", "1ns", "50us", "1ms",   "9ms",      "40ms",  "1h",    "G1",  "G2",
        "G9",   "M40", "P200", "a.txt", "b.gmprec", "Ωμέγα", "漢字🎲", "{p}"};
    static const LessonEntry lessons[] = {{"steal"}, {"dice"}, {"tour"}, {"leak"}};
    Completions offered;
    text_add(line, " ");
    command_complete(line->data, &(Vocabulary){scenario, 4, 5, NULL, lessons, COUNT_OF(lessons)},
                     &offered);
    const char *word = offered.count > 0 && random_below(random, 4) > 0
                           ? offered.words[random_below(random, (uint32_t)offered.count)]
                           : "/";
    text_add(line, strpbrk(word, "/~") ? ONE_OF(random, literals) : word);
}

void gesture_command(Text *line, Random *random, const Scenario *scenario)
{
    static const CommandKind favourites[] = {COMMAND_SET,   COMMAND_SET,  COMMAND_BURST,
                                             COMMAND_BLOCK, COMMAND_SEEK, COMMAND_BACK,
                                             COMMAND_FORK,  COMMAND_STEP};
    CommandKind kind = (CommandKind)random_below(random, COMMAND_KIND_COUNT);
    if (kind == COMMAND_QUIT || random_below(random, 3) == 0)
        kind = ONE_OF(random, favourites);
    char buffer[MAX_TEXT];
    Command command;
    Problem problem;
    uint32_t tries = random_below(random, 10) == 0 ? 1 : 30;
    do {
        Text attempt = TEXT_IN(buffer);
        text_add(&attempt, command_info(kind)->name);
        for (uint32_t words = random_below(random, 4); words > 0; words--)
            add_word(&attempt, random, scenario);
    } while (--tries > 0 && !command_parse(buffer, scenario, &command, &problem));
    text_add(line, buffer);
}

const char *gesture_paste(Random *random)
{
    static const char wide[] =
        "A paste that is a good deal wider than the prompt of a small terminal, and goes on.";
    static const char *const pastes[] = {
        "burst 5",     "two\r\nlines\twith a tab",
        "\033[31mred", "Привет 漢字 👩‍👩‍👧 e\u0301",
        "\xff\xc3(",   "",
        wide};
    return ONE_OF(random, pastes);
}

void gesture_size(Random *random, int32_t *width, int32_t *height)
{
    const bool tiny = random_below(random, 6) == 0;
    *width = (int32_t)(tiny ? 2 + random_below(random, 64) : 64 + random_below(random, 120));
    *height = (int32_t)(tiny ? 2 + random_below(random, 18) : 18 + random_below(random, 36));
}

const char *gesture_lesson(Random *random, char name[MAX_NAME])
{
    const char *file = "";
    while (!strstr(file, ".gmp"))
        file = embedded_lessons.files[random_below(random, (uint32_t)embedded_lessons.count)].name;
    Text text = text_in(name, MAX_NAME);
    text_add_bytes(&text, file, strlen(file) - strlen(".gmp"));
    return name;
}
