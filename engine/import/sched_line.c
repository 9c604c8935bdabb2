#include "engine/import/sched_line.h"

#include <string.h>

static const struct {
    const char *name;
    Key key;
} KEYS[] = {
    {"status=", KEY_STATUS},
    {"m=", KEY_M},
    {"lockedm=", KEY_LAST},
    {"gomaxprocs=", KEY_PROCS},
    {"idleprocs=", KEY_IDLE_PROCS},
    {"threads=", KEY_THREADS},
    {"spinningthreads=", KEY_SPINNING_THREADS},
    {"needspinning=", KEY_NEED_SPINNING},
    {"idlethreads=", KEY_IDLE_THREADS},
    {"runqueue=", KEY_GLOBAL},
    {"gcwaiting=", KEY_UNUSED},
    {"nmidlelocked=", KEY_UNUSED},
    {"stopwait=", KEY_UNUSED},
    {"sysmonwait=", KEY_LAST},
    {"schedticks=", KEY_UNUSED},
    {"schedtick=", KEY_TICK},
    {"syscalltick=", KEY_UNUSED},
    {"runqsize=", KEY_QUEUE},
    {"gfreecnt=", KEY_LAST},
    {"timerslen=", KEY_UNUSED},
    {"p=", KEY_P},
    {"curg=", KEY_UNUSED},
    {"mallocing=", KEY_UNUSED},
    {"throwing=", KEY_UNUSED},
    {"preemptoff=", KEY_UNUSED},
    {"locks=", KEY_UNUSED},
    {"dying=", KEY_UNUSED},
    {"spinning=", KEY_SPINNING},
    {"blocked=", KEY_UNUSED},
    {"lockedg=", KEY_LAST},
};

/* No program is likely to print these itself. */
static const char *const RUNTIME_WORDS[] = {
    "ms: gomaxprocs=", " idlethreads=", " sysmonwait=", "schedticks=[",
    " gfreecnt=",      " timerslen=",   " lockedg=",    " lockedm="};

bool read_digits(const char **cursor, uint64_t *number)
{
    enum { MOST_DIGITS = 18 };
    const size_t length = strspn(*cursor, "0123456789");
    *number = 0;
    for (size_t i = 0; i < length && length <= MOST_DIGITS; i++)
        *number = *number * 10 + (uint64_t)(*(*cursor)++ - '0');
    return length > 0 && length <= MOST_DIGITS;
}

bool read_word(const char **cursor, const char *word)
{
    const bool there = **cursor == *word && strncmp(*cursor, word, strlen(word)) == 0;
    *cursor += there ? strlen(word) : 0;
    return there;
}

static void skip_spaces(const char **cursor)
{
    *cursor += strspn(*cursor, " ");
}

/* A log that keeps each line in a JSON string goes on after it. */
static bool is_end(const char *cursor)
{
    return *cursor == '\0' || *cursor == '"' || (cursor[0] == '\\' && cursor[1] == 'n');
}

static bool read_value(const char **cursor, uint64_t *number)
{
    *number = 1;
    if (read_word(cursor, "true"))
        return true;
    *number = 0;
    if (read_word(cursor, "false"))
        return true;
    if (read_word(cursor, "nil") || (read_word(cursor, "-") && read_digits(cursor, number))) {
        *number = NO_NUMBER;
        return true;
    }
    return read_digits(cursor, number);
}

/* KEY_COUNT if there is no key that is known. */
static Key read_known_key(const char **cursor)
{
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        if (read_word(cursor, KEYS[i].name))
            return KEYS[i].key;
    return KEY_COUNT;
}

static Key read_key(const char **cursor)
{
    const Key key = read_known_key(cursor);
    const size_t length = strspn(*cursor, "abcdefghijklmnopqrstuvwxyz");
    if (key != KEY_COUNT || length == 0 || (*cursor)[length] != '=')
        return key;
    *cursor += length + 1;
    return KEY_UNUSED;
}

/* Reads KEY=VALUE up to the end or a list, and sets a bit in *seen for each. False on junk. */
static bool read_pairs(SchedLine *line, const char **cursor, uint32_t *seen)
{
    for (skip_spaces(cursor); !is_end(*cursor) && **cursor != '['; skip_spaces(cursor)) {
        if (read_word(cursor, "preemptoff=")) { /* any words, or none */
            const char *next = strstr(*cursor, " locks=");
            if (!next)
                return false;
            *cursor = next;
            continue;
        }
        const Key key = read_key(cursor);
        if (key == KEY_COUNT || !read_value(cursor, &line->numbers[key]) ||
            (*seen >> key & 1 && key != KEY_UNUSED))
            return false;
        *seen |= 1U << key;
        const char *close = key == KEY_STATUS && **cursor == '(' ? strstr(*cursor, ") m=") : NULL;
        if (close) {
            line->reason = *cursor + 1;
            line->reason_length = (size_t)(close - line->reason);
            *cursor = close + 1;
        }
        if (**cursor != ' ' && !is_end(*cursor))
            return false;
    }
    return true;
}

