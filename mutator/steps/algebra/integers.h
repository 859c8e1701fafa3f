/* Moves integers between signednesses and widths. */
#pragma once

#include "mutator/steps/step.h"

/* Whether it can be recomputed, has `count` operands, and all are integers with its lanes. */
bool integers_can_recompute(const struct inst *inst, uint32_t count);
/* Whether it is a scalar constant, or a vector of one, or a synonym of either; and its bits. */
bool splat_bits(struct inst *value, uint64_t *bits);

/* Whether a step is to compute with this width. If so, the module now has the capability. */
bool integers_claim_width(struct step_context *cx, uint32_t width);
/* Unsigned, and with as many lanes as `shape`. */
struct inst *unsigned_type_like(struct module *module, const struct inst *shape, uint32_t width);

/* The value itself if it has that type, otherwise a bitcast or a conversion that extends by zeros.
 */
struct inst *build_integer_as(struct builder *b, struct inst *type, struct inst *value);
/* For OpIAddCarry and its kin: the struct of the low bits and the high ones. */
struct inst *build_low_and_high(struct builder *b, SpvOp op, struct inst *left, struct inst *right);
/* The one of those whose low bits are what `op` gives, or OpNop. */
SpvOp carrying_op_of(SpvOp op);
/* Whether no bit of the result depends on a higher bit of an operand. */
bool op_ignores_high_bits(SpvOp op);

static inline uint32_t integer_op_arity(SpvOp op)
{
    return op == SpvOpNot || op == SpvOpSNegate ? 1 : 2;
}
