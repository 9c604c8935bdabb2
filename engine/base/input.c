#include "engine/base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/base/memory.h"

typedef struct {
    dev_t device;
    ino_t inode;
    bool may_block;
} NotedFile;

static NotedFile *noted;
static size_t noted_count;

static NotedFile *find(const struct stat *file)
{
    for (size_t i = 0; i < noted_count; i++)
        if (noted[i].device == file->st_dev && noted[i].inode == file->st_ino)
            return &noted[i];
    return NULL;
}

static NotedFile *note(const struct stat *file)
{
    if (!find(file)) {
        noted = memory_resize(noted, noted_count + 1, sizeof *noted);
        noted[noted_count++] = (NotedFile){file->st_dev, file->st_ino, false};
    }
    return find(file);
}

/* A word with no '.' or '/' may be a lesson's name, so an ordinary file by that name is no input
 * until it is opened. */
void input_expect(const char *word)
{
    const char *path = strcmp(word, "-") == 0 ? "/dev/stdin" : word;
    struct stat file;
    if (stat(path, &file) == 0 && (!S_ISREG(file.st_mode) || strpbrk(path, "./")))
        note(&file)->may_block = true;
}

void input_note(int fd)
{
    struct stat file;
    if (fstat(fd, &file) == 0)
        note(&file)->may_block = false;
}

int input_open(const char *path, Problem *problem)
{
    struct stat file;
    const bool exists = stat(path, &file) == 0;
    const bool may_block = exists && note(&file)->may_block;
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | (may_block ? 0 : O_NONBLOCK));
    if (fd < 0) {
        problem_set(problem, "cannot open it: %s", strerror(errno));
    } else if (!may_block && exists && (S_ISFIFO(file.st_mode) || isatty(fd))) {
        problem_set(problem, "this is a pipe or a terminal; copy its text to an ordinary file");
        close(fd);
    } else {
        input_note(fd);
        return fd;
    }
    problem_at(problem, path, 0);
    return -1;
}

bool input_check_output(const char *path, Problem *problem)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) || !find(&file))
        return true;
    problem_set(problem, "this file is one of the inputs; choose another name for the output");
    return problem_at(problem, path, 0);
}
