#include "engine/scenario/braces.h"

#include <string.h>

#include "engine/scenario/scanner.h"

/* Room for the longest figure: a part's name, a function's, and the words between. */
enum { MAX_PATH = 4 * MAX_NAME };

/* The length of the name in the braces that start here, or 0. */
static size_t name_length(const char *text)
{
    size_t length = 0;
    while (length + 1 < MAX_PATH && (is_name_byte(text[1 + length]) || text[1 + length] == '.'))
        length++;
    return text[0] == '{' && text[1 + length] == '}' ? length : 0;
}

static bool walk(Text *out, const char *text, BraceFiller *fill, void *context, bool last)
{
    for (;;) {
        const size_t plain = strcspn(text, "{}");
        text_add_bytes(out, text, plain);
        text += plain;
        if (!*text)
            return true;

        const size_t length = name_length(text);
        if (length == 0) {
            const size_t braces = text[1] == text[0] ? 2 : 1;
            text_add_bytes(out, text, last ? 1 : braces);
            text += braces;
            continue;
        }
        char name[MAX_PATH];
        memcpy(name, text + 1, length);
        name[length] = '\0';
        if (!fill(out, name, context)) {
            if (last)
                return false;
            text_add_bytes(out, text, length + 2);
        }
        text += length + 2;
    }
}

void braces_fill_some(Text *out, const char *text, BraceFiller *fill, void *context)
{
    (void)walk(out, text, fill, context, false);
}

bool braces_fill_all(Text *out, const char *text, BraceFiller *fill, void *context)
{
    return walk(out, text, fill, context, true);
}
