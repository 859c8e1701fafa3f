#include "mutator/analysis/ranges.h"

#include "mutator/analysis/facts.h"
#include "mutator/ir/accesses.h"
#include "mutator/ir/types.h"

enum {
    MOST_DEPTH = 4
};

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

static struct range_of_integers range_of(struct inst *value, inst_list unknown, uint32_t depth);

/* As unsigned numbers. */
struct bounds {
    uint64_t least, most;
};

static struct bounds bounds_of(struct inst *value, inst_list unknown, uint32_t depth)
{
    if (!type_is_made_of(value->type, SpvOpTypeInt))
        return (struct bounds){0, UINT64_MAX};
    uint64_t all = low_bits(type_width(value->type));
    struct range_of_integers range = range_of(value, unknown, depth);
    uint64_t least = range.first & all;
    return range.span <= all - least ? (struct bounds){least, least + range.span}
                                     : (struct bounds){0, all};
}

static struct range_of_integers range_of_lanes(struct inst *vector, inst_list unknown,
                                               uint32_t depth)
{
    struct bounds all = {UINT64_MAX, 0};
    for (uint32_t i = 0; i < vector->word_count && i < 4; i++) {
        if (!type_is_scalar(operand(vector, i)->type))
            return ANY_INTEGER;
        struct bounds lane = bounds_of(operand(vector, i), unknown, depth);
        all.least = lane.least < all.least ? lane.least : all.least;
        all.most = lane.most > all.most ? lane.most : all.most;
    }
    return (struct range_of_integers){all.least, all.most - all.least};
}

/* The bits that may be set in it. */
static uint64_t possible_bits(struct inst *value, inst_list unknown, uint32_t depth)
{
    bool is_masked = value->op == SpvOpBitwiseAnd && !inst_is_among(value, unknown);
    struct bounds mask = bounds_of(is_masked ? operand(value, 1) : value, unknown, depth);
    return mask.least == mask.most ? mask.most
                                   : low_bits(64 - (uint32_t)__builtin_clzll(mask.most));
}

static struct range_of_integers range_of_sum(struct inst *sum, inst_list unknown, uint32_t depth)
{
    struct range_of_integers a = range_of(operand(sum, 0), unknown, depth);
    struct range_of_integers b = range_of(operand(sum, 1), unknown, depth);
    if (a.span > UINT64_MAX - b.span)
        return ANY_INTEGER;
    return (struct range_of_integers){
        sum->op == SpvOpIAdd ? a.first + b.first : a.first - b.first - b.span, a.span + b.span};
}

static struct range_of_integers range_of_limit(struct inst *value, inst_list unknown,
                                               uint32_t depth)
{
    uint32_t first = first_rule_operand(value);
    struct bounds a = bounds_of(operand(value, first), unknown, depth);
    struct bounds b = bounds_of(operand(value, first + 1), unknown, depth);
    if (value->op == SpvOpUMod)
        return b.least ? (struct range_of_integers){0, b.most - 1} : ANY_INTEGER;
    if (value->op != SpvOpBitwiseOr)
        return (struct range_of_integers){0, a.most < b.most ? a.most : b.most};
    uint64_t least = a.least > b.least ? a.least : b.least;
    uint64_t most = possible_bits(operand(value, 0), unknown, depth) |
                    possible_bits(operand(value, 1), unknown, depth);
    return (struct range_of_integers){least, most - least};
}

static struct range_of_integers range_of(struct inst *value, inst_list unknown, uint32_t depth)
{
    if (!depth-- || !type_is_made_of(value->type, SpvOpTypeInt) || inst_is_among(value, unknown))
        return ANY_INTEGER;
    value = original_of(value)->block ? value : original_of(value);
    uint64_t bits = 0;
    if (value->flags & INST_DECORATED)
        return ANY_INTEGER;
    if (value->op == SpvOpConstantNull || constant_integer(value, &bits))
        return (struct range_of_integers){bits, 0};
    if (value->op == SpvOpConstantComposite && type_is_vector(value->type))
        return range_of_lanes(value, unknown, 1);
    if (value->op == SpvOpIAdd || value->op == SpvOpISub)
        return range_of_sum(value, unknown, depth);
    if (value->op == SpvOpBitwiseAnd || value->op == SpvOpBitwiseOr || value->op == SpvOpUMod ||
        (inst_is_glsl(value) && value->words[1] == GLSLstd450UMin && value->word_count == 4))
        return range_of_limit(value, unknown, depth);
    return ANY_INTEGER;
}

struct range_of_integers value_range(struct inst *value, inst_list unknown)
{
    return range_of(value, unknown, MOST_DEPTH);
}

enum operand_guard use_guard(const struct use *use)
{
    uint32_t index = use_index(use) - first_rule_operand(use->user);
    return index < MOST_RULE_OPERANDS ? operation_of(use->user)->rule.operands[index].guard
                                      : GUARD_NONE;
}

bool use_is_index(const struct use *use)
{
    uint32_t index = use_index(use);
    return (inst_is_access_chain(use->user) && index) ||
           (use->user->op == SpvOpVectorExtractDynamic && index == 1) ||
           (use->user->op == SpvOpVectorInsertDynamic && index == 2);
}

bool use_range(const struct use *use, inst_list unknown, struct range_of_integers *range)
{
    struct inst *user = use->user;
    enum operand_guard guard = use_guard(use);
    *range = ANY_INTEGER;
    if (!use_is_index(use) && !guard_keeps_integer_defined(guard))
        return true;
    if (!type_is_made_of(use->value->type, SpvOpTypeInt))
        return false;
    uint32_t width = type_width(use->value->type);
    if (use_is_index(use)) {
        const struct inst *whole = inst_is_access_chain(user)
                                       ? chain_type_after(user, use_index(use) - 1)
                                       : operand(user, 0)->type;
        uint32_t count = whole ? type_member_count(whole) : 0;
        *range = (struct range_of_integers){0, count - 1};
        return count && count <= low_bits(width - 1);
    }
    if (!type_is_made_of(user->type, SpvOpTypeInt))
        return false;
    /* The pivot of a pair is the most that the first of them may be. */
    bool is_second =
        guard == GUARD_FIELD_COUNT || guard == GUARD_UNSIGNED_HIGH || guard == GUARD_SIGNED_HIGH;
    struct range_of_integers first = value_range((use - is_second)->value, unknown);
    *range = guard_range(guard, width, type_width(user->type), first.first + first.span);
    return true;
}

bool operands_are_in_range(const struct inst *inst, inst_list unknown)
{
    foreach_operand (use, inst) {
        struct range_of_integers allowed;
        if (!use_range(use, unknown, &allowed) ||
            (allowed.span != UINT64_MAX &&
             !range_contains(allowed, value_range(use->value, unknown),
                             type_width(use->value->type))))
            return false;
    }
    return true;
}
