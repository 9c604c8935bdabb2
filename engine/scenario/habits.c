#include "engine/scenario/habits.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

#include "engine/base/limits.h"

static const struct {
    const char *openings[4];
    const char *advice;
    const char *keyword; /* that is meant, or NULL */
} HABITS[] = {
    {{"//", "/*"}, "a comment starts with #", NULL},
    {{"for", "while", "loop"}, "a loop is 'repeat N', 'repeat forever' or 'range CHAN'", NULL},
    {{"if", "switch"}, "only a select branches, so give each case a function", NULL},
    {{"break"}, "only 'return' leaves a loop early", NULL},
    {{"runtime.Goexit"}, "write 'return'", NULL},
    {{"var", "const"}, "a named value is 'param NAME VALUE', outside the functions", "param"},
    {{"def", "fn"}, "a function starts with 'func NAME'", "func"},
    {{"}"}, "a func, repeat, range or select closes with 'end'", "end"},
    {{"package", "import"}, "a scenario does without it, so leave the line out", NULL},
    {{"<-"}, "write 'recv CHAN'", NULL},
    {{"time.Sleep"}, "write 'sleep DUR'", NULL},
    {{"fmt.", "println", "printf"}, "write 'print TEXT'", NULL},
    {{"runtime.GC"}, "write 'gc'", NULL},
    {{"runtime.LockOSThread"}, "write 'lockthread'", NULL},
    {{"runtime.UnlockOSThread"}, "write 'unlockthread'", NULL},
    {{"runtime.Gosched"}, "write 'yield'", NULL},
    {{"runtime.GOMAXPROCS", "GOMAXPROCS"}, "write 'set procs N', outside the functions", NULL},
    {{"wg."}, "'wait' waits for all that this goroutine started, and needs no WaitGroup", NULL},
};

/* The row, or COUNT_OF(HABITS). */
static size_t find(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(HABITS); i++) {
        for (const char *const *opening = HABITS[i].openings; *opening; opening++) {
            const size_t length = strlen(*opening);
            if (strncasecmp(word, *opening, length) == 0 &&
                !(isalpha((uint8_t)word[length - 1]) && isalnum((uint8_t)word[length])))
                return i;
        }
    }
    return COUNT_OF(HABITS);
}

const char *habit_advice(const char *word)
{
    const size_t row = find(word);
    return row < COUNT_OF(HABITS) ? HABITS[row].advice : NULL;
}

const char *habit_keyword(const char *word)
{
    const size_t row = find(word);
    return row < COUNT_OF(HABITS) && HABITS[row].keyword ? HABITS[row].keyword : word;
}
