#include "engine/import/sched_line.h"

#include <ctype.h>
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
    {"gcwaiting=", KEY_STOPPING},
    {"nmspinning=", KEY_SPINNING_THREADS},
    {"nmidlelocked=", KEY_UNUSED},
    {"stopwait=", KEY_UNUSED},
    {"sysmonwait=", KEY_LAST},
    {"schedticks=", KEY_TICKS},
    {"schedtick=", KEY_TICK},
    {"syscalltick=", KEY_UNUSED},
    {"runqsize=", KEY_QUEUE},
    {"gfreecnt=", KEY_LAST},
    {"timerslen=", KEY_UNUSED},
    {"p=", KEY_P},
    {"curg=", KEY_UNUSED},
    {"mallocing=", KEY_UNUSED},
    {"throwing=", KEY_UNUSED},
    {"preemptoff=", KEY_WORDS},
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

/* Steps over "SCHED 70ms:", "P0:" and the like, and gives the first letter; or gives 0. */
static char read_opening(const char **cursor, uint64_t *id)
{
    const char letter = **cursor;
    const char *at = *cursor;
    const bool opens =
        letter == 'S' ? read_word(&at, "SCHED ") && read_digits(&at, id) && read_word(&at, "ms:")
                      : (letter == 'P' || letter == 'M' || letter == 'G') && *++at &&
                            read_digits(&at, id) && read_word(&at, ": ");
    *cursor = opens ? at : *cursor;
    return opens ? letter : '\0';
}

/* Whether one of the runtime's lines starts here, with its usual first field. */
static bool starts_line(const char *cursor)
{
    uint64_t number = 0;
    const char letter = read_opening(&cursor, &number);
    if (letter == 'S' || letter == '\0')
        return letter == 'S';
    return read_word(&cursor, letter == 'M' ? "p=" : "status=") && read_value(&cursor, &number);
}

/* Where the next of them starts, or NULL. */
static const char *find_line(const char *text)
{
    const char *at = strpbrk(text, "SPMG");
    while (at && !starts_line(at))
        at = strpbrk(at + 1, "SPMG");
    return at;
}

/* Steps to the next space that is outside all brackets. False if one is left open. */
static bool skip_value(const char **cursor)
{
    size_t depth = 0;
    for (; !is_end(*cursor) && (depth > 0 || (**cursor != ' ' && !starts_line(*cursor))); ++*cursor)
        if (strchr("[({", **cursor))
            depth++;
        else if (depth > 0 && strchr("])}", **cursor))
            depth--;
    return depth == 0;
}

typedef enum { FIELD_READ, FIELD_ABSENT, FIELD_UNFINISHED, FIELD_TORN } Reading;

static Reading skip_unknown_field(const char **cursor)
{
    size_t length = 0;
    while (isalnum((uint8_t)(*cursor)[length]) || (*cursor)[length] == '_')
        length++;
    if (length == 0 || (*cursor)[length] != '=')
        return FIELD_ABSENT;
    *cursor += length + 1;
    return skip_value(cursor) ? FIELD_READ : FIELD_UNFINISHED;
}

/* "[1 2]" or "[ 1 2 ]", with a number for each P. */
static Reading read_list(const char **cursor, uint32_t *list, uint64_t procs)
{
    uint64_t count = 0;
    uint64_t number = 0;
    if (!read_word(cursor, "["))
        return **cursor == '\0' ? FIELD_UNFINISHED : FIELD_TORN;
    for (skip_spaces(cursor); read_digits(cursor, &number); skip_spaces(cursor)) {
        if (number > UINT32_MAX)
            return FIELD_TORN;
        if (count++ < MAX_PROCS)
            list[count - 1] = (uint32_t)number;
    }
    if (**cursor == '\0')
        return FIELD_UNFINISHED;
    return read_word(cursor, "]") && count == procs ? FIELD_READ : FIELD_TORN;
}

/* A G's status has its reason after it, as in "4(sleep)"; an old P's queue its room: "3/128". */
static Reading read_number(SchedLine *line, const char **cursor, Key key)
{
    uint64_t room = 0;
    if (!read_value(cursor, &line->numbers[key]) ||
        (key == KEY_QUEUE && read_word(cursor, "/") && !read_digits(cursor, &room)))
        return FIELD_TORN;
    if (key != KEY_STATUS || **cursor != '(')
        return FIELD_READ;
    line->reason = *cursor + 1;
    if (!skip_value(cursor) || (*cursor)[-1] != ')')
        return FIELD_TORN;
    line->reason_length = (size_t)(*cursor - 1 - line->reason);
    return FIELD_READ;
}

