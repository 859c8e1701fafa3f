/* Between floats and integers, and between widths. */
#include "harnesses/interpreter/operations/rules.h"
#include "harnesses/interpreter/real_functions.h"

#include <math.h>

static struct unrounded unrounded_integer(uint64_t bits, uint32_t width, bool is_signed)
{
    /* A double holds each half. */
    double high = is_signed ? (double)(sign_extend(bits, width) >> 32) : (double)(bits >> 32);
    uint32_t low = (uint32_t)(is_signed ? (uint64_t)sign_extend(bits, width) : bits);
    return unrounded_sum(high * 0x1p32, low);
}

static struct scalar integer_to_float(const struct float_mode *mode, const struct scalar *integer,
                                      uint32_t width, bool is_signed)
{
    struct scalar value =
        scalar_of(mode, real_rounded(mode, unrounded_integer(integer->bits, width, is_signed)));
    inherit_doubt(&value, integer);
    return value;
}

static struct scalar float_to_integer(struct machine *m, struct real x, uint32_t width,
                                      bool is_signed)
{
    double end = ldexp(1, (int)width - is_signed);
    double start = is_signed ? -end : 0;
    double nominal = trunc(x.value);
    bool fits = nominal >= start && nominal < end;
    uint64_t bits = !fits       ? 0
                    : is_signed ? (uint64_t)(int64_t)nominal & low_bits(width)
                                : (uint64_t)nominal;
    struct interval bounds = {nominal, nominal};
    if (!m->program->nominal)
        bounds = (struct interval){trunc(real_bounds(x).low), trunc(real_bounds(x).high)};
    bool is_known = real_is_known(x) || (m->program->nominal && x.certainty != VALUE_UNDEFINED);
    if (is_known && bounds.low >= start && bounds.high < end)
        return bounds.low == bounds.high ? exact(bits) : unknown(m, bits);
    if (is_known && !(bounds.high >= start && bounds.low < end))
        return misbehave(m, "it converts a float that is out of range");
    struct scalar value = doubtful(is_known ? VALUE_UNKNOWN : x.certainty, bits, x.cause);
    if (!m->launch->lenient)
        decide(m, &value, "it converts a float that may be out of range");
    return value;
}

static struct scalar change_width(const struct float_mode *to, const struct float_mode *from,
                                  const struct scalar *scalar)
{
    struct real x = real_of(from, scalar);
    if (to->working->width <= from->format->width)
        return scalar_of(to, real_convert(to, x));
    struct scalar value = scalar_of(to, x);
    value.widened = value.working_width == from->format->width;
    return value;
}

/* It rounds either way, whatever the mode, and must flush. */
static struct scalar quantize(struct machine *m, const struct float_mode *mode, struct real x)
{
    struct float_mode half = {.format = float_format(16),
                              .working = float_format(16),
                              .cause = mode->cause,
                              .rounding = ROUND_EITHER_WAY,
                              .precise = true};
    struct real quantized = real_convert(&half, x);
    if (fabs(quantized.value) < half.format->min_normal)
        quantized.value = copysign(0, quantized.value);
    return scalar_of(mode, real_with_nominal(mode, quantized, quantized.value));
}

static void convert(struct machine *m, const struct instruction *ins)
{
    struct lanes lanes = lanes_of(m);
    const struct type *to = ins->result.type;
    bool is_signed = ins->op == SpvOpConvertSToF || ins->op == SpvOpConvertFToS;
    bool from_integer = ins->op == SpvOpConvertSToF || ins->op == SpvOpConvertUToF;
    struct float_mode mode = float_mode_of(m, from_integer ? to : lanes.type);
    spend(m, lanes.count * FLOAT_COST);
    for (uint32_t lane = 0; lane < lanes.count; lane++) {
        const struct scalar *x = lane_operand(&lanes, 0, lane);
        if (from_integer) {
            lanes.results[lane] = integer_to_float(&mode, x, lanes.type->width, is_signed);
        } else if (ins->op == SpvOpFConvert) {
            struct float_mode to_mode = float_mode_of(m, to);
            lanes.results[lane] = change_width(&to_mode, &mode, x);
        } else if (ins->op == SpvOpQuantizeToF16) {
            lanes.results[lane] = quantize(m, &mode, real_of(&mode, x));
        } else {
            lanes.results[lane] = float_to_integer(m, real_of(&mode, x), to->width, is_signed);
        }
    }
}

/* Lower lanes are lower bits. */
static void regroup(const struct scalar *from, uint32_t from_width, struct scalar *to,
                    uint32_t to_width, uint32_t to_count)
{
    for (uint32_t i = 0; i < to_count; i++) {
        to[i] = from_width == to_width ? from[i] : exact(0);
        for (uint32_t bit = 0; from_width != to_width && bit < to_width; bit += from_width) {
            uint32_t at = i * to_width + bit;
            to[i].bits |= (from[at / from_width].bits >> at % from_width & low_bits(to_width))
                          << bit;
            inherit_doubt(&to[i], &from[at / from_width]);
        }
    }
}

