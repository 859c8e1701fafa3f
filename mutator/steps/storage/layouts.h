/* Random types with explicit layouts, for buffers. */
#pragma once

#include "mutator/steps/storage/homes.h"

struct layout_rules {
    SpvStorageClass storage;
    bool is_uniform_block; /* its aggregates and matrices align to 16 bytes */
    uint32_t kinds;        /* of scalars; see layout_pick_kinds */
    uint32_t bytes;        /* about the most for a type; for push constants, the very most */
    uint32_t members_left; /* in all structs together, though each gets one */
};

struct laid_out {
    struct inst *type;
    uint32_t size, alignment;
    uint32_t matrix_stride; /* 0 unless it is a matrix, or an array of them */
    bool is_row_major;
};

/* Those of `kinds` that the writer uses, and that the profile allows in such a buffer. */
uint32_t layout_pick_kinds(struct writer *w, const struct layout_rules *rules, uint32_t kinds);

/* With aggregates nested at most `depth` deep. */
struct laid_out layout_pick_type(struct writer *w, struct layout_rules *rules, uint32_t depth);
/* With a length of 0, a runtime array. */
struct laid_out layout_array(struct writer *w, const struct layout_rules *rules,
                             struct laid_out element, uint32_t length);
/* Random members of that depth, and then `last`, if it is not NULL. */
struct laid_out layout_struct(struct writer *w, struct layout_rules *rules, uint32_t depth,
                              const struct laid_out *last);
