#include "app/probe/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/base/random.h"

static uint64_t mix_text(uint64_t key, const char *text)
{
    do
        key = random_mix(key, (uint8_t)*text);
    while (*text++);
    return key;
}

/* People edit Go's runtime, as the workshop has them do, and the patched copies must follow. */
static uint64_t key_of_package(const char *root, const char *package)
{
    char path[2 * MAX_PATH];
    (void)snprintf(path, sizeof path, "%s/src/%s", root, package);
    DIR *folder = opendir(path);
    uint64_t sum = 0;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        struct stat about;
        (void)snprintf(path, sizeof path, "%s/src/%s/%s", root, package, entry->d_name);
        if (stat(path, &about) == 0 && S_ISREG(about.st_mode))
            sum += mix_text(random_mix((uint64_t)about.st_mtime, (uint64_t)about.st_size),
                            entry->d_name);
    }
    if (folder)
        closedir(folder);
    return sum;
}

static bool refuse_path(const char *path, Problem *problem)
{
    problem_set(problem,
                "cannot write the cache: %s; set XDG_CACHE_HOME to a folder that you can write in",
                strerror(errno));
    return problem_at(problem, path, 0);
}

static bool make_folders(char *path, Problem *problem)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    return mkdir(path, S_IRWXU) == 0 || errno == EEXIST || refuse_path(path, problem);
}

static bool make_own_folder(char folder[MAX_PATH], const char *leaf, Problem *problem)
{
    Text path = text_in(folder, MAX_PATH);
    if (!xdg_add(&path, FOLDER_CACHE, leaf))
        return problem_set(problem, "there is no folder for the cache; set HOME or XDG_CACHE_HOME");
    return make_folders(folder, problem);
}

bool cache_lock_probe(const Toolchain *toolchain, char folder[MAX_PATH], int *lock,
                      Problem *problem)
{
    uint64_t key = mix_text(mix_text(0, toolchain->root), toolchain->name);
    for (size_t i = 0; i < embedded_probe.count; i++)
        key = mix_text(key, embedded_probe.files[i].bytes);
    static const char *const PATCHED[] = {"runtime", "sync", "syscall"};
    for (size_t i = 0; i < COUNT_OF(PATCHED); i++)
        key = random_mix(key, key_of_package(toolchain->root, PATCHED[i]));
    char leaf[MAX_NAME];
    (void)snprintf(leaf, sizeof leaf, "probe-%016" PRIx64, key);
    if (!make_own_folder(folder, leaf, problem))
        return false;
    *lock = open(folder, O_RDONLY | O_CLOEXEC);
    if (*lock < 0)
        return refuse_path(folder, problem);
    if (flock(*lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(*lock);
        *lock = -1;
    }
    return true;
}

bool cache_has_overlay(const char *folder)
{
    char path[2 * MAX_PATH];
    (void)snprintf(path, sizeof path, "%s/" CACHE_OVERLAY, folder);
    return access(path, R_OK) == 0;
}

/* Another gmpscope may be building from the same file, so it is replaced whole. */
static bool write_file(const char *folder, const EmbeddedFile *file, char path[MAX_PATH],
                       Problem *problem)
{
    Text text = text_in(path, MAX_PATH);
    text_addf(&text, "%s/%s", folder, file->name);
    char draft[2 * MAX_PATH];
    (void)snprintf(draft, sizeof draft, "%s.%d", path, getpid());
    FILE *stream = fopen(draft, "we");
    const bool written = stream && fwrite(file->bytes, 1, file->size, stream) == file->size;
    if (stream && fclose(stream) == 0 && written && rename(draft, path) == 0)
        return true;
    refuse_path(path, problem);
    unlink(draft);
    return false;
}

bool cache_write_probe(const char *folder, Problem *problem)
{
    static const char MODULE[] = "module probe\n\ngo 1.24\n";
    char path[MAX_PATH];
    for (size_t i = 0; i < embedded_probe.count; i++)
        if (!write_file(folder, &embedded_probe.files[i], path, problem))
            return false;
    return write_file(folder, &(EmbeddedFile){"go.mod", MODULE, strlen(MODULE)}, path, problem);
}

bool cache_find_binary(const char *folder, char *const *operands, bool tests, char path[MAX_PATH],
                       Problem *problem)
{
    char *here = getcwd(NULL, 0);
    uint64_t key = mix_text(tests, here ? here : "");
    free(here);
    for (char *const *operand = operands; *operand; operand++)
        key = mix_text(key, *operand);
    Text text = text_in(path, MAX_PATH);
    text_addf(&text, "%s/programs/%016" PRIx64, folder, key);
    if (!make_folders(path, problem))
        return false;
    text_add(&text, tests ? "/program.test" : "/program");
    return true;
}

bool cache_write_example(const EmbeddedFile *example, char path[MAX_PATH], Problem *problem)
{
    char folder[MAX_PATH];
    return make_own_folder(folder, "examples", problem) &&
           write_file(folder, example, path, problem);
}
