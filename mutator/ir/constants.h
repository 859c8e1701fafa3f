/* Reads and makes constants. A specialization constant is none: its default is not its value. */
#pragma once

#include "mutator/ir/inst.h"

/* Whether it is an integer OpConstant, and if so its bits, zero-extended. */
bool constant_integer(const struct inst *inst, uint64_t *bits);

/* Whether it is a small constant of a plain type, with no part that is undefined, specialized or
 * decorated. Its floats are normal or +0, which every device holds exactly. */
bool constant_is_literal(const struct inst *inst);
/* For a literal scalar: its bits, zero-extended. */
uint64_t literal_bits(const struct inst *scalar);
/* For a literal composite, null ones included. The operands are in scratch memory. */
struct args literal_members(struct module *module, const struct inst *composite);

/* A scalar with these low bits, or a vector with them in every lane. */
struct inst *constant_splat(struct module *module, struct inst *type, uint64_t bits);
/* The same for floats. The value is 0 or a normal number of that width, and is cut to fit. */
struct inst *constant_float(struct module *module, struct inst *type, double value);
struct inst *constant_bool(struct module *module, bool value);
struct inst *constant_uint32(struct module *module, uint32_t value);
struct inst *constant_null(struct module *module, struct inst *type);

static inline uint64_t low_bits(uint32_t count)
{
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}
