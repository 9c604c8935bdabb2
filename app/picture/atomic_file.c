#include "app/picture/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/base/fatal.h"
#include "engine/base/input.h"
#include "engine/base/memory.h"

enum { MOST_TRIES = 100 };

static _Atomic(const char *) unfinished;

static void remove_unfinished(void)
{
    const char *path = unfinished;
    if (path)
        unlink(path);
}

static bool refuse(const char *path, int error, Problem *problem)
{
    if (error == EEXIST)
        problem_set(problem, "this file exists already; choose another name, or add --force");
    else
        problem_set(problem, "cannot write it: %s", strerror(error));
    return problem_at(problem, path, 0);
}

bool atomic_file_check(const char *path, bool replace, Problem *problem)
{
    struct stat old;
    if (lstat(path, &old) != 0)
        return true;
    if (!input_check_output(path, problem))
        return false;
    if (S_ISREG(old.st_mode) || S_ISLNK(old.st_mode))
        return replace || refuse(path, EEXIST, problem);
    problem_set(problem, "this exists, and is not an ordinary file; choose another name");
    return problem_at(problem, path, 0);
}

bool atomic_file_open(AtomicFile *file, const char *path, bool replace, Problem *problem)
{
    if (!atomic_file_check(path, replace, problem))
        return false;
    const size_t size = strlen(path) + sizeof ".100.part";
    *file = (AtomicFile){path, replace, .temporary = memory_alloc(size, 1)};
    int fd = -1;
    errno = EEXIST;
    for (int32_t i = 1; i <= MOST_TRIES && fd < 0 && errno == EEXIST; i++) {
        (void)snprintf(file->temporary, size, "%s.%d.part", path, i);
        fd = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    file->stream = fd < 0 ? NULL : fdopen(fd, "w");
    if (!file->stream) {
        const int error = errno;
        if (fd >= 0) {
            close(fd);
            unlink(file->temporary);
        }
        free(file->temporary);
        return refuse(path, error, problem);
    }
    unfinished = file->temporary;
    fatal_add_cleanup(remove_unfinished);
    return true;
}

/* Returns an errno. After a failed write, one more is tried, since the stream forgets the cause. */
static int flush(AtomicFile *file)
{
    const int fd = fileno(file->stream);
    struct stat written;
    if (fflush(file->stream) != 0)
        return errno;
    if (ferror(file->stream))
        return write(fd, "", 1) < 0 ? errno : EIO;
    if ((fsync(fd) != 0 && errno != EINVAL) || fstat(fd, &written) != 0)
        return errno;
    file->size = (uint64_t)written.st_size;
    return 0;
}

/* Returns an errno. link() will not replace a file that has appeared meanwhile; where there are no
 * links, as on FAT, it is looked for just before. */
static int publish(const AtomicFile *file)
{
    if (!file->replace && link(file->temporary, file->path) == 0) {
        unlink(file->temporary);
        return 0;
    }
    struct stat old;
    if (!file->replace && lstat(file->path, &old) == 0)
        return EEXIST;
    return rename(file->temporary, file->path) == 0 ? 0 : errno;
}

static void end(AtomicFile *file, bool kept)
{
    if (!kept)
        unlink(file->temporary);
    unfinished = NULL;
    free(file->temporary);
}

bool atomic_file_keep(AtomicFile *file, Problem *problem)
{
    int error = flush(file);
    if (fclose(file->stream) != 0 && error == 0)
        error = errno;
    error = error ? error : publish(file);
    end(file, error == 0);
    return error == 0 || refuse(file->path, error, problem);
}

void atomic_file_drop(AtomicFile *file)
{
    (void)fclose(file->stream);
    end(file, false);
}
