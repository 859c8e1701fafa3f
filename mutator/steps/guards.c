#include "mutator/steps/guards.h"

static struct inst *build_with(struct builder *b, SpvOp op, struct inst *value, uint64_t bits)
{
    return build(b, op, value->type, ID(value), ID(constant_splat(b->module, value->type, bits)));
}

static struct inst *build_at_most(struct step_context *cx, struct builder *b, struct inst *value,
                                  uint64_t most)
{
    struct inst *type = value->type;
    uint64_t mask = most & (most + 1) ? low_bits(63 - (uint32_t)__builtin_clzll(most)) : most;
    uint32_t form = pick_below(cx, 8);
    if (form < 3 && mask != most && !type_scalar(type)->words[1])
        return build_with(b, SpvOpUMod, value, most + 1);
    if (form != 3)
        return build_with(b, SpvOpBitwiseAnd, value, mask);
    struct inst *limit = constant_splat(b->module, type, most);
    struct inst *set = import_set(b->module, GLSL_SET_NAME);
    return build(b, SpvOpExtInst, type, ID(set), LITERAL(GLSLstd450UMin), ID(value), ID(limit));
}

struct inst *build_confined(struct step_context *cx, struct builder *b, struct inst *value,
                            struct range_of_integers range)
{
    uint64_t all = low_bits(type_width(value->type));
    if (range.span >= all)
        return value;
    if (range.first == 1 && range.span == all - 1)
        return build_with(b, SpvOpBitwiseOr, value, 1);
    /* This keeps the sign, so that a divisor may be negative. */
    if (range.first == 1 && range.span == all - 2)
        return build_with(b, SpvOpBitwiseOr, build_with(b, SpvOpBitwiseAnd, value, all - 1), 2);
    value = build_at_most(cx, b, value, range.span);
    return range.first ? build_with(b, SpvOpIAdd, value, range.first) : value;
}
