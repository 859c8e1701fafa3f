#include "mutator/steps/algebra/integers.h"
#include "mutator/steps/algebra/lanes.h"
#include "mutator/steps/algebra/pattern.h"

uint64_t pattern_constant(enum leaf leaf, uint32_t width, uint32_t k)
{
    uint64_t ones = low_bits(width);
    switch (leaf) {
    case LEAF_ONE:
        return 1;
    case LEAF_ONES:
        return ones;
    case LEAF_SIGN_BIT:
        return ones ^ ones >> 1;
    case LEAF_LAST_BIT:
        return width - 1;
    case LEAF_FLOAT_TWO: /* only the exponent's highest bit */
        return (ones ^ ones >> 1) >> 1;
    case LEAF_K:
        return k;
    case LEAF_ONE_LEFT_K:
        return low_bits(k) + 1;
    case LEAF_LOW_K:
        return low_bits(k);
    case LEAF_ONES_LEFT_K:
        return ones ^ low_bits(k);
    case LEAF_ONES_RIGHT_K:
        return low_bits(width - k);
    default:
        return 0;
    }
}

static bool match_constant(const struct pattern *pattern, struct inst *value,
                           struct bindings *bindings)
{
    uint64_t bits;
    if (!splat_bits(value, &bits))
        return false;
    uint32_t width = pattern->sort == SORT_BOOL ? 1 : type_width(bindings->types[pattern->sort]);
    if (pattern->detail < LEAF_K || bindings->has_k)
        return bits == pattern_constant(pattern->detail, width, bindings->k);
    bindings->has_k = true;
    for (bindings->k = 0; bindings->k < width; bindings->k++)
        if (bits == pattern_constant(pattern->detail, width, bindings->k))
            return true;
    return false;
}

static bool match_operands(const struct pattern *pattern, const struct inst *inst, bool swapped,
                           struct bindings *bindings)
{
    struct bindings tried = *bindings;
    uint32_t first = first_data_operand(inst);
    uint32_t count = 1U + !!pattern->operands[1] + !!pattern->operands[2];
    if (inst->operand_count != first + count)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        struct inst *value = operand(inst, first + (swapped ? 1 - i : i));
        if (!value || !pattern_match(pattern->operands[i], value, &tried))
            return false;
    }
    *bindings = tried;
    return true;
}

bool pattern_match(const struct pattern *pattern, struct inst *value, struct bindings *bindings)
{
    static const SpvOp scalars[SORT_COUNT] = {SpvOpTypeInt, SpvOpTypeBool, SpvOpTypeFloat};
    if (!value_is_plain(value) || !type_is_made_of(value->type, scalars[pattern->sort]))
        return false;
    if (!bindings->lanes)
        bindings->lanes = type_lanes(value->type);
    struct inst **type = &bindings->types[pattern->sort];
    if (!*type)
        *type = value->type;
    /* A constant may be the count of a shift, which has a width of its own. */
    if (pattern->op == SpvOpNop && pattern->detail >= PATTERN_VARIABLES)
        return match_constant(pattern, value, bindings);
    if (type_lanes(value->type) != bindings->lanes ||
        (pattern->sort != SORT_BOOL && type_width(value->type) != type_width(*type)))
        return false;

    if (pattern->op == SpvOpNop) {
        struct inst **variable = &bindings->variables[pattern->detail];
        if (!*variable)
            *variable = value;
        return *variable == value;
    }
    if (value->flags & (INST_DECORATED | INST_PINNED))
        return false;
    if (value->op == SpvOpExtInst && (!inst_is_glsl(value) || value->words[1] != pattern->detail))
        return false;
    return (value->op == pattern->op && match_operands(pattern, value, false, bindings)) ||
           (operation_of(value)->swapped == pattern->op &&
            match_operands(pattern, value, true, bindings));
}
