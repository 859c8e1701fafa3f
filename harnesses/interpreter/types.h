/* Types as the interpreter sees them: a value is its scalars in a row. */
#pragma once

#include "mutator/ir/module.h"

enum {
    MAX_SCALARS = 1 << 22, /* a larger type has this size, and no values */
};

/* What a struct says of the matrices in one of its members. */
struct matrix_layout {
    uint32_t stride;
    bool row_major;
};

/* What decorations say of a stage's input or output, or of a member of one. */
struct stage_place {
    uint32_t location, component, built_in;
    bool has_location, is_built_in;
};

struct member {
    const struct type *type;
    uint32_t first; /* scalar */
    uint32_t offset;
    struct matrix_layout matrix;
    struct stage_place place;
    bool relaxed, coherent, is_patch;
};

struct type {
    SpvOp op;       /* OpNop if it is not supported. A runtime array is an array */
    uint32_t size;  /* in scalars. A pointer or image is one, and a sampled image two */
    uint32_t count; /* of members or elements; 0 for a runtime array */
    uint32_t stride;
    uint32_t width; /* of `scalar`; 1 for a bool */
    uint32_t depth;
    const struct type *element; /* or a pointee, sampled type, or sampled image's image */
    const struct type *scalar;  /* itself, unless it is a vector or matrix */
    struct member *members;
    SpvStorageClass storage;
    uint32_t dimensions; /* of an image or sampled image, without its layers */
    SpvDim dim;
    SpvImageFormat format;
    bool is_arrayed, is_multisampled, is_signed, is_block, is_storage_image;
    bool has_relaxed_member; /* at any depth */
};

static inline bool type_is_composite(const struct type *type)
{
    return type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix ||
           type->op == SpvOpTypeArray || type->op == SpvOpTypeStruct;
}

static inline bool type_is_float(const struct type *type)
{
    return type->scalar->op == SpvOpTypeFloat;
}

/* A block, or an array of them, that belongs to a whole patch. */
static inline bool has_patch_members(const struct type *type)
{
    type = type->op == SpvOpTypeArray ? type->element : type;
    return type->op == SpvOpTypeStruct && type->count && type->members->is_patch;
}

static inline const struct type *image_of_handle(const struct type *type)
{
    return type->op == SpvOpTypeSampledImage ? type->element : type;
}

static inline uint32_t scalar_bytes(const struct type *type)
{
    return type->width > 1 ? type->width / 8 : 4;
}

/* These take a composite, and an index that is in range. */
static inline const struct type *member_type(const struct type *type, uint64_t index)
{
    return type->op == SpvOpTypeStruct ? type->members[index].type : type->element;
}

static inline uint64_t member_first(const struct type *type, uint64_t index)
{
    return type->op == SpvOpTypeStruct ? type->members[index].first : index * type->element->size;
}

uint32_t member_holding(const struct type *type, uint64_t scalar);
/* In bytes. Updates `matrix` for the member. */
uint64_t member_offset(const struct type *type, uint64_t index, struct matrix_layout *matrix);
/* The bytes up to the end of its last scalar, with this many elements in a runtime array. */
uint64_t type_extent(const struct type *type, struct matrix_layout matrix, uint32_t elements);

/* A visit of each scalar of a value in memory. */
struct walk {
    void (*visit)(struct walk *walk, const struct type *scalar, uint64_t offset, bool relaxed);
    uint32_t elements;   /* of a runtime array */
    uint32_t slot_shift; /* if not 0, there is no layout, and scalars are 2^this bytes apart */
};

void walk_type(struct walk *walk, const struct type *type, uint64_t offset,
               struct matrix_layout matrix, bool relaxed);
/* The type of one of its scalars. */
const struct type *type_at(const struct type *type, uint64_t scalar);
