#include "app/lessons/library.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "engine/base/decode.h"
#include "engine/base/embedded.h"
#include "engine/base/memory.h"
#include "engine/base/xdg.h"
#include "engine/record/chunk.h"
#include "engine/scenario/scanner.h"
#include "views/view.h"

static const char EXTENSION[] = ".gmp";
static const char GO_EXTENSION[] = ".go";
static const char BUILT_IN_PREFIX[] = "built-in:";

/* The lessons of gmpscope 0.1.0. Never add to these: a user may have a file with any other name,
 * and that name must go on opening it. */
static const char *const ORIGINAL_LESSONS[] = {
    "demo", "tour", "textbook",  "contention", "steal",   "runnext", "global",  "mutex",
    "leak", "dice", "dice-hard", "dice-crit",  "preempt", "trading", "syscall", "netpoll"};

static bool is_original(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(ORIGINAL_LESSONS); i++)
        if (strcasecmp(name, ORIGINAL_LESSONS[i]) == 0)
            return true;
    return false;
}

static bool ends_with(const char *text, const char *end)
{
    const size_t length = strlen(text);
    return length > strlen(end) && strcasecmp(text + length - strlen(end), end) == 0;
}

bool library_is_go_file(const char *name)
{
    return ends_with(name, GO_EXTENSION);
}

/* The file's name without its folder and its extension. The caller frees it. */
static char *stem_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const bool has_one = ends_with(name, EXTENSION) || library_is_go_file(name);
    return memory_copy(name, has_one ? (size_t)(strrchr(name, '.') - name) : strlen(name));
}

static const EmbeddedFile *built_in(const char *stem, const char *extension)
{
    const size_t length = strlen(stem);
    for (size_t i = 0; i < embedded_lessons.count; i++) {
        const EmbeddedFile *file = &embedded_lessons.files[i];
        if (strncasecmp(file->name, stem, length) == 0 &&
            strcmp(file->name + length, extension) == 0)
            return file;
    }
    return NULL;
}

/* The built-in lesson that has this name, or this name after the prefix; or NULL. */
static const EmbeddedFile *built_in_lesson(const char *name)
{
    const size_t prefix = strlen(BUILT_IN_PREFIX);
    const char *stem = name + (strncmp(name, BUILT_IN_PREFIX, prefix) == 0 ? prefix : 0);
    const EmbeddedFile *scenario = built_in(stem, EXTENSION);
    return scenario ? scenario : built_in(stem, GO_EXTENSION);
}

static Lesson *find(const Library *library, const char *name)
{
    for (size_t i = 0; i < library->count; i++)
        if (strcasecmp(library->lessons[i].name, name) == 0)
            return &library->lessons[i];
    return NULL;
}

static void add_prefix(Lesson *built_in_one)
{
    char name[MAX_TEXT];
    (void)snprintf(name, sizeof name, "%s%s", BUILT_IN_PREFIX, built_in_one->name);
    free(built_in_one->name);
    built_in_one->name = memory_copy_text(name);
}

static void add(Library *library, const char *file, bool own)
{
    Lesson lesson = {.name = stem_of(file),
                     .path = own ? memory_copy_text(file) : NULL,
                     .is_go = library_is_go_file(file)};
    Lesson *namesake = find(library, lesson.name);
    if (namesake && own && !namesake->path && !is_original(lesson.name)) {
        add_prefix(namesake);
    } else if (namesake) {
        free(lesson.name);
        if (!own)
            return;
        lesson.name = memory_copy_text(file);
    }
    library->lessons = memory_resize(library->lessons, library->count + 1, sizeof lesson);
    library->lessons[library->count++] = lesson;
}

