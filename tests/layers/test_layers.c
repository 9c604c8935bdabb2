/* The check of includes can fail. `make lint` runs it on the project itself. */
#include "tests/support/test.h"

#include "tests/support/capture.h"

static void assert_verdict(const char *file, const char *included, const char *complaint)
{
    char command[512];
    snprintf(command, sizeof command,
             "file=%s; mkdir -p ${file%%/*}; echo '#include \"%s\"' >$file; "
             "sh \"$FOLDER/check\" \"$FOLDER/layers.txt\" $file",
             file, included);
    const Result *result = shell(command);
    assert_int_equal(result->status, complaint[0] != '\0');
    assert_non_null(strstr(result->out, complaint));
}

TEST(includes_may_only_point_down)
{
    char *folder = realpath("tests/layers", NULL);
    setenv("FOLDER", folder, 1);
    free(folder);
    assert_verdict("engine/sched/a.c", "engine/host/platform/clock.h", "");
    assert_verdict("engine/sched/a.c", "engine/host/host.h", "a.c:1: engine/sched/ may not");
    assert_verdict("engine/model/a.c", "engine/scenario/cue.h", "may not include");
    assert_verdict("engine/import/a.c", "engine/report/fields.h", "may not include");
    assert_verdict("app/a.c", "engine/sched/sched.h", "is private");
    assert_verdict("engine/sched/a.c", "../host/host.h", "start at the root");
    assert_verdict("engine/sched/a.c", "engine/sched/../host/host.h", "start at the root");
}
