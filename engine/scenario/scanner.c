#include "engine/scenario/scanner.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "engine/base/decode.h"
#include "engine/base/literal.h"
#include "engine/scenario/command.h"

enum { ELLIPSIS = 0x2026 };

Scanner scanner_on(const char *line)
{
    return (Scanner){.next = line, .end = line + strlen(line)};
}

static uint32_t take(Scanner *scanner)
{
    return decode_plain(utf8_next(&scanner->next, scanner->end));
}

static bool is_blank(uint32_t character)
{
    return character == ' ' || character == 0 || character == '\r' || character == '\n';
}

static bool is_quote(uint32_t character)
{
    return character == '"' || character == '\'';
}

static void add_printable(Text *out, uint32_t character)
{
    text_add_character(out, character_is_control(character) ? REPLACEMENT_CHARACTER : character);
}

static void skip_blanks(Scanner *scanner)
{
    Scanner ahead = *scanner;
    while (ahead.next < ahead.end && is_blank(take(&ahead)))
        *scanner = ahead;
}

bool scan_is_done(const Scanner *scanner)
{
    Scanner ahead = *scanner;
    skip_blanks(&ahead);
    return ahead.next == ahead.end || *ahead.next == '#';
}

/* Steps over "..", or the ellipsis that an editor has made of it. */
static bool accept_dots(Scanner *scanner)
{
    Scanner ahead = *scanner;
    if (take(&ahead) != ELLIPSIS) {
        if (strncmp(scanner->next, "..", 2) != 0)
            return false;
        ahead.next = scanner->next + strspn(scanner->next, ".");
    }
    *scanner = ahead;
    return true;
}

/* Whether a "#" that touches a word is part of it, as in worker#3 or worker#{n}. */
static bool is_number_sign(const char *hash)
{
    return isdigit((uint8_t)hash[1]) || hash[1] == '{';
}

static bool ends_word(Scanner ahead)
{
    return ahead.next == ahead.end || *ahead.next == '=' ||
           (*ahead.next == '#' && !is_number_sign(ahead.next)) || accept_dots(&ahead);
}

Word scan_word(Scanner *scanner)
{
    skip_blanks(scanner);
    if (scan_is_done(scanner))
        return (Word){""};
    if (accept_dots(scanner))
        return (Word){".."};
    if (*scanner->next == '=') {
        scanner->next++;
        return (Word){"="};
    }

    Word word;
    Text text = TEXT_IN(word.text);
    while (!ends_word(*scanner)) {
        Scanner ahead = *scanner;
        const uint32_t character = take(&ahead);
        if (character != 0 && is_blank(character))
            break;
        if (character != 0)
            add_printable(&text, character);
        *scanner = ahead;
    }
    if (text.length + 4 >= sizeof word.text) {
        memcpy(word.text + MAX_NAME, "...", 4);
    } else if (text.length > 2 && is_quote((uint8_t)word.text[0]) &&
               word.text[text.length - 1] == word.text[0]) {
        memmove(word.text, word.text + 1, text.length - 2);
        word.text[text.length - 2] = '\0';
    }
    return word;
}

Word scan_value(Scanner *scanner)
{
    skip_blanks(scanner);
    Scanner ahead = *scanner;
    const uint32_t quote = scan_is_done(scanner) ? 0 : take(&ahead);
    Word word;
    Text text = TEXT_IN(word.text);
    while (is_quote(quote) && ahead.next < ahead.end) {
        const uint32_t character = take(&ahead);
        if (character == quote) {
            *scanner = ahead;
            return word;
        }
        if (character != 0)
            add_printable(&text, character);
    }
    return scan_word(scanner);
}

Word scan_peek(const Scanner *scanner)
{
    Scanner ahead = *scanner;
    return scan_word(&ahead);
}

bool scan_accept(Scanner *scanner, const char *word)
{
    Scanner ahead = *scanner;
    if (strcasecmp(scan_word(&ahead).text, word) != 0)
        return false;
    *scanner = ahead;
    return true;
}