/* "[1 2]" or "[ 1 2 ]", with a number for each P. */
static LineKind read_list(const char **cursor, uint32_t *list, uint64_t procs)
{
    uint64_t count = 0;
    uint64_t number = 0;
    if (!read_word(cursor, "["))
        return **cursor == '\0' ? LINE_UNFINISHED : LINE_TORN;
    for (skip_spaces(cursor); read_digits(cursor, &number); skip_spaces(cursor)) {
        if (number > UINT32_MAX)
            return LINE_TORN;
        if (count++ < MAX_PROCS)
            list[count - 1] = (uint32_t)number;
    }
    if (**cursor == '\0')
        return LINE_UNFINISHED;
    const bool whole = read_word(cursor, "]") && count == procs;
    skip_spaces(cursor);
    return whole ? LINE_HEAD : LINE_TORN;
}

static LineKind read_head(SchedLine *line, const char *cursor)
{
    const uint64_t *numbers = line->numbers;
    uint32_t seen = 0;
    if (!read_pairs(line, &cursor, &seen))
        return LINE_TORN;
    line->detailed = seen >> KEY_LAST & 1;
    LineKind kind =
        line->detailed ? LINE_HEAD : read_list(&cursor, line->local, numbers[KEY_PROCS]);
    line->has_ticks = kind == LINE_HEAD && read_word(&cursor, "schedticks=");
    if (line->has_ticks)
        kind = read_list(&cursor, line->ticks, numbers[KEY_PROCS]);
    const bool sound = is_end(cursor) && numbers[KEY_PROCS] > 0 &&
                       numbers[KEY_PROCS] < UINT32_MAX && numbers[KEY_THREADS] < UINT32_MAX &&
                       numbers[KEY_GLOBAL] < UINT32_MAX;
    return kind == LINE_HEAD && !sound ? LINE_TORN : kind;
}

static LineKind read_detail(SchedLine *line, const char *cursor, char letter)
{
    const uint32_t needed =
        1U << KEY_LAST | (letter == 'M'   ? 1U << KEY_P | 1U << KEY_SPINNING
                          : letter == 'G' ? 1U << KEY_STATUS | 1U << KEY_M
                                          : 1U << KEY_STATUS | 1U << KEY_TICK | 1U << KEY_QUEUE);
    uint32_t seen = 0;
    if (!read_pairs(line, &cursor, &seen) || !is_end(cursor) || (seen & needed) != needed)
        return LINE_TORN;
    return letter == 'P' ? LINE_P : letter == 'M' ? LINE_M : LINE_G;
}

/* What the line is, if the runtime's part starts at `at`. */
static LineKind read_from(SchedLine *line, const char *at, bool starts_word)
{
    const char *cursor = at;
    if (read_word(&cursor, "SCHED ") && read_digits(&cursor, &line->id)) {
        if (read_word(&cursor, "ms:"))
            return read_head(line, cursor);
        return *cursor == '\0' || strcmp(cursor, "m") == 0 || strcmp(cursor, "ms") == 0
                   ? LINE_TORN
                   : LINE_OTHER;
    }
    cursor = at + 1;
    if (*at == 'S' || !starts_word || !read_digits(&cursor, &line->id) || !read_word(&cursor, ": "))
        return LINE_OTHER;
    const char *value = cursor;
    uint64_t number = 0;
    if (!read_word(&value, *at == 'M' ? "p=" : "status=") || !read_value(&value, &number))
        return LINE_OTHER;
    return read_detail(line, cursor, *at);
}

bool sched_line_is_leftover(const char *text)
{
    uint64_t number = 0;
    do
        text += strspn(text, " []()");
    while (read_value(&text, &number));
    return *text == '\0';
}

/* Output that tore a line also ended it, so it follows the last of the runtime's keys. A number
 * just after that key may be the runtime's or the program's, and is kept. */
static const char *stray_text(const char *text)
{
    const char *stray = text;
    for (const char *at = text; *at != '\0'; at += 1 + strcspn(at + 1, " ")) {
        const char *cursor = at + (*at == ' ');
        if (read_known_key(&cursor) != KEY_COUNT)
            stray = cursor;
    }
    (void)(read_word(&stray, "nil") || read_word(&stray, "false") || read_word(&stray, "true"));
    return sched_line_is_leftover(stray) ? "" : stray;
}

void sched_line_parse(SchedLine *line, const char *text)
{
    memset(line, 0, offsetof(SchedLine, local));
    for (size_t key = 0; key < KEY_COUNT; key++)
        line->numbers[key] = NO_NUMBER;
    for (const char *at = strpbrk(text, "SPMG"); at && line->kind == LINE_OTHER;
         at = strpbrk(at + 1, "SPMG")) {
        line->kind = read_from(line, at, at == text || at[-1] == ' ');
        line->prefix = (size_t)(at - text);
    }
    if (line->kind == LINE_OTHER)
        line->prefix = 0;
    for (size_t i = 0; i < COUNT_OF(RUNTIME_WORDS) && line->kind == LINE_OTHER; i++)
        line->kind = strstr(text, RUNTIME_WORDS[i]) ? LINE_REST : LINE_OTHER;
    line->stray = line->kind >= LINE_TORN ? stray_text(text + line->prefix) : "";
}
