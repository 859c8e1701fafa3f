/* Questions about types, and the types that steps ask for. Any instruction may be asked. */
#pragma once

#include "mutator/ir/module.h"

/* The most scalars and composites, at any depth, in a plain type. */
enum {
    MAX_PLAIN_SIZE = 256
};

/* A plain type is small, undecorated data that the module may compute with: its values can be
 * copied, merged by a phi, put in a composite or variable, and have a null constant. */
static inline bool type_is_plain(const struct inst *type)
{
    return type->plain_size != 0;
}

/* An `enum feature`, or 0. */
uint32_t feature_of_capability(uint32_t capability);
/* Works out plain_size, and the module's features, for a new declaration. */
void type_measure(struct module *module, struct inst *type);

static inline bool type_is_scalar(const struct inst *type)
{
    return type->plain_size == 1;
}

static inline bool type_is_vector(const struct inst *type)
{
    return type_is_plain(type) && type->op == SpvOpTypeVector;
}

static inline bool type_is_aggregate(const struct inst *type)
{
    return type->op == SpvOpTypeStruct || type->op == SpvOpTypeArray;
}

static inline bool type_is_image_or_sampler(const struct inst *type)
{
    return type->op == SpvOpTypeImage || type->op == SpvOpTypeSampler ||
           type->op == SpvOpTypeSampledImage;
}

/* A vector's component type; any other type itself. */
static inline struct inst *type_scalar(struct inst *type)
{
    return type_is_vector(type) ? operand(type, 0) : type;
}

static inline uint32_t type_lanes(const struct inst *type)
{
    return type_is_vector(type) ? type->words[1] : 1;
}

/* Whether it is a plain scalar, or vector of scalars, that `op` declares. */
static inline bool type_is_made_of(struct inst *type, SpvOp op)
{
    return type_is_plain(type) && type_scalar(type)->op == op;
}

static inline bool type_is_integer_or_logical(const struct inst *type)
{
    const struct inst *scalar = type_is_vector(type) ? operand(type, 0) : type;
    return type_is_plain(type) && (scalar->op == SpvOpTypeInt || scalar->op == SpvOpTypeBool);
}

/* For a type made of integers or floats. */
static inline uint32_t type_width(struct inst *type)
{
    return type_scalar(type)->words[0];
}

/* 0 if it is no composite, or its length is not a known number. */
uint32_t type_member_count(const struct inst *type);
/* NULL if it has no such member. Arrays, vectors and matrices have one at any index. */
struct inst *type_member(const struct inst *type, uint64_t index);

/* NULL if it is no pointer type. */
static inline struct inst *type_pointee(const struct inst *type)
{
    return type->op == SpvOpTypePointer ? operand(type, 1) : NULL;
}

/* Whether it points to memory that no other invocation sees. */
static inline bool type_is_private_pointer(const struct inst *type)
{
    return type->op == SpvOpTypePointer &&
           (type->words[0] == SpvStorageClassFunction || type->words[0] == SpvStorageClassPrivate);
}

struct inst *type_bool(struct module *module);
struct inst *type_uint32(struct module *module);
/* With one lane, the scalar itself. */
struct inst *type_vector(struct module *module, struct inst *scalar, uint32_t lanes);
struct inst *type_pointer(struct module *module, SpvStorageClass storage, struct inst *pointee);