/* Reads one KEY=VALUE, or the list of queues, which has no key. Sets its bit in *seen. */
static Reading read_field(SchedLine *line, const char **cursor, uint32_t *seen)
{
    const bool is_queues = **cursor == '[' && !(*seen >> KEY_QUEUES & 1);
    const Key key = is_queues ? KEY_QUEUES : read_known_key(cursor);
    if (key == KEY_COUNT)
        return skip_unknown_field(cursor);
    if (*seen >> key & 1 && key != KEY_UNUSED)
        return FIELD_TORN;
    *seen |= 1U << key;
    if (key == KEY_QUEUES || key == KEY_TICKS)
        return read_list(cursor, is_queues ? line->local : line->ticks, line->numbers[KEY_PROCS]);
    if (key != KEY_WORDS)
        return read_number(line, cursor, key);
    while (!is_end(*cursor) && strncmp(*cursor, " locks=", strlen(" locks=")) != 0)
        ++*cursor;
    return FIELD_READ;
}

/* Reads up to the line's end, or to the last field if another line follows. */
static Reading read_fields(SchedLine *line, const char *cursor, uint32_t *seen)
{
    for (skip_spaces(&cursor);; skip_spaces(&cursor)) {
        const Reading reading = read_field(line, &cursor, seen);
        if (reading == FIELD_ABSENT) {
            line->next = !is_end(cursor) && find_line(cursor) ? cursor : NULL;
            return is_end(cursor) || line->next ? FIELD_READ : FIELD_TORN;
        }
        if (reading != FIELD_READ)
            return reading;
        if (*cursor != ' ' && !is_end(cursor) && !starts_line(cursor))
            return FIELD_TORN;
    }
}

static LineKind read_head(SchedLine *line, const char *cursor)
{
    const uint64_t *numbers = line->numbers;
    uint32_t seen = 0;
    const Reading reading = read_fields(line, cursor, &seen);
    line->detailed = seen >> KEY_LAST & 1;
    line->has_ticks = seen >> KEY_TICKS & 1;
    if (reading != FIELD_READ)
        return reading == FIELD_UNFINISHED ? LINE_UNFINISHED : LINE_TORN;
    if (!line->detailed && !(seen >> KEY_QUEUES & 1))
        return line->next ? LINE_TORN : LINE_UNFINISHED;
    const bool sound = numbers[KEY_PROCS] > 0 && numbers[KEY_PROCS] < UINT32_MAX &&
                       numbers[KEY_THREADS] < UINT32_MAX && numbers[KEY_GLOBAL] < UINT32_MAX;
    return sound ? LINE_HEAD : LINE_TORN;
}

static LineKind read_detail(SchedLine *line, const char *cursor, char letter)
{
    const uint32_t needed =
        1U << KEY_LAST | (letter == 'M'   ? 1U << KEY_P | 1U << KEY_SPINNING
                          : letter == 'G' ? 1U << KEY_STATUS | 1U << KEY_M
                                          : 1U << KEY_STATUS | 1U << KEY_TICK | 1U << KEY_QUEUE);
    uint32_t seen = 0;
    if (read_fields(line, cursor, &seen) != FIELD_READ || (seen & needed) != needed)
        return LINE_TORN;
    return letter == 'P' ? LINE_P : letter == 'M' ? LINE_M : LINE_G;
}

/* What the line is, if the runtime's part starts at `at`. */
static LineKind read_from(SchedLine *line, const char *at, bool starts_word)
{
    const char *cursor = at;
    memset(line, 0, offsetof(SchedLine, local));
    for (size_t key = 0; key < KEY_COUNT; key++)
        line->numbers[key] = NO_NUMBER;
    const char letter = read_opening(&cursor, &line->id);
    if (letter == 'S')
        return read_head(line, cursor);
    if (read_word(&cursor, "SCHED ") && read_digits(&cursor, &line->id))
        return strncmp(cursor, "ms:", strlen(cursor)) == 0 ? LINE_TORN : LINE_OTHER;
    const LineKind kind = letter && starts_word ? read_detail(line, cursor, letter) : LINE_OTHER;
    return kind == LINE_TORN && !starts_line(at) ? LINE_OTHER : kind;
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
    LineKind kind = LINE_OTHER;
    for (const char *at = strpbrk(text, "SPMG"); at && kind == LINE_OTHER;
         at = strpbrk(at + 1, "SPMG")) {
        kind = read_from(line, at, at == text || at[-1] == ' ');
        line->prefix = (size_t)(at - text);
    }
    if (kind == LINE_OTHER)
        line->prefix = 0;
    for (size_t i = 0; i < COUNT_OF(RUNTIME_WORDS) && kind == LINE_OTHER; i++)
        kind = strstr(text, RUNTIME_WORDS[i]) ? LINE_REST : LINE_OTHER;
    line->kind = kind;
    line->stray = kind >= LINE_TORN ? stray_text(text + line->prefix) : "";
    if (kind == LINE_OTHER || kind >= LINE_UNFINISHED) {
        const char *next = kind == LINE_OTHER ? NULL : find_line(text + line->prefix + 1);
        line->next = next && next[-1] == ' ' ? next : NULL;
    }
}
