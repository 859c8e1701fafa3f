/* Integer instructions whose exact result is wider than their operands. */
#include "harnesses/interpreter/operations/rules.h"

/* The result is a struct of the low bits and the high ones. */
static void extended(struct machine *m, const struct instruction *ins)
{
    const struct type *type = argument_type(m, 0);
    require(m, type->width);
    const struct scalar *a = argument(m, 0, type->size);
    const struct scalar *b = argument(m, 1, type->size);
    struct scalar *halves = result(m, 2 * type->size);
    for (uint32_t i = 0; i < type->size; i++) {
        unsigned_wide whole = ins->op == SpvOpIAddCarry    ? (unsigned_wide)a[i].bits + b[i].bits
                              : ins->op == SpvOpISubBorrow ? (unsigned_wide)a[i].bits - b[i].bits
                              : ins->op == SpvOpUMulExtended
                                  ? (unsigned_wide)a[i].bits * b[i].bits
                                  : (unsigned_wide)((wide)sign_extend(a[i].bits, type->width) *
                                                    sign_extend(b[i].bits, type->width));
        for (uint32_t half = 0; half < 2; half++) {
            struct scalar *value = &halves[half * type->size + i];
            *value = exact((uint64_t)(whole >> half * type->width) &
                           low_bits(half && ins->op == SpvOpISubBorrow ? 1 : type->width));
            inherit_doubt(value, &a[i]);
            inherit_doubt(value, &b[i]);
        }
    }
}

/* A scalar operand packs four bytes. */
static wide dot_factor(const struct type *type, const struct scalar *operand, uint32_t lane,
                       bool is_signed)
{
    uint32_t width = type->size == 1 ? 8 : type->width;
    uint64_t bits = type->size == 1 ? operand->bits >> lane * 8 & 0xff : operand[lane].bits;
    return is_signed ? sign_extend(bits, width) : (wide)bits;
}

static void dot(struct machine *m, const struct instruction *ins)
{
    const struct type *type = argument_type(m, 0);
    uint32_t width = ins->result.type->width;
    require(m, type->width && width && type->size <= MAX_LANES);
    const struct scalar *a = argument(m, 0, type->size);
    const struct scalar *b = argument(m, 1, type->size);
    bool is_signed = ins->op != SpvOpUDot && ins->op != SpvOpUDotAccSat;
    bool is_b_signed = ins->op == SpvOpSDot || ins->op == SpvOpSDotAccSat;
    wide max = (wide)(low_bits(width) >> is_signed);
    wide min = is_signed ? -max - 1 : 0;
    struct scalar value = exact(0);
    unsigned_wide sum = 0;
    wide bounds[2] = {0, 0}; /* of the partial sums, in any order */
    for (uint32_t i = 0; i < (type->size == 1 ? 4 : type->size); i++) {
        wide product = (wide)((unsigned_wide)dot_factor(type, a, i, is_signed) *
                              (unsigned_wide)dot_factor(type, b, i, is_b_signed));
        sum += (unsigned_wide)product;
        bounds[product > 0] += product > max ? max + 1 : product < min ? min - 1 : product;
        inherit_doubt(&value, &a[type->size == 1 ? 0 : i]);
        inherit_doubt(&value, &b[type->size == 1 ? 0 : i]);
    }
    if (ins->op >= SpvOpSDotAccSat) {
        const struct scalar *start = argument(m, 2, 1);
        wide total = bounds[0] + bounds[1] +
                     (is_signed ? sign_extend(start->bits, width) : (wide)start->bits);
        sum = (unsigned_wide)(total > max ? max : total < min ? min : total);
        inherit_doubt(&value, start);
        if (bounds[0] < min || bounds[1] > max)
            value = undefined(m);
    }
    value.bits = (uint64_t)sum & low_bits(width);
    *result(m, 1) = value;
}

const struct rule wide_integer_rules[] = {
    RULE(extended, RULE_COMPUTES, SpvOpIAddCarry, SpvOpISubBorrow, SpvOpUMulExtended,
         SpvOpSMulExtended),
    RULE(dot, RULE_COMPUTES, SpvOpSDot, SpvOpUDot, SpvOpSUDot, SpvOpSDotAccSat, SpvOpUDotAccSat,
         SpvOpSUDotAccSat),
    {0},
};