/* order.txt names lessons, one a line. Any that it leaves out come after those. */
static void add_built_ins(Library *library)
{
    const EmbeddedFile *order = built_in("order", ".txt");
    for (const char *line = order ? order->bytes : ""; *line;) {
        const size_t length = strcspn(line, "\n");
        const EmbeddedFile *file =
            built_in_lesson(scan_peek(&(Scanner){.next = line, .end = line + length}).text);
        if (file)
            add(library, file->name, false);
        line += length + (line[length] == '\n');
    }
    for (size_t i = 0; i < embedded_lessons.count; i++)
        if (ends_with(embedded_lessons.files[i].name, EXTENSION))
            add(library, embedded_lessons.files[i].name, false);
}

void library_add_chapter(Text *out, const Lesson *lesson)
{
    const EmbeddedFile *order = built_in("order", ".txt");
    const char *heading = "# ";
    for (const char *line = order ? order->bytes : ""; *line;) {
        const size_t length = strcspn(line, "\n");
        if (line[0] == '#')
            heading = line;
        else if (built_in_lesson(scan_peek(&(Scanner){.next = line, .end = line + length}).text) ==
                 built_in_lesson(lesson->name))
            break;
        line += length + (line[length] == '\n');
    }
    text_add_bytes(out, heading + 2, strcspn(heading + 2, "\n"));
}

static bool is_regular_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static void add_folder(Library *library, const char *folder)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char path[2 * MAX_PATH];
        (void)snprintf(path, sizeof path, "%s/%s", folder, name);
        if (name[0] != '.' && ends_with(name, EXTENSION) && is_regular_file(path))
            add(library, path, true);
        free(entries[i]);
    }
    free(entries);
}

/* Whether the current directory has a scenario that this name opens. A program that was built from
 * deadlock.go is too large to be one. */
static bool is_nearby(const char *name)
{
    char longer[MAX_PATH];
    (void)snprintf(longer, sizeof longer, "%s%s", name, EXTENSION);
    struct stat status;
    return is_regular_file(longer) || (is_regular_file(name) && stat(name, &status) == 0 &&
                                       status.st_size <= MAX_SCENARIO_BYTES);
}

static Library list_without_titles(void)
{
    Library library = {0};
    add_built_ins(&library);
    static const UserFolder own[] = {FOLDER_DATA, FOLDER_CONFIG};
    for (size_t i = 0; i < COUNT_OF(own); i++) {
        char folder[MAX_PATH];
        Text path = TEXT_IN(folder);
        if (xdg_add(&path, own[i], "lessons"))
            add_folder(&library, folder);
    }
    for (Lesson *lesson = library.lessons; lesson < library.lessons + library.count; lesson++)
        if (!lesson->path && !is_original(lesson->name) && is_nearby(lesson->name))
            add_prefix(lesson);
    return library;
}

static bool open_file(const char *path, ScenarioSource *source, Problem *problem)
{
    if (ends_with(path, RECORDING_ENDING)) {
        problem_set(problem, "this is a recording, not a scenario; try 'gmpscope replay'");
        return problem_at(problem, path, 0);
    }
    size_t size = 0;
    const char *bytes = decode_read_file(path, MAX_SCENARIO_BYTES, &size, problem);
    if (bytes)
        *source = (ScenarioSource){stem_of(path), memory_copy_text(path), bytes, size,
                                   library_is_go_file(path)};
    return bytes != NULL;
}

static void read_title(Lesson *lesson)
{
    ScenarioSource source;
    Problem problem;
    Scenario *scenario = NULL;
    if (library_open(lesson->path ? lesson->path : lesson->name, &source, &problem)) {
        scenario = scenario_load(&source, &(ScenarioOptions){.check_command = view_check_command},
                                 &problem);
        library_close(&source);
    }
    char buffer[MAX_TEXT];
    Text title = TEXT_IN(buffer);
    if (scenario)
        text_add(&title, scenario->title);
    else if (problem.line > 0)
        text_addf(&title, "(line %u: %s)", problem.line, problem.message);
    else
        text_addf(&title, "(%s)", problem.message);
    lesson->title = memory_copy_text(buffer);
    lesson->broken = !scenario;
    scenario_free(scenario);
}

