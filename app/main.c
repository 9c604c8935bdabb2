#include <fcntl.h>
#include <unistd.h>

#include "app/commands/subcommand.h"

int main(int argc, char **argv)
{
    /* A closed standard descriptor would go to the next file that we open, and messages with it.
     * /dev/null takes its place, opened the wrong way round so that using it still fails. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", fd ? O_RDONLY : O_WRONLY) != fd)
            return STATUS_FAILED;

    const size_t count = argc > 0 ? (size_t)argc - 1 : 0;
    return (int)subcommand_dispatch((const char *const *)argv + 1, count);
}
