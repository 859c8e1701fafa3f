#include "mutator/steps/guards.h"

struct range_of_integers guard_range(enum operand_guard guard, uint32_t width,
                                     uint32_t result_width, uint64_t pivot)
{
    uint64_t most = low_bits(width);
    uint64_t sign = most ^ most >> 1;
    uint64_t above_least = (pivot ^ sign) & most;
    pivot = guard == GUARD_FIELD_OFFSET || guard == GUARD_FIELD_COUNT ? pivot % (result_width + 1)
                                                                      : pivot & most;
    switch (guard) {
    case GUARD_NONZERO:
        return (struct range_of_integers){1, most - 1};
    case GUARD_SIGNED_DIVISOR:
        return (struct range_of_integers){1, most - 2};
    case GUARD_NON_NEGATIVE:
        return (struct range_of_integers){0, sign - 1};
    case GUARD_POSITIVE:
        return (struct range_of_integers){1, sign - 2};
    case GUARD_SHIFT:
        return (struct range_of_integers){0, result_width - 1};
    case GUARD_FIELD_OFFSET:
    case GUARD_UNSIGNED_LOW:
        return (struct range_of_integers){0, pivot};
    case GUARD_FIELD_COUNT:
        return (struct range_of_integers){0, result_width - pivot};
    case GUARD_UNSIGNED_HIGH:
        return (struct range_of_integers){pivot, most - pivot};
    case GUARD_SIGNED_LOW:
        return (struct range_of_integers){sign, above_least};
    case GUARD_SIGNED_HIGH:
        return (struct range_of_integers){pivot, most - above_least};
    case GUARD_EXPONENT:
        return (struct range_of_integers){most - 3, 7};
    default:
        return ANY_INTEGER;
    }
}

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
