/* The parts of a decoded module. */
#pragma once

#include "harnesses/interpreter/interpreter.h"
#include "harnesses/interpreter/types.h"

#include <spirv/unified1/GLSL.std.450.h>

/* GLSL.std.450's instructions are numbered after the core's. */
enum {
    CORE_OPS = 8192,
    ALL_OPS = CORE_OPS + GLSLstd450Count
};
#define GLSL(name) (CORE_OPS + GLSLstd450##name)

struct machine;
struct instruction;

typedef void operation(struct machine *m, const struct instruction *ins);

/* What an id stands for. No shader recurses, so each has one place in an invocation's registers. */
struct value {
    const struct type *type;
    uint32_t slot; /* its first register; for a label or function, its first instruction */
    uint32_t size; /* its type's, or UINT32_MAX if it has no value */
    bool is_constant, relaxed;
    const struct inst *source;
};

struct instruction {
    operation *execute;
    struct value result;
    const struct value **operands; /* parallel to `words`; a literal has no value */
    const uint32_t *words;
    uint32_t count;
    uint32_t op, cause, cost;
    uint32_t label; /* the id of its block */
    uint8_t rounding;
    bool precise, no_signed_wrap, no_unsigned_wrap;
};

/* The first two stand for no variable. */
enum {
    VARIABLE_NULL,
    VARIABLE_OWN, /* an invocation's own memory is among its registers */
};

struct variable {
    const struct type *type; /* what it holds */
    SpvStorageClass storage;
    uint32_t set, binding; /* for a stage's input or output, see SET_LOCATIONS */
    uint32_t slot;         /* among the registers, or in shared memory */
    uint32_t cause;
    const struct value *initializer;
    struct stage_place place;
    uint32_t declared_binding, binding_word; /* device mode may move it; see load_descriptors.c */
    uint32_t attachment;                     /* an input attachment's index */
    bool is_aliased, is_relaxed, is_used;
    bool is_flat, is_patch, is_uninterpolated;
    bool compares; /* an image or sampler that a depth comparison uses */
};

#define foreach_used_variable(name, program)                                                       \
    for (const struct variable *(name) = (program)->variables.at;                                  \
         (name) && (name) != (program)->variables.at + (program)->variables.count; (name)++)       \
        if ((name)->is_used)

/* A fragment's output that only blending reads. */
static inline bool is_second_source(const struct variable *variable)
{
    return variable->set == SET_LOCATIONS && variable->binding >> 16;
}

static inline bool is_about_subgroups(uint32_t built_in)
{
    return (built_in >= SpvBuiltInSubgroupSize &&
            built_in <= SpvBuiltInSubgroupLocalInvocationId) ||
           (built_in >= SpvBuiltInSubgroupEqMask && built_in <= SpvBuiltInSubgroupLtMask);
}

static inline bool is_depth_comparison(uint32_t op)
{
    return op == SpvOpImageSampleDrefImplicitLod || op == SpvOpImageSampleDrefExplicitLod ||
           op == SpvOpImageSampleProjDrefImplicitLod || op == SpvOpImageSampleProjDrefExplicitLod ||
           op == SpvOpImageDrefGather;
}

static inline bool is_descriptor_array(const struct variable *variable)
{
    return variable->type->op == SpvOpTypeArray &&
           (variable->storage == SpvStorageClassUniform ||
            variable->storage == SpvStorageClassStorageBuffer ||
            variable->storage == SpvStorageClassUniformConstant);
}

static inline bool is_own_storage(SpvStorageClass storage)
{
    return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
           storage == SpvStorageClassInput || storage == SpvStorageClassOutput;
}

/* What it holds at one binding and element. */
static inline const struct type *descriptor_type(const struct variable *variable)
{
    return is_descriptor_array(variable) ? variable->type->element : variable->type;
}

static inline bool has_buffers(const struct variable *variable)
{
    return variable->storage == SpvStorageClassUniform ||
           variable->storage == SpvStorageClassStorageBuffer ||
           variable->storage == SpvStorageClassPushConstant ||
           (variable->storage == SpvStorageClassUniformConstant &&
            descriptor_type(variable)->is_storage_image);
}

/* These are for a variable that is bound to descriptors, or to push constants. */
uint32_t descriptor_count(const struct variable *variable, struct input_set set);
enum buffer_kind buffer_kind_of(const struct variable *variable);
