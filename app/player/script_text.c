/* A script as people read and write it. Its times are rounded, so one that is written as it was
 * printed stands for the exact time behind it. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "app/player/script.h"
#include "engine/base/decode.h"
#include "engine/base/memory.h"
#include "engine/scenario/scanner.h"

static const Nanos TENTH = SECOND / 10;

/* The line's time, rounded down to tenths of a second unless another would then look the same. */
static Nanos printed_time(const Script *script, const ScriptLine *line)
{
    Nanos unit = TENTH;
    while (unit > 1 && (script_after(script, line->t / unit * unit - 1)->t != line->t ||
                        script_after(script, line->t / unit * unit + unit - 1)[-1].t != line->t))
        unit /= 10;
    return line->t / unit * unit;
}

/* Always in seconds: "12.4s". */
static Label seconds_label(Nanos t)
{
    Label label;
    Text text = TEXT_IN(label.text);
    text_addf(&text, "%" PRId64 ".%09" PRId64, t / SECOND, t % SECOND);
    while (label.text[text.length - 1] == '0' && label.text[text.length - 2] != '.')
        text.length--;
    text_add(&text, "s");
    return label;
}

static Nanos printed_length(const Script *script)
{
    return (script->length + TENTH - 1) / TENTH * TENTH;
}

void script_print(const Script *script, FILE *stream)
{
    fprintf(stream,
            "# This recording plays for %s. Change, add or delete lines, then run:\n"
            "#   gmpscope edit RECORDING SCRIPT -o NEW.gmprec\n"
            "# A line is `at TIME` and one of say, ask, card, note or mark; or `cut 20s..30s`.\n\n",
            seconds_label(printed_length(script)).text);
    for (size_t i = 0; i < script->count; i++) {
        const ScriptLine *line = &script->lines[i];
        fprintf(stream, "at %s %s%s%s\n", seconds_label(printed_time(script, line)).text,
                command_info(line->kind)->name, line->text[0] ? " " : "", line->text);
    }
}

typedef struct {
    Script *script;
    const Script *original;
    Scanner scanner;
    Problem *problem;
} ScriptReader;

/* Turns a time as it was written into the one that is meant. */
static bool place_time(const ScriptReader *reader, Nanos *t)
{
    const Script *original = reader->original;
    if (*t > printed_length(original))
        return problem_set(reader->problem,
                           "%s is after the recording's end at %s; times are those of the original",
                           seconds_label(*t).text, seconds_label(printed_length(original)).text);
    const ScriptLine *line = script_after(original, *t - 1);
    const bool printed = original->count > 0 && line < original->lines + original->count &&
                         printed_time(original, line) == *t;
    *t = printed ? line->t : nanos_min(*t, original->length);
    return true;
}

static bool read_command(ScriptReader *reader, Command *command)
{
    const char *names[COMMAND_KIND_COUNT];
    size_t count = 0;
    for (CommandKind kind = 0; kind < COMMAND_KIND_COUNT; kind++) {
        Scanner ahead = reader->scanner;
        if (!command_is_scripted(kind))
            continue;
        names[count++] = command_info(kind)->name;
        if (!scan_accept(&ahead, command_info(kind)->name))
            continue;
        char buffer[2 * MAX_TEXT];
        Text line = TEXT_IN(buffer);
        scan_text(&reader->scanner, &line);
        return command_parse(buffer, NULL, command, reader->problem);
    }
    const Word word = scan_word(&reader->scanner);
    if (nearest_word(word.text, names, count))
        return problem_unknown(reader->problem, "command", word.text, names, count);
    return problem_set(reader->problem, "after the time comes say, ask, card, note or mark%s%s%s",
                       word.text[0] ? ", not '" : "", word.text, word.text[0] ? "'" : "");
}

static bool says_at(const Script *script, Nanos t)
{
    for (size_t i = 0; i < script->count; i++)
        if (script->lines[i].t == t && script->lines[i].kind == COMMAND_SAY &&
            script->lines[i].text[0])
            return true;
    return false;
}

static bool read_at(ScriptReader *reader)
{
    Nanos t = 0;
    Command command = {0};
    if (!scan_duration(&reader->scanner, &t, reader->problem) || !read_command(reader, &command))
        return false;
    const Label written = seconds_label(t);
    if (!place_time(reader, &t))
        return false;
    if (command.kind == COMMAND_SAY && says_at(reader->script, t))
        return problem_set(reader->problem,
                           "an earlier line has a `say` at %s too, which no one would see; delete "
                           "or move one",
                           written.text);
    script_add(reader->script, t, command.kind, command.text);
    return true;
}

