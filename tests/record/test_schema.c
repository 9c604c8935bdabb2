/* Holds engine/model/model_schema.c to the structs that it describes. C cannot list a struct's
 * members, and sizes do not reveal one that fits in padding, so this reads the headers. */
#include <ctype.h>
#include <glob.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "engine/model/schema.h"

static char headers[1 << 20]; /* with spaces for their comments */

static int read_headers(void **state)
{
    (void)state;
    glob_t found;
    size_t size = 0;
    assert_int_equal(glob("engine/model/*.h", 0, NULL, &found), 0);
    assert_int_equal(glob("engine/event/*.h", GLOB_APPEND, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        FILE *file = fopen(found.gl_pathv[i], "r");
        size += fread(headers + size, 1, sizeof headers - 1 - size, file);
        fclose(file);
    }
    globfree(&found);
    for (char *start = headers; (start = strstr(start, "/*"));)
        memset(start, ' ', (size_t)(strstr(start, "*/") + 2 - start));
    return 0;
}

/* The first line of the struct's definition, or NULL. */
static const char *find_struct(const char *type)
{
    char pattern[128];
    snprintf(pattern, sizeof pattern, "struct %s {", type);
    const char *at = strstr(headers, pattern);
    if (at)
        return at;
    snprintf(pattern, sizeof pattern, "\n} %s;", type);
    at = strstr(headers, pattern);
    while (at && strncmp(at, "\ntypedef ", 9) != 0)
        at--;
    return at ? at + 1 : NULL;
}

static bool has_row(const Schema *schema, const char *name, size_t length)
{
    for (size_t m = 0; m < schema->member_count; m++) {
        const char *row = schema->members[m].name;
        if (strcspn(row, "[") == length && strncmp(row, name, length) == 0)
            return true;
    }
    return false;
}

/* A member's name is the last word before a comma or a semicolon, outside brackets and enums. */
static size_t check_members(const Schema *schema, const char *definition)
{
    const char *word = "";
    size_t length = 0;
    size_t count = 0;
    for (const char *at = strchr(definition, '{') + 1; strncmp(at, "\n}", 2) != 0; at++) {
        if (*at == '[' || strncmp(at, "enum {", 6) == 0) {
            at = strchr(at, *at == '[' ? ']' : '}');
        } else if (isalpha((uint8_t)*at)) {
            for (word = at, length = 1; isalnum((uint8_t)at[1]) || at[1] == '_'; at++)
                length++;
        } else if (*at == ',' || *at == ';') {
            if (!has_row(schema, word, length))
                fail_msg("%s.%.*s needs a row in engine/model/model_schema.c", schema->name,
                         (int)length, word);
            count++;
        }
    }
    return count;
}

static void for_each_schema(const Schema *schema, void (*check)(const Schema *))
{
    check(schema);
    for (size_t m = 0; m < schema->member_count; m++)
        if (schema->members[m].of)
            for_each_schema(schema->members[m].of, check);
}

static void check_names(const Schema *schema)
{
    if (schema->members[0].name[0] == '\0') /* a plain number or text */
        return;
    const char *definition = find_struct(schema->name);
    if (!definition)
        fail_msg("no header that this test reads defines %s", schema->name);
    else
        assert_true(check_members(schema, definition) > 0);
}

static void every_member_has_a_row(void **state)
{
    (void)state;
    for_each_schema(&SCHEMA_Model, check_names);
}

static size_t bytes_of(const Member *member)
{
    if (member->is_pointer || member->kind == MEMBER_IGNORED)
        return sizeof(void *);
    return member->of ? member->count * member->of->size : member->size;
}

static void check_gaps(const Schema *schema)
{
    uint8_t *covered = calloc(schema->size, 1);
    for (size_t m = 0; m < schema->member_count; m++)
        if (schema->members[m].offset > 0 || schema->members[m].kind != MEMBER_IGNORED)
            memset(covered + schema->members[m].offset, 1, bytes_of(&schema->members[m]));
    size_t gap = 0;
    size_t at = 0;
    for (; at < schema->size && gap < sizeof(int64_t); at++)
        gap = covered[at] ? 0 : gap + 1;
    free(covered);
    if (gap == sizeof(int64_t))
        fail_msg("no row covers byte %zu of %s", at - 1, schema->name);
}

/* Such as a part of an array of two dimensions, each of which is a row. */
static void the_rows_leave_out_nothing_but_padding(void **state)
{
    (void)state;
    for_each_schema(&SCHEMA_Model, check_gaps);
}

static void check_order(const Schema *schema)
{
    for (size_t m = 0; m < schema->member_count; m++) {
        const Member *member = &schema->members[m];
        bool counted = !member->counter;
        for (size_t before = 0; before < m; before++) {
            assert_string_not_equal(schema->members[before].name, member->name);
            counted |= member->counter && schema->members[before].offset == member->counter->offset;
        }
        if (!counted)
            fail_msg("%s.%s comes before its count", schema->name, member->name);
        if (member->kind == MEMBER_CAPACITY && (m == 0 || !member[-1].is_pointer))
            fail_msg("%s.%s does not follow its array", schema->name, member->name);
    }
}

static void an_array_comes_after_its_count_and_before_its_capacity(void **state)
{
    (void)state;
    for_each_schema(&SCHEMA_Model, check_order);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_member_has_a_row),
        cmocka_unit_test(the_rows_leave_out_nothing_but_padding),
        cmocka_unit_test(an_array_comes_after_its_count_and_before_its_capacity),
    };
    return cmocka_run_group_tests(tests, read_headers, NULL);
}
