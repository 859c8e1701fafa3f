/* Integer, bit and logical instructions. */
#include "harnesses/interpreter/operations/rules.h"

/* One lane's operands, and what is wrong with them. */
struct lane {
    uint32_t op, width;
    uint64_t bits[4];
    bool is_undefined, overflows;
};

static bool is_division(uint32_t op)
{
    return op == SpvOpUDiv || op == SpvOpSDiv || op == SpvOpUMod || op == SpvOpSRem ||
           op == SpvOpSMod;
}

static uint64_t divide(struct lane *lane, int64_t a, int64_t b)
{
    bool is_signed = lane->op != SpvOpUDiv && lane->op != SpvOpUMod;
    lane->overflows =
        !b || (is_signed && b == -1 && lane->bits[0] == (uint64_t)1 << (lane->width - 1));
    if (lane->overflows)
        return 0;
    if (!is_signed)
        return lane->op == SpvOpUDiv ? lane->bits[0] / lane->bits[1]
                                     : lane->bits[0] % lane->bits[1];
    if (lane->op == SpvOpSDiv)
        return (uint64_t)(a / b);
    /* Vulkan defines neither remainder for negative operands. */
    lane->is_undefined = a < 0 || b < 0;
    bool takes_sign = lane->op == SpvOpSMod && a % b && (a < 0) != (b < 0);
    return (uint64_t)(a % b + (takes_sign ? b : 0));
}

static uint64_t reverse_bits(uint64_t bits, uint32_t width)
{
    uint64_t reversed = 0;
    for (uint32_t i = 0; i < width; i++)
        reversed |= (bits >> i & 1) << (width - 1 - i);
    return reversed;
}

static uint64_t highest_bit(uint64_t bits)
{
    return bits ? (uint64_t)(63 - __builtin_clzll(bits)) : UINT64_MAX;
}

static uint64_t bit_field(struct lane *lane)
{
    bool inserts = lane->op == SpvOpBitFieldInsert;
    uint64_t offset = lane->bits[1 + inserts];
    uint64_t count = lane->bits[2 + inserts];
    lane->is_undefined = offset > lane->width || count > lane->width - offset;
    if (lane->is_undefined || !count)
        return inserts ? lane->bits[0] : 0;
    uint64_t mask = low_bits((uint32_t)count);
    if (inserts)
        return (lane->bits[0] & ~(mask << offset)) | (lane->bits[1] & mask) << offset;
    uint64_t field = lane->bits[0] >> offset & mask;
    return lane->op == SpvOpBitFieldUExtract ? field
                                             : (uint64_t)sign_extend(field, (uint32_t)count);
}

static uint64_t bit_operation(struct lane *lane, uint64_t a, uint64_t b, int64_t signed_a)
{
    switch (lane->op) {
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        lane->is_undefined = b >= lane->width;
        return lane->is_undefined                   ? 0
               : lane->op == SpvOpShiftLeftLogical  ? a << b
               : lane->op == SpvOpShiftRightLogical ? a >> b
                                                    : (uint64_t)(signed_a >> b);
    case SpvOpBitwiseAnd:
    case SpvOpLogicalAnd:
        return a & b;
    case SpvOpBitwiseOr:
    case SpvOpLogicalOr:
        return a | b;
    case SpvOpBitwiseXor:
    case SpvOpLogicalNotEqual:
        return a ^ b;
    case SpvOpNot:
    case SpvOpLogicalNot:
        return ~a;
    case SpvOpBitReverse:
        return reverse_bits(a, lane->width);
    case SpvOpBitCount:
        return (uint64_t)__builtin_popcountll(a);
    case GLSL(FindILsb):
        return highest_bit(a & -a);
    case GLSL(FindUMsb):
        return highest_bit(a);
    case GLSL(FindSMsb):
        return highest_bit((uint64_t)(signed_a < 0 ? ~signed_a : signed_a));
    case SpvOpUConvert:
        return a;
    case SpvOpSConvert:
        return (uint64_t)signed_a;
    default:
        return bit_field(lane);
    }
}

static uint64_t clamp(struct lane *lane, wide x, wide low, wide high)
{
    lane->is_undefined = low > high;
    return (uint64_t)(x < low ? low : x > high ? high : x);
}