/* Cuts that touch become one. */
static void add_cut(Script *script, Cut cut)
{
    script->cuts =
        memory_reserve(script->cuts, &script->cut_capacity, script->cut_count + 1, sizeof cut);
    size_t first = 0;
    while (first < script->cut_count && script->cuts[first].to < cut.from)
        first++;
    size_t limit = first;
    for (; limit < script->cut_count && script->cuts[limit].from <= cut.to; limit++)
        cut = (Cut){nanos_min(cut.from, script->cuts[limit].from),
                    nanos_max(cut.to, script->cuts[limit].to)};
    memmove(&script->cuts[first + 1], &script->cuts[limit],
            (script->cut_count - limit) * sizeof cut);
    script->cuts[first] = cut;
    script->cut_count += 1 - (limit - first);
}

static bool read_cut(ScriptReader *reader)
{
    static const char usage[] = "cut 20s..30s, or cut 50s..end";
    Cut cut = {0, NEVER};
    Scanner ahead = reader->scanner;
    if (scan_duration(&ahead, &cut.from, reader->problem) && scan_accept(&ahead, "..") &&
        scan_accept(&ahead, "end"))
        reader->scanner = ahead;
    else if (!scan_durations(&reader->scanner, &cut.from, &cut.to, reader->problem))
        return false;
    if (cut.from == cut.to)
        return problem_set(reader->problem, "a cut needs two different times; write: %s", usage);
    if (!scan_finish(&reader->scanner, usage, reader->problem) || !place_time(reader, &cut.from) ||
        (cut.to != NEVER && !place_time(reader, &cut.to)))
        return false;
    add_cut(reader->script, (Cut){cut.from, cut.to < reader->original->length ? cut.to : NEVER});
    const Cut *first = &reader->script->cuts[0];
    return first->from > 0 || first->to != NEVER ||
           problem_set(reader->problem, "this would cut the whole recording");
}

static bool read_line(ScriptReader *reader)
{
    if (scan_is_done(&reader->scanner))
        return true;
    if (scan_accept(&reader->scanner, "at"))
        return read_at(reader);
    if (scan_accept(&reader->scanner, "cut"))
        return read_cut(reader);
    return problem_set(reader->problem,
                       "a line starts with at or cut, not '%s'; write: at 12.4s say TEXT, all on "
                       "one line",
                       scan_word(&reader->scanner).text);
}

/* Of the captions at one time, cards come first, then questions, and then the one that stays. A
 * note or a mark goes with the caption that it was written after. */
static void order_captions(Script *script)
{
    ScriptLine *lines = script->lines;
    size_t next[3] = {0}; /* where a line of each turn goes */
    size_t turn = 0;
    for (size_t i = 0; i < script->count; i++) {
        const ScriptLine line = lines[i];
        if (i > 0 && line.t != lines[i - 1].t) {
            next[0] = next[1] = next[2] = i;
            turn = 0;
        }
        if (command_is_caption(line.kind))
            turn = line.kind == COMMAND_CARD ? 0 : line.kind == COMMAND_ASK ? 1 : 2;
        memmove(&lines[next[turn] + 1], &lines[next[turn]], (i - next[turn]) * sizeof line);
        lines[next[turn]] = line;
        for (size_t later = turn; later < COUNT_OF(next); later++)
            next[later]++;
    }
}

bool script_read(Script *script, const char *path, const Script *original, Problem *problem)
{
    size_t size = 0;
    char *bytes = decode_read_file(path, MAX_SCENARIO_BYTES, &size, problem);
    char *text = bytes ? decode_text(path, bytes, size, problem) : NULL;
    free(bytes);
    *script = (Script){.length = original->length};
    bool fine = text != NULL;
    /* What a failed `show > SCRIPT` leaves. Taken at its word, it would delete every caption. */
    if (fine && !text[strspn(text, " \t\n")]) {
        problem_set(problem, "the script is empty; start from what `gmpscope show` prints");
        fine = problem_at(problem, path, 0);
    }
    char *rest = text;
    for (uint32_t number = 1; fine && rest; number++) {
        ScriptReader reader = {script, original, scanner_on(strsep(&rest, "\n")), problem};
        reader.scanner.playing_times = true;
        fine = read_line(&reader) || problem_at(problem, path, number);
    }
    free(text);
    if (fine)
        order_captions(script);
    else
        script_free(script);
    return fine;
}
