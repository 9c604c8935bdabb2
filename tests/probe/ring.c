#include "tests/probe/ring.h"

#include <zlib.h>

#include "engine/base/fatal.h"
#include "engine/base/memory.h"

enum { MOST_SLOTS = 1 << 14 };

Ring ring_read(const char *path)
{
    Record *slots = memory_alloc(MOST_SLOTS + LONGEST_PAYLOAD, sizeof(Record));
    gzFile file = gzopen(path, "rb");
    const int size = file ? gzread(file, slots, MOST_SLOTS * sizeof(Record)) : 0;
    if (size <= 0 || !gzeof(file))
        fatal("cannot read all of %s", path);
    gzclose(file);
    return (Ring){slots, (size_t)size / sizeof(Record)};
}