bool scan_finish(const Scanner *scanner, const char *usage, Problem *problem)
{
    return scan_is_done(scanner) ||
           problem_set(problem, "unexpected '%s'; write: %s", scan_peek(scanner).text, usage);
}

/* Takes the rest of the line, and returns a scanner over it without the blanks around it. */
static Scanner take_rest(Scanner *scanner, bool with_comment)
{
    skip_blanks(scanner);
    Scanner rest = {.next = scanner->next, .end = scanner->next};
    bool after_blank = true;
    while (scanner->next < scanner->end) {
        if (!with_comment && *scanner->next == '#' &&
            (after_blank || !is_number_sign(scanner->next)))
            break;
        after_blank = is_blank(take(scanner));
        if (!after_blank)
            rest.end = scanner->next;
    }
    scanner->next = scanner->end;
    return rest;
}

/* Dashes and joiners stay: in prose they are meant. */
static void add_plain(Text *out, Scanner rest)
{
    while (rest.next < rest.end) {
        const uint32_t character = utf8_next(&rest.next, rest.end);
        const uint32_t plain = decode_plain(character);
        if (plain == ' ' || is_quote(plain))
            text_add_character(out, plain);
        else
            add_printable(out, character);
    }
}

void scan_text(Scanner *scanner, Text *out)
{
    add_plain(out, take_rest(scanner, true));
}

void scan_phrase(Scanner *scanner, Text *out)
{
    add_plain(out, take_rest(scanner, false));
}

void scan_path(Scanner *scanner, Text *out)
{
    Scanner rest = take_rest(scanner, true);
    Scanner inside = rest;
    const uint32_t quote = rest.next < rest.end ? take(&inside) : 0;
    for (Scanner ahead = inside; is_quote(quote) && ahead.next < ahead.end;) {
        const char *closing = ahead.next;
        if (take(&ahead) == quote && scan_is_done(&ahead)) {
            text_add_printable(out, inside.next, (size_t)(closing - inside.next));
            return;
        }
    }
    const char *comment = scan_is_done(&rest) ? rest.next : strstr(rest.next, " #");
    rest.end = comment ? comment : rest.end;
    rest = take_rest(&rest, true);
    text_add_printable(out, rest.next, (size_t)(rest.end - rest.next));
}

bool is_name_byte(char byte)
{
    return (uint8_t)byte >= 0x80 || isalnum((uint8_t)byte) || byte == '_' || byte == '-';
}

bool scan_name(Scanner *scanner, const char *what, Word *name, Problem *problem)
{
    *name = scan_word(scanner);
    if (!name->text[0])
        return problem_set(problem, "the %s needs a name", what);
    size_t length = 0;
    while (length < MAX_NAME - 1 && is_name_byte(name->text[length]))
        length++;
    if (!name->text[length])
        return true;
    if (strlen(name->text) >= MAX_NAME)
        problem_set(problem, "the %s's name is longer than the limit of %d bytes", what,
                    MAX_NAME - 1);
    else
        problem_set(problem, "'%s' cannot name a %s; use letters, digits, _ and -", name->text,
                    what);
    name->text[length] = '\0';
    return false;
}

/* A word, joined with the next where that is a unit on its own. */
static Word scan_quantity(Scanner *scanner)
{
    Word word = scan_word(scanner);
    const size_t length = strlen(word.text);
    if (length > 0 && literal_is_unit(scan_peek(scanner).text))
        (void)snprintf(word.text + length, sizeof word.text - length, " %.4s",
                       scan_word(scanner).text);
    return word;
}

static bool parse_duration(const Scanner *scanner, const Word *word, Nanos *duration,
                           Problem *problem)
{
    if (!word->text[0])
        return problem_set(problem, "a duration is missing; write one like 10ms or 1.5s");
    return scanner->playing_times ? literal_playing_time(word->text, duration, problem)
                                  : literal_duration(word->text, duration, problem);
}