static uint64_t evaluate(struct lane *lane)
{
    uint64_t a = lane->bits[0];
    uint64_t b = lane->bits[1];
    int64_t signed_a = sign_extend(a, lane->width);
    int64_t signed_b = sign_extend(b, lane->width);
    switch (lane->op) {
    case SpvOpIAdd:
        return a + b;
    case SpvOpISub:
        return a - b;
    case SpvOpIMul:
        return a * b;
    case SpvOpSNegate:
        return -a;
    case SpvOpIEqual:
    case SpvOpLogicalEqual:
        return a == b;
    case SpvOpINotEqual:
        return a != b;
    case SpvOpULessThan:
        return a < b;
    case SpvOpULessThanEqual:
        return a <= b;
    case SpvOpUGreaterThan:
        return a > b;
    case SpvOpUGreaterThanEqual:
        return a >= b;
    case SpvOpSLessThan:
        return signed_a < signed_b;
    case SpvOpSLessThanEqual:
        return signed_a <= signed_b;
    case SpvOpSGreaterThan:
        return signed_a > signed_b;
    case SpvOpSGreaterThanEqual:
        return signed_a >= signed_b;
    case GLSL(SAbs):
        return signed_a < 0 ? -a : a;
    case GLSL(SSign):
        return signed_a < 0 ? UINT64_MAX : signed_a > 0;
    case GLSL(UMin):
        return a < b ? a : b;
    case GLSL(UMax):
        return a > b ? a : b;
    case GLSL(SMin):
        return signed_a < signed_b ? a : b;
    case GLSL(SMax):
        return signed_a > signed_b ? a : b;
    case GLSL(UClamp):
        return clamp(lane, a, b, lane->bits[2]);
    case GLSL(SClamp):
        return clamp(lane, signed_a, signed_b, sign_extend(lane->bits[2], lane->width));
    default:
        return is_division(lane->op) ? divide(lane, signed_a, signed_b)
                                     : bit_operation(lane, a, b, signed_a);
    }
}

static bool wraps(const struct lane *lane, bool is_signed)
{
    wide a = is_signed ? sign_extend(lane->bits[0], lane->width) : (wide)lane->bits[0];
    wide b = is_signed ? sign_extend(lane->bits[1], lane->width) : (wide)lane->bits[1];
    wide whole = lane->op == SpvOpIAdd ? a + b : lane->op == SpvOpISub ? a - b : -a;
    if (lane->op == SpvOpShiftLeftLogical)
        b = (wide)1 << (lane->bits[1] & 63);
    if (lane->op == SpvOpIMul || lane->op == SpvOpShiftLeftLogical)
        whole = (wide)((unsigned_wide)a * (unsigned_wide)b);
    return whole != (is_signed ? sign_extend((uint64_t)whole, lane->width)
                               : (wide)((uint64_t)whole & low_bits(lane->width)));
}

/* A result is undefined only if it is seen to depend on an undefined operand: x & 0 is not. */
static bool depends_on_undefined(struct lane lane, const struct scalar *const *operands,
                                 uint32_t count, uint64_t mask)
{
    uint64_t nominal = evaluate(&lane);
    uint64_t ones = low_bits(lane.width);
    const uint64_t probes[] = {0, 1, ones, ones >> 1, (ones >> 1) + 1};
    for (uint32_t i = 0; i < count; i++) {
        for (size_t p = 0; operands[i]->certainty == VALUE_UNDEFINED && p < COUNT_OF(probes); p++) {
            struct lane probe = lane;
            probe.bits[i] = probes[p];
            if ((evaluate(&probe) ^ nominal) & mask)
                return true;
        }
    }
    return false;
}

static struct scalar in_doubt(struct machine *m, const struct lane *lane, struct scalar value,
                              const struct scalar *const *operands, uint32_t count, uint64_t mask)
{
    const struct instruction *ins = m->current;
    if (!m->launch->lenient && count > 1) {
        const char *why = "it may divide by zero or overflow";
        bool may_wrap = ins->no_signed_wrap || ins->no_unsigned_wrap;
        bool is_unsigned = lane->op == SpvOpUDiv || lane->op == SpvOpUMod;
        if ((is_division(lane->op) || may_wrap) &&
            ((decide(m, operands[1], why) == low_bits(lane->width) && !is_unsigned) || may_wrap))
            decide(m, operands[0], why);
    }
    for (uint32_t i = 0; i < count; i++)
        inherit_doubt(&value, operands[i]);
    if (value.certainty == VALUE_UNDEFINED && !lane->is_undefined &&
        !depends_on_undefined(*lane, operands, count, mask))
        value.certainty = VALUE_UNKNOWN;
    return value;
}

