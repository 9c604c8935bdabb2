#include "app/commands/subcommand.h"

int main(int argc, char **argv)
{
    const size_t count = argc > 0 ? (size_t)argc - 1 : 0;
    return (int)subcommand_dispatch((const char *const *)argv + 1, count);
}
