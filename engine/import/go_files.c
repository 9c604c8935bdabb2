#include "engine/import/go_files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/decode.h"
#include "engine/base/memory.h"

enum { LONGEST_VARIABLE = 20 };
static const char MAIN[] = "func main()";

void go_files_add(GoFiles *files, const char *path, size_t length)
{
    files->files = memory_resize(files->files, files->count + 1, sizeof(GoFile));
    files->files[files->count++] = (GoFile){.path = memory_copy(path, length)};
}

static char *read_text(const char *path)
{
    Problem ignored;
    size_t size = 0;
    char *bytes = decode_read_file(path, MAX_SCENARIO_BYTES, &size, &ignored);
    char *text = bytes ? decode_text(path, bytes, size, &ignored) : NULL;
    free(bytes);
    return text;
}

static size_t folder_length(const char *path, size_t length)
{
    while (length > 0 && path[length - 1] != '/')
        length--;
    return length;
}

/* A file outside the first one's folder has its own in its name. */
static void name_file(GoFile *file, const char *first)
{
    size_t start = folder_length(file->path, strlen(file->path));
    if (start > 0 &&
        (start != folder_length(first, strlen(first)) || strncmp(file->path, first, start) != 0))
        start = folder_length(file->path, start - 1);
    Text name = TEXT_IN(file->name);
    text_add_printable(&name, file->path + start, strlen(file->path + start));
}

static void add_lines(GoFiles *files, const char *text)
{
    files->text = memory_resize(files->text, files->size + strlen(text) + 2, 1);
    while (*text) {
        const size_t length = strcspn(text, "\n");
        files->starts = memory_reserve(files->starts, &files->start_capacity, files->line_count + 1,
                                       sizeof(uint32_t));
        files->starts[files->line_count++] = (uint32_t)files->size;
        if (files->main_line == 0 && strncmp(text, MAIN, strlen(MAIN)) == 0)
            files->main_line = (uint32_t)files->line_count;
        memcpy(files->text + files->size, text, length);
        files->size += length;
        files->text[files->size++] = '\n';
        text += length + (text[length] == '\n');
    }
    files->text[files->size] = '\0';
}

/* Each file but the first comes under the comment with which Go itself would mark it. */
static void join(GoFiles *files, GoFile *file, const char *text)
{
    char heading[2 * MAX_NAME];
    (void)snprintf(heading, sizeof heading, "\n//line %s:1\n", file->name);
    if (!text || files->size + strlen(heading) + strlen(text) >= MAX_SCENARIO_BYTES)
        return;
    if (files->joined_count > 0)
        add_lines(files, heading);
    file->before = (uint32_t)files->line_count;
    add_lines(files, text);
    file->lines = (uint32_t)files->line_count - file->before;
    files->joined[files->joined_count++] = file;
}

void go_files_read(GoFiles *files)
{
    char **texts = memory_alloc(files->count + 1, sizeof *texts);
    size_t first = 0;
    for (size_t i = 0; i < files->count; i++) {
        texts[i] = read_text(files->files[i].path);
        first = texts[i] && strstr(texts[i], MAIN) ? i : first;
    }
    files->joined = memory_alloc(files->count + 1, sizeof(GoFile *));
    add_lines(files, "");
    for (size_t turn = 0; turn < files->count; turn++) {
        const size_t i = turn == 0 ? first : turn - (turn <= first);
        name_file(&files->files[i], files->files[first].path);
        join(files, &files->files[i], texts[i]);
        free(texts[i]);
    }
    free(texts);
}

void go_files_free(GoFiles *files)
{
    for (size_t i = 0; i < files->count; i++)
        free(files->files[i].path);
    free(files->files);
    free(files->joined);
    free(files->text);
    free(files->starts);
    *files = (GoFiles){0};
}

static const GoFile *file_of(const GoFiles *files, uint32_t where)
{
    const size_t index = where >> WHERE_LINE_BITS;
    return where != 0 && index < files->count ? &files->files[index] : NULL;
}

static uint32_t line_of(uint32_t where)
{
    return where & ((1U << WHERE_LINE_BITS) - 1);
}

uint32_t go_files_line(const GoFiles *files, uint32_t where)
{
    const GoFile *file = file_of(files, where);
    const uint32_t line = line_of(where);
    return file && line > 0 && line <= file->lines ? file->before + line : 0;
}

void go_files_add_place(Text *out, const GoFiles *files, uint32_t where)
{
    const GoFile *file = file_of(files, where);
    if (files->joined_count == 0 || file != files->joined[0])
        text_addf(out, "%s:", file ? file->name : "?");
    text_addf(out, "%u", line_of(where));
}

static void copy_line(char code[MAX_TEXT], const GoFiles *files, uint32_t where)
{
    const uint32_t line = go_files_line(files, where);
    const char *start = line ? files->text + files->starts[line - 1] : "";
    Text text = text_in(code, MAX_TEXT);
    text_add_printable(&text, start, strcspn(start, "\n"));
}

static bool is_in_name(char letter)
{
    return isalnum((uint8_t)letter) || letter == '_' || (uint8_t)letter >= 0x80;
}

/* Adds the name that ends at `end`, looking past an index: "forks" of "table.forks[left]". */
static bool add_name_before(Text *out, const char *code, const char *end)
{
    for (int32_t depth = 0; end > code && (depth > 0 || end[-1] == ']' || end[-1] == ' '); end--)
        depth += (end[-1] == ']') - (end[-1] == '[');
    const char *start = end;
    while (start > code && is_in_name(start[-1]))
        start--;
    char name[LONGEST_VARIABLE];
    Text cut = TEXT_IN(name);
    text_add_bytes(&cut, start, (size_t)(end - start));
    text_add(out, name);
    return start < end;
}

/* A line that makes several cannot say which is which. */
void go_files_add_chan(Text *out, const GoFiles *files, uint32_t where)
{
    static const struct {
        const char *call, *name;
    } HELPERS[] = {{"time.After(", "After"},
                   {"Tick", "ticker"},
                   {"NewTimer(", "timer"},
                   {".Done()", "Done"},
                   {"context.With", "Done"}};
    char code[MAX_TEXT];
    copy_line(code, files, where);
    const char *make = strstr(code, "make(");
    for (size_t i = 0; !make && i < COUNT_OF(HELPERS); i++) {
        if (strstr(code, HELPERS[i].call)) {
            text_add(out, HELPERS[i].name);
            return;
        }
    }
    const char *end = make && !strstr(make + 1, "make(") ? make : code;
    while (end > code && end[-1] == ' ')
        end--;
    const char *after_sign = end;
    while (end > code && (end[-1] == '=' || end[-1] == ':'))
        end--;
    if (end == after_sign || !add_name_before(out, code, end))
        text_add(out, "chan");
}

void go_files_add_mutex(Text *out, const GoFiles *files, uint32_t where)
{
    char code[MAX_TEXT];
    copy_line(code, files, where);
    const char *end = strstr(code, "Lock(");
    while (end && end > code && *end != '.')
        end--;
    if (!end || !add_name_before(out, code, end))
        text_add(out, "mutex");
}

void go_files_locate(const GoFiles *files, Problem *problem)
{
    for (size_t i = files->joined_count; i-- > 0;) {
        const GoFile *file = files->joined[i];
        if (file->before < problem->line) {
            problem_at(problem, file->name, problem->line - file->before);
            return;
        }
    }
}