static inline struct scalar apply(struct machine *m, uint32_t op, uint32_t width, uint64_t mask,
                                  const struct scalar *const *operands, uint32_t count)
{
    const struct instruction *ins = m->current;
    struct lane lane = {.op = op, .width = width};
    uint8_t doubts = VALUE_EXACT;
    for (uint32_t i = 0; i < count; i++) {
        lane.bits[i] = operands[i]->bits;
        doubts |= operands[i]->certainty;
    }
    struct scalar value = exact(evaluate(&lane) & mask);
    if (doubts)
        return in_doubt(m, &lane, value, operands, count, mask);
    if (lane.overflows)
        return misbehave(m, lane.bits[1] ? "its division overflows" : "it divides by zero");
    if ((ins->no_signed_wrap && wraps(&lane, true)) ||
        (ins->no_unsigned_wrap && wraps(&lane, false)))
        return misbehave(m, "it wraps, against its decoration");
    /* Amber tests of negative remainders ask for a device that defines them. */
    if (lane.is_undefined && !(m->program->nominal && is_division(op)))
        return doubtful(VALUE_UNDEFINED, value.bits, ins->cause);
    return value;
}

struct scalar combine(struct machine *m, uint32_t op, const struct type *type,
                      const struct scalar *a, const struct scalar *b)
{
    if (type_is_float(type))
        return combine_floats(m, op, type, a, b);
    require(m, type->width);
    return apply(m, op, type->width, low_bits(type->width), (const struct scalar *[]){a, b}, 2);
}

static void lanewise(struct machine *m, const struct instruction *ins)
{
    struct lanes lanes = lanes_of(m);
    uint64_t mask = low_bits(ins->result.type->width);
    for (uint32_t lane = 0; lane < lanes.count; lane++) {
        const struct scalar *operands[4];
        for (uint32_t i = 0; i < lanes.operand_count; i++)
            operands[i] = lane_operand(&lanes, i, lane);
        lanes.results[lane] =
            apply(m, ins->op, lanes.type->width, mask, operands, lanes.operand_count);
    }
}

static void reduce(struct machine *m, const struct instruction *ins)
{
    const struct type *type = argument_type(m, 0);
    const struct scalar *vector = argument(m, 0, type->size);
    struct scalar value = exact(ins->op == SpvOpAll);
    for (uint32_t i = 0; i < type->size; i++)
        value = combine(m, ins->op == SpvOpAll ? SpvOpLogicalAnd : SpvOpLogicalOr, type, &value,
                        &vector[i]);
    *result(m, 1) = value;
}

const struct rule integer_rules[] = {
    RULE(lanewise, RULE_COMPUTES, SpvOpIAdd, SpvOpISub, SpvOpIMul, SpvOpSNegate, SpvOpUDiv,
         SpvOpSDiv, SpvOpUMod, SpvOpSRem, SpvOpSMod, SpvOpUConvert, SpvOpSConvert, GLSL(SAbs),
         GLSL(SSign), GLSL(UMin), GLSL(UMax), GLSL(SMin), GLSL(SMax), GLSL(UClamp), GLSL(SClamp)),
    RULE(lanewise, RULE_COMPUTES, SpvOpIEqual, SpvOpINotEqual, SpvOpULessThan, SpvOpULessThanEqual,
         SpvOpUGreaterThan, SpvOpUGreaterThanEqual, SpvOpSLessThan, SpvOpSLessThanEqual,
         SpvOpSGreaterThan, SpvOpSGreaterThanEqual, SpvOpLogicalEqual, SpvOpLogicalNotEqual,
         SpvOpLogicalAnd, SpvOpLogicalOr, SpvOpLogicalNot),
    RULE(lanewise, RULE_COMPUTES, SpvOpShiftLeftLogical, SpvOpShiftRightLogical,
         SpvOpShiftRightArithmetic, SpvOpBitwiseAnd, SpvOpBitwiseOr, SpvOpBitwiseXor, SpvOpNot,
         SpvOpBitFieldInsert, SpvOpBitFieldSExtract, SpvOpBitFieldUExtract, SpvOpBitReverse,
         SpvOpBitCount, GLSL(FindILsb), GLSL(FindSMsb), GLSL(FindUMsb)),
    RULE(reduce, 0, SpvOpAny, SpvOpAll),
    {0},
};