bool scan_duration(Scanner *scanner, Nanos *duration, Problem *problem)
{
    const Word word = scan_quantity(scanner);
    return parse_duration(scanner, &word, duration, problem);
}

/* In "8..12ms" the first takes the unit of the second. */
static void share_unit(Word *first, const Word *second)
{
    static const char number[] = "0123456789., ";
    const size_t length = strspn(first->text, number);
    const char *unit = second->text + strspn(second->text, number);
    if (!first->text[length] && literal_is_unit(unit))
        text_copy(first->text + length, sizeof first->text - length, unit);
}

bool scan_durations(Scanner *scanner, Nanos *shortest, Nanos *longest, Problem *problem)
{
    Word first = scan_quantity(scanner);
    if (first.text[0] && strchr(first.text + 1, '-'))
        return problem_set(problem, "'%s' is not a duration; write a range like 8ms..12ms",
                           first.text);
    const Word second = scan_accept(scanner, "..") ? scan_quantity(scanner) : first;
    share_unit(&first, &second);
    if (!parse_duration(scanner, &first, shortest, problem) ||
        !parse_duration(scanner, &second, longest, problem))
        return false;
    return *shortest <= *longest ||
           problem_set(problem, "the range runs backwards; write %s..%s", second.text, first.text);
}

Scanner scan_split_step(Scanner *scanner)
{
    const char *colon = scanner->next + strcspn(scanner->next, ":#");
    const Scanner step = {.next = colon + 1, .end = scanner->end};
    if (colon >= scanner->end || *colon != ':' || scan_is_done(&step))
        return (Scanner){.next = scanner->end, .end = scanner->end};
    scanner->end = colon;
    return step;
}

bool scan_stepped_durations(Scanner *scanner, Nanos *shortest, Nanos *longest, Nanos *step,
                            Problem *problem)
{
    Scanner stepping = scan_split_step(scanner);
    *step = 0;
    if (!scan_durations(scanner, shortest, longest, problem))
        return false;
    if (scan_is_done(&stepping))
        return true;
    if (!scan_finish(scanner, "DUR..DUR:STEP", problem) || !scan_duration(&stepping, step, problem))
        return false;
    *scanner = stepping;
    return (*step > 0 && *step <= *longest - *shortest) ||
           problem_set(problem, "a step is more than 0 and fits in its range, as in 2..9ms:1ms");
}

bool scan_id(Scanner *scanner, char letter, uint32_t *id, Problem *problem)
{
    const Word word = scan_word(scanner);
    if (toupper((uint8_t)word.text[0]) != letter || !isdigit((uint8_t)word.text[1]))
        return problem_set(problem, "expected %c and a number, such as %c1%s%s%s", letter, letter,
                           word.text[0] ? ", not '" : "", word.text, word.text[0] ? "'" : "");
    const int64_t last = letter == 'P'   ? MAX_PROCS - 1
                         : letter == 'M' ? MAX_THREADS - 1
                                         : (int64_t)UINT32_MAX;
    const char *what = letter == 'P'   ? "the number of one of the 256 Ps"
                       : letter == 'M' ? "the number of one of the 10,000 threads"
                                       : "a G's number";
    int64_t number = 0;
    if (!literal_number(word.text + 1, what, letter == 'G', last, &number, problem))
        return false;
    *id = (uint32_t)number;
    return true;
}

bool scan_place(Scanner *scanner, int32_t *place, Problem *problem)
{
    const bool on = scan_accept(scanner, "on");
    if (scan_accept(scanner, "global")) {
        *place = PLACE_GLOBAL;
        return true;
    }
    if (!on)
        return true;
    const Word word = scan_peek(scanner);
    if (toupper((uint8_t)word.text[0]) != 'P')
        return problem_set(problem, "unknown place '%s'; write 'on P1' or 'on global'", word.text);
    uint32_t p = 0;
    if (!scan_id(scanner, 'P', &p, problem))
        return false;
    *place = (int32_t)p;
    return true;
}
