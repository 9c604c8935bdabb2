/* A schema lists the members of a struct. Copying and freeing a model, and writing, reading and
 * checking a keyframe, all follow the model's schemas, which are in model_schema.c. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Schema Schema;
typedef struct Member Member;

/* Recordings store the three letters. */
typedef enum {
    MEMBER_IGNORED,  /* not stored, and zero in what is read */
    MEMBER_CAPACITY, /* of the array in the row before; not stored, and its length in a copy */
    MEMBER_NUMBER = 'n',
    MEMBER_TEXT = 't',
    MEMBER_ITEMS = 'i', /* an array, or one struct */
} MemberKind;

struct Member {
    const char *name, *former_name; /* in recordings */
    MemberKind kind;
    size_t offset;
    size_t size; /* of a number, or the most bytes of a text with its NUL */
    bool is_signed;
    bool is_pointer; /* a text or items that the struct owns; NULL stands for none */

    /* A number that is read must lie from `least` to `most`. */
    int64_t least, most;
    const Member *limit; /* a number in the outermost struct, which is added to `most` */
    bool rises;          /* it must also be above that of the item before */
    int64_t initial;     /* where a recording lacks it */

    /* Items: how many there are comes from the first of these that is set. */
    const Member *counter; /* a number in an earlier row of the same struct */
    size_t (*length)(const void *owner);
    size_t count; /* a recording may have fewer */
    const Schema *of;
};

struct Schema {
    const char *name; /* of the type */
    size_t size;
    const Member *members;
    size_t member_count;
    void (*set_defaults)(void *item);   /* or NULL: for members that a recording lacks */
    bool (*is_sound)(const void *item); /* or NULL: checks what their ranges cannot */
};

#define SCHEMA_ROWS(...)                                                                           \
    .members = (const Member[]){__VA_ARGS__},                                                      \
    .member_count = sizeof((const Member[]){__VA_ARGS__}) / sizeof(Member)

extern const Schema SCHEMA_Model;

/* Reads or writes a number in each of `count` structs that lie `stride` bytes apart. */
void member_get(const Member *member, const void *owners, size_t stride, size_t count, int64_t *to);
void member_put(const Member *member, void *owners, size_t stride, size_t count,
                const int64_t *from);

/* Where a text or items are, and how many items there should be. */
const void *member_data(const Member *member, const void *owner);
size_t member_length(const Member *member, const void *owner);

/* Sets a MEMBER_CAPACITY to the length of its array. */
void member_fit_capacity(const Member *member, void *owner);

/* The bytes that a struct owns, besides its own. */
size_t schema_owned_bytes(const Schema *schema, const void *item);

/* A copy of a struct and of all that it owns. */
void *schema_clone(const Schema *schema, const void *item);

/* Frees what a struct owns, but not the struct. */
void schema_free_owned(const Schema *schema, void *item);
