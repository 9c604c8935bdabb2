/* make ring: records the ring that the tests without Go read. */
#include <string.h>
#include <zlib.h>

#include "app/probe/program.h"
#include "tests/probe/ring.h"

/* The file's path is the one thing in it that belongs to this machine. */
static void write_record(gzFile file, const Record *record)
{
    Record copy[4] = {*record};
    if (record->kind == RECORD_TEXT && record->how == TEXT_FILE) {
        copy->b = (uint32_t)strlen(RING_SOURCE);
        memcpy(copy + 1, RING_SOURCE, copy->b);
        record = copy;
    }
    gzwrite(file, record, (unsigned)(record_slots(record) * sizeof(Record)));
}

int main(void)
{
    const char *source = RING_SOURCE;
    const char *sets[] = {"procs=3", "dice=on"};
    Problem problem;
    Executable executable;
    GoProgram program;
    Link link;
    Build *build = build_start(&(GoTarget){.operands = {&source, 1}});
    BuildState state = BUILD_UNDER_WAY;
    while (state == BUILD_UNDER_WAY)
        state = build_poll(build, SECOND, &executable, &problem);
    if (state == BUILD_FAILED ||
        !go_program_load(&program, executable, &(Options){.sets = {sets, 2}}, &problem) ||
        !go_program_launch(&program, &program.playlist.runs[0]->settings, false, &link, &problem))
        return (int)status_refuse(&problem);
    gzFile file = gzopen(RING_FILE, "wb9");
    while (file && !(link_has_ended(&link) && link_is_drained(&link))) {
        link_limit(&link, (Leash){RING_RECORDS, NEVER, 0});
        link_resume(&link);
        for (const Record *record; (record = link_take(&link));)
            write_record(file, record);
        link_wait(&link);
    }
    link_close(&link);
    return gzclose(file) != Z_OK;
}
