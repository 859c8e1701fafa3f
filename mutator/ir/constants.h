/* Reads and makes constants. A specialization constant is none: its default is not its value. */
#pragma once

#include "mutator/ir/module.h"

/* Whether it is an integer OpConstant, and if so its bits, zero-extended. */
bool constant_integer(const struct inst *inst, uint64_t *bits);

/* A scalar with these low bits, or a vector with them in every lane. */
struct inst *constant_splat(struct module *module, struct inst *type, uint64_t bits);
struct inst *constant_bool(struct module *module, bool value);
struct inst *constant_uint32(struct module *module, uint32_t value);
struct inst *constant_null(struct module *module, struct inst *type);

static inline uint64_t low_bits(uint32_t count)
{
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}
