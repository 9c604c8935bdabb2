/* A rough take of a talk, as the tests of this folder start from it. */
#pragma once

#include "tests/export/workdir.h"

#include "app/source/history.h"
#include "tests/support/driver.h"

#define VIEW (&driver->player->state->view)
#define TALK_TEST(name) TEST_WITH(name, workdir_setup, workdir_teardown)
#define GMPSCOPE(status, said, ...)                                                                \
    workdir_expect(*state, status, said, WORDS("gmpscope", __VA_ARGS__))

static inline void talk_type(Driver *driver, Nanos after, const char *keys)
{
    driver_wait(driver, after);
    driver_type(driver, keys);
}

/* Writes talk.gmprec: 40 s, with a typo at 2 s, the help open from 12 s to 30 s, and a steal. */
static inline void talk_record(void)
{
    Driver *driver = driver_for_text("set speed 1/100\nset pace off\nfunc worker\ncpu 40ms\nend\n"
                                     "func main\ncpu 50ms\ngo worker x8\nwait\nend\n"
                                     "when steal 1 say A thief.\nwhen steal 1 note Point left.\n",
                                     true);
    talk_type(driver, 2 * SECOND, ":say One qeueu.\n");
    talk_type(driver, 2 * SECOND, " ");
    talk_type(driver, 8 * SECOND, " ?");
    talk_type(driver, 3 * SECOND, ":mark helped\n");
    talk_type(driver, 15 * SECOND, "?:note Slow down.\n");
    talk_type(driver, 0, ":say Last words.\n ");
    driver_wait(driver, 10 * SECOND);
    driver_do(driver, "view stats");
    driver_do(driver, "save talk");
    driver_free(driver);
}

static inline Driver *talk_replay(const char *path, bool paused)
{
    Problem problem;
    Source *source = history_open(path, &problem);
    if (!source)
        fail_msg("%s", problem.message);
    return driver_for_source(source, (ScreenOptions){.paused = paused});
}

/* What `show` prints, from its first line that is no comment. */
static inline const char *talk_script(void **state, const char *path)
{
    GMPSCOPE(0, "", "show", path);
    return strstr(workdir_read(*state, ".out"), "\n\n") + 2;
}
