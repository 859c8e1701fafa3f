/* Where RelaxedPrecision may go. */
#pragma once

#include "mutator/steps/step.h"

/* Whether it is a scalar, vector or matrix of 32-bit numbers. */
static inline bool relaxed_suits_type(const struct inst *type)
{
    struct inst *part = type->op == SpvOpTypeMatrix ? operand(type, 0) : (struct inst *)type;
    return (type_is_made_of(part, SpvOpTypeInt) || type_is_made_of(part, SpvOpTypeFloat)) &&
           type_width(part) == 32;
}

/* No fact may say that the value equals another. */
static inline bool relaxed_suits(const struct module *module, const struct inst *value)
{
    return module_is_shader(module) && value_is_plain(value) && !value->synonyms &&
           !(value->flags & INST_PINNED) && relaxed_suits_type(value->type);
}