static void reinterpret(struct machine *m, const struct instruction *ins)
{
    const struct type *from = argument_type(m, 0);
    const struct type *to = ins->result.type;
    require(m, from->width && from->width * from->size == to->width * to->size);
    const struct scalar *scalars = argument(m, 0, from->size);
    struct scalar *results = result(m, to->size);
    regroup(scalars, from->width, results, to->width, to->size);
    bool is_logical =
        to->op == SpvOpTypePointer && to->storage != SpvStorageClassPhysicalStorageBuffer;
    require(m, !is_logical);
    for (uint32_t i = 0; i < to->size; i++)
        enter_type(m, to->scalar, &results[i]);
}

static void convert_address(struct machine *m, const struct instruction *ins)
{
    const struct scalar *from = argument(m, 0, 1);
    struct scalar *to = result(m, 1);
    *to = exact(from->bits & low_bits(ins->result.type->width));
    inherit_doubt(to, from);
    enter_type(m, ins->result.type, to);
}

/* How the lanes of a vector are packed into one word. */
struct packing {
    uint32_t lanes, width;
    bool is_signed, is_half;
    struct float_mode half;
};

static struct packing packing_of(struct machine *m, uint32_t index)
{
    /* The order of the packs in GLSL.std.450. Its unpacks start with the third. */
    static const struct packing packings[] = {
        {4, 8, true}, {4, 8}, {2, 16, true}, {2, 16}, {2, 16, false, true}};
    struct packing packing = packings[index];
    packing.half = m->program->float_modes[0];
    packing.half.cause = m->current->cause;
    packing.half.rounding = ROUND_EITHER_WAY;
    packing.half.keeps_denormals = false;
    return packing;
}

static void pack(struct machine *m, const struct instruction *ins)
{
    struct packing packing = packing_of(m, ins->op - GLSL(PackSnorm4x8));
    struct float_mode mode = float_mode_of(m, argument_type(m, 0));
    const struct float_mode *f = &mode;
    struct scalar parts[MAX_LANES];
    for (uint32_t i = 0; i < packing.lanes; i++) {
        struct real x = real_of(f, &argument(m, 0, packing.lanes)[i]);
        if (packing.is_half) {
            parts[i] = scalar_of(&packing.half, real_convert(&packing.half, x));
            continue;
        }
        x = real_clamp(f, x, real_constant(f, -packing.is_signed), real_constant(f, 1));
        x = real_multiply(f, x,
                          real_constant(f, (double)low_bits(packing.width - packing.is_signed)));
        x = real_round(f, x);
        if (real_is_known(x) || mode.nominal)
            parts[i] = float_to_integer(m, x, 32, true);
        else
            parts[i] = doubtful(x.certainty, 0, x.cause);
        parts[i].bits &= low_bits(packing.width);
    }
    regroup(parts, packing.width, result(m, 1), 32, 1);
}

static void unpack(struct machine *m, const struct instruction *ins)
{
    struct packing packing = packing_of(m, (ins->op - GLSL(UnpackSnorm2x16) + 2) % 5);
    struct float_mode mode = float_mode_of(m, ins->result.type);
    const struct float_mode *f = &mode;
    struct scalar *lanes = result(m, packing.lanes);
    regroup(argument(m, 0, 1), 32, lanes, packing.width, packing.lanes);
    for (uint32_t i = 0; i < packing.lanes; i++) {
        if (packing.is_half) {
            lanes[i] = change_width(f, &packing.half, &lanes[i]);
            continue;
        }
        struct scalar whole = integer_to_float(f, &lanes[i], packing.width, packing.is_signed);
        struct real scale = real_constant(f, (double)low_bits(packing.width - packing.is_signed));
        lanes[i] = scalar_of(
            f, real_max(f, real_divide(f, real_of(f, &whole), scale), real_constant(f, -1)));
    }
}

const struct rule conversion_rules[] = {
    RULE(convert, RULE_COMPUTES, SpvOpConvertFToU, SpvOpConvertFToS, SpvOpConvertSToF,
         SpvOpConvertUToF, SpvOpFConvert, SpvOpQuantizeToF16),
    RULE(reinterpret, RULE_COMPUTES, SpvOpBitcast, GLSL(PackDouble2x32), GLSL(UnpackDouble2x32)),
    RULE(convert_address, 0, SpvOpConvertUToPtr, SpvOpConvertPtrToU),
    RULE(pack, RULE_COMPUTES, GLSL(PackSnorm4x8), GLSL(PackUnorm4x8), GLSL(PackSnorm2x16),
         GLSL(PackUnorm2x16), GLSL(PackHalf2x16)),
    RULE(unpack, RULE_COMPUTES, GLSL(UnpackSnorm2x16), GLSL(UnpackUnorm2x16), GLSL(UnpackHalf2x16),
         GLSL(UnpackSnorm4x8), GLSL(UnpackUnorm4x8)),
    {0},
};
