#include "app/build/describe.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/decode.h"
#include "engine/base/fatal.h"

enum { MAX_TEMPLATE_BYTES = 1 << 20 };

static const Marker *find_marker(const char *name, size_t length)
{
    static const Marker *const lists[] = {MANUAL_MARKERS, COMPLETION_MARKERS};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const Marker *marker = lists[i]; marker->name; marker++)
            if (strlen(marker->name) == length && strncmp(marker->name, name, length) == 0)
                return marker;
    fatal("a template has the unknown marker %.*s", (int)length, name);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        fatal("usage: describe TEMPLATE");
    Problem problem;
    size_t size = 0;
    char *template = decode_read_file(argv[1], MAX_TEMPLATE_BYTES, &size, &problem);
    if (!template)
        return (int)status_refuse(&problem);

    for (const char *at = template; *at;) {
        const size_t letters = *at == '@' ? strspn(at + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") : 0;
        if (letters == 0 || at[letters + 1] != '@') {
            putchar(*at++);
            continue;
        }
        /* A marker on a line of its own stands for whole lines. */
        const bool starts_line = at == template || at[-1] == '\n';
        find_marker(at, letters + 2)->print();
        at += letters + 2;
        at += starts_line && *at == '\n';
    }
    free(template);
    return fflush(stdout) == 0 && !ferror(stdout) ? STATUS_FINE : STATUS_FAILED;
}
