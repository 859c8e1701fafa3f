/* Expressions that equal a constant. */
#pragma once

#include "mutator/steps/constants/equations.h"

struct disguise {
    uint32_t operations; /* besides those that the opaque word takes */
    enum {
        DISGUISE_CONSTANTS,
        DISGUISE_SPEC_CONSTANTS, /* all of it is declared outside functions */
        DISGUISE_KNOWN_BUFFER,   /* one leaf comes from there */
        DISGUISE_BUILT_IN,       /* one leaf comes from `built_in` */
    } source;
    struct inst *built_in;
};

/* An operand of `site` that accepts any equal value and holds a literal constant. */
struct use *pick_literal_operand(struct step_context *cx, struct inst *site);

/* The most that disguising, or spelling out, a constant of that many parts adds. */
struct growth disguise_growth(struct disguise disguise, uint32_t plain_size);

/* For a literal constant. Of a composite, it disguises one scalar. */
struct inst *build_disguised(struct step_context *cx, struct builder *b, struct disguise disguise,
                             struct inst *constant);

/* A whole step: replaces a constant operand of `site`, if it has one and there is room. */
bool route_constant_through(struct step_context *cx, struct inst *site, struct disguise disguise);

/* Puts an equal constant in the operand's place, and records that. Returns true. */
bool route_to_equal_constant(struct step_context *cx, struct use *use, struct inst *constant);

struct inst *declare_spec_op(struct module *module, SpvOp op, struct inst *type, struct args args);
/* A specialization constant whose default is that scalar, which is no OpConstantNull. */
struct inst *declare_spec_like(struct module *module, struct inst *constant);

/* What every version allows in a specialization constant, less what some operands make undefined.
 */
static inline bool op_has_total_spec_form(SpvOp op)
{
    return op == SpvOpSNegate || op == SpvOpIAdd || op == SpvOpISub || op == SpvOpIMul ||
           op == SpvOpSConvert || (op >= SpvOpVectorShuffle && op <= SpvOpCompositeInsert) ||
           (op >= SpvOpLogicalEqual && op <= SpvOpSLessThanEqual) ||
           (op >= SpvOpBitwiseOr && op <= SpvOpNot);
}
