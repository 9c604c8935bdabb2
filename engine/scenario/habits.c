#include "engine/scenario/habits.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

#include "engine/base/limits.h"

static const struct {
    const char *openings[4];
    const char *advice;
} HABITS[] = {
    {{"//", "/*"}, "a comment starts with #"},
    {{"for", "while", "loop"}, "a loop is 'repeat N', 'repeat forever' or 'range CHAN'"},
    {{"if", "switch", "select"}, "a scenario has no branches, so give each case a function"},
    {{"var", "const"}, "a named value is 'param NAME VALUE', outside the functions"},
    {{"package", "import", "return"}, "a scenario does without it, so leave the line out"},
    {{"<-"}, "write 'recv CHAN'"},
    {{"time.Sleep"}, "write 'sleep DUR'"},
    {{"fmt.", "println", "printf"}, "write 'print TEXT'"},
    {{"runtime.Gosched"}, "write 'yield'"},
    {{"runtime.GOMAXPROCS", "GOMAXPROCS"}, "write 'set procs N', outside the functions"},
    {{"wg."}, "'wait' waits for all that this goroutine started, and needs no WaitGroup"},
};

const char *habit_advice(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(HABITS); i++) {
        for (const char *const *opening = HABITS[i].openings; *opening; opening++) {
            const size_t length = strlen(*opening);
            if (strncasecmp(word, *opening, length) == 0 &&
                !(isalpha((uint8_t)word[length - 1]) && isalnum((uint8_t)word[length])))
                return HABITS[i].advice;
        }
    }
    return NULL;
}
