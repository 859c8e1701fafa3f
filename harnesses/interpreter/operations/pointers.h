/* From pointers to the memory that they lead to. */
#pragma once

#include "harnesses/interpreter/memory.h"
#include "harnesses/interpreter/operations/rules.h"

static inline const struct type *pointer_type(struct machine *m, uint32_t index)
{
    const struct type *type = argument_type(m, index);
    require(m, type->op == SpvOpTypePointer && type->element->op != SpvOpNop);
    return type;
}

static inline const struct variable *variable_of(struct machine *m, const struct scalar *pointer)
{
    require(m, pointer->pointer.variable < m->program->variables.count);
    return &m->program->variables.at[pointer->pointer.variable];
}

/* Whether it is neither null nor out of bounds. */
bool pointer_is_usable(struct machine *m, SpvStorageClass storage, const struct scalar *pointer);
/* In shared memory or a buffer. It has no region if the pointer is null or out of bounds. */
struct place place_of(struct machine *m, SpvStorageClass storage, const struct scalar *pointer);