static Library with_titles(Library library)
{
    for (size_t i = 0; i < library.count; i++)
        read_title(&library.lessons[i]);
    return library;
}

Library library_list(void)
{
    return with_titles(list_without_titles());
}

Library library_list_with_nearby(void)
{
    Library library = list_without_titles();
    add_folder(&library, ".");
    return with_titles(library);
}

void library_free(Library *library)
{
    for (size_t i = 0; i < library->count; i++) {
        free(library->lessons[i].name);
        free(library->lessons[i].title);
        free(library->lessons[i].path);
    }
    free(library->lessons);
    *library = (Library){0};
}

/* The file that a name stands for, if it is no built-in lesson's; else NULL. The caller frees it.
 */
static char *locate(const Library *library, const char *name)
{
    const Lesson *lesson = find(library, name);
    if (lesson && lesson->path)
        return memory_copy_text(lesson->path);
    if (strcmp(name, "-") == 0)
        return memory_copy_text("/dev/stdin");
    char longer[MAX_PATH];
    (void)snprintf(longer, sizeof longer, "%s%s", name, EXTENSION);
    if (!is_regular_file(name) && is_regular_file(longer))
        return memory_copy_text(longer);
    struct stat status;
    return strpbrk(name, "./") || stat(name, &status) == 0 ? memory_copy_text(name) : NULL;
}

bool library_has(const char *name)
{
    Library library = list_without_titles();
    char *path = locate(&library, name);
    const bool found = path || built_in_lesson(name);
    free(path);
    library_free(&library);
    return found;
}

static bool refuse_name(const Library *library, const char *name, Problem *problem)
{
    const char **names = memory_alloc(library->count, sizeof *names);
    for (size_t i = 0; i < library->count; i++)
        names[i] = library->lessons[i].name;
    const char *nearest = nearest_word(name, names, library->count);
    free(names);
    if (nearest)
        return problem_set(problem, "no lesson or file is named '%s'; did you mean '%s'?", name,
                           nearest);
    return problem_set(
        problem, "no lesson or file is named '%s'; 'gmpscope lessons' lists the lessons", name);
}

/* The built-in lesson that the name opens, unless it is left to one of the user's; or NULL. */
static const EmbeddedFile *opened_built_in(const Library *library, const char *name)
{
    const Lesson *lesson = find(library, name);
    return is_original(name) || (lesson ? !lesson->path : !is_nearby(name)) ? built_in_lesson(name)
                                                                            : NULL;
}

const EmbeddedFile *library_go_example(const char *name)
{
    const EmbeddedFile *file = built_in_lesson(name);
    if (!file || !library_is_go_file(file->name))
        return NULL;
    Library library = list_without_titles();
    file = opened_built_in(&library, name);
    library_free(&library);
    return file;
}

bool library_is_go(const char *name)
{
    return library_is_go_file(name) || library_go_example(name);
}

bool library_open(const char *name, ScenarioSource *source, Problem *problem)
{
    *source = (ScenarioSource){0};
    Library library = is_original(name) ? (Library){0} : list_without_titles();
    const EmbeddedFile *file = opened_built_in(&library, name);
    if (file) {
        *source = (ScenarioSource){stem_of(file->name), memory_copy_text(file->name),
                                   memory_copy(file->bytes, file->size), file->size,
                                   library_is_go_file(file->name)};
        library_free(&library);
        return true;
    }
    char *path = locate(&library, name);
    const bool opened =
        path ? open_file(path, source, problem) : refuse_name(&library, name, problem);
    free(path);
    library_free(&library);
    return opened;
}

void library_close(ScenarioSource *source)
{
    memory_free_text(source->name);
    memory_free_text(source->file);
    memory_free_text(source->bytes);
    *source = (ScenarioSource){0};
}
