#include "app/export/atomic_file.h"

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

bool atomic_file_open(AtomicFile *draft, const char *path, bool replace, Problem *problem)
{
    if (!atomic_file_check(path, replace, problem))
        return false;
    const size_t size = strlen(path) + sizeof ".100.part";
    *draft = (AtomicFile){path, replace, .temporary = memory_alloc(size, 1)};
    int fd = -1;
    errno = EEXIST;
    for (int32_t i = 1; i <= MOST_TRIES && fd < 0 && errno == EEXIST; i++) {
        (void)snprintf(draft->temporary, size, "%s.%d.part", path, i);
        fd = open(draft->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    draft->stream = fd < 0 ? NULL : fdopen(fd, "w");
    if (!draft->stream) {
        const int error = errno;
        if (fd >= 0) {
            close(fd);
            unlink(draft->temporary);
        }
        free(draft->temporary);
        return refuse(path, error, problem);
    }
    unfinished = draft->temporary;
    fatal_add_cleanup(remove_unfinished);
    return true;
}

/* Returns an errno. After a failed write, one more is tried, since the stream forgets the cause. */
static int flush(AtomicFile *draft)
{
    const int fd = fileno(draft->stream);
    struct stat written;
    if (fflush(draft->stream) != 0)
        return errno;
    if (ferror(draft->stream))
        return write(fd, "", 1) < 0 ? errno : EIO;
    if ((fsync(fd) != 0 && errno != EINVAL) || fstat(fd, &written) != 0)
        return errno;
    draft->size = (uint64_t)written.st_size;
    return 0;
}

/* Returns an errno. link() will not replace a file that has appeared meanwhile; where there are no
 * links, as on FAT, a look just before has to do. */
static int publish(const AtomicFile *draft)
{
    if (!draft->replace && link(draft->temporary, draft->path) == 0) {
        unlink(draft->temporary);
        return 0;
    }
    struct stat old;
    if (!draft->replace && lstat(draft->path, &old) == 0)
        return EEXIST;
    return rename(draft->temporary, draft->path) == 0 ? 0 : errno;
}

static void end(AtomicFile *draft, bool kept)
{
    if (!kept)
        unlink(draft->temporary);
    unfinished = NULL;
    free(draft->temporary);
}

bool atomic_file_keep(AtomicFile *draft, Problem *problem)
{
    int error = flush(draft);
    if (fclose(draft->stream) != 0 && error == 0)
        error = errno;
    error = error ? error : publish(draft);
    end(draft, error == 0);
    return error == 0 || refuse(draft->path, error, problem);
}

void atomic_file_drop(AtomicFile *draft)
{
    (void)fclose(draft->stream);
    end(draft, false);
}
