#include "mutator/steps/step.h"

#include <spirv/unified1/GLSL.std.450.h>

#define FROM(index) (uint8_t)(ALL_OPERANDS << (index))

/* The operands that may be signed or unsigned, a bit for each; the last bit repeats. */
static const struct {
    SpvOp first, last;
    uint8_t operands;
} indifferent[] = {
    {SpvOpAccessChain, SpvOpInBoundsAccessChain, FROM(1)},
    {SpvOpVectorExtractDynamic, SpvOpVectorExtractDynamic, FROM(1)},
    {SpvOpVectorInsertDynamic, SpvOpVectorInsertDynamic, FROM(2)},
    {SpvOpConvertSToF, SpvOpSConvert, FROM(0)},
    {SpvOpSNegate, SpvOpIMul, FROM(0)},
    {SpvOpSDiv, SpvOpSDiv, FROM(0)},
    {SpvOpSRem, SpvOpSMod, FROM(0)},
    {SpvOpIEqual, SpvOpSLessThanEqual, FROM(0)},
    {SpvOpShiftRightLogical, SpvOpNot, FROM(0)},
    {SpvOpBitFieldInsert, SpvOpBitFieldInsert, FROM(2)},
    {SpvOpBitFieldSExtract, SpvOpBitFieldUExtract, FROM(1)},
    {SpvOpBitCount, SpvOpBitCount, FROM(0)},
    {SpvOpControlBarrier, SpvOpMemoryBarrier, FROM(0)},
    {SpvOpAtomicLoad, SpvOpAtomicXor, 1 << 1 | 1 << 2}, /* the scope and the semantics */
    {SpvOpExtInst, SpvOpExtInst, FROM(2)},
};

static uint8_t indifferent_operands(const struct inst *inst)
{
    for (uint32_t i = 0; i < COUNT_OF(indifferent); i++)
        if (inst->op >= indifferent[i].first && inst->op <= indifferent[i].last)
            return indifferent[i].operands;
    return 0;
}

static bool has_indifferent_operands(const struct inst *inst)
{
    return indifferent_operands(inst) != 0;
}

static bool is_min_max_or_clamp(const struct inst *inst)
{
    return inst_is_glsl(inst) && inst->words[1] >= GLSLstd450FMin &&
           inst->words[1] <= GLSLstd450SClamp;
}

static struct inst *with_other_signedness(struct module *module, const struct inst *constant)
{
    struct inst *old = type_scalar(constant->type);
    struct inst *scalar =
        intern(module, SpvOpTypeInt, NULL, ARGS(LITERAL(old->words[0]), LITERAL(!old->words[1])));
    struct inst *type = type_vector(module, scalar, type_lanes(constant->type));
    if (constant->op == SpvOpConstantNull)
        return constant_null(module, type);
    if (type == scalar)
        return constant_splat(module, type, literal_bits(constant));
    struct args lanes = literal_members(module, constant);
    for (uint32_t i = 0; i < lanes.count; i++)
        lanes.at[i] = ID(with_other_signedness(module, lanes.at[i].value));
    return intern(module, SpvOpConstantComposite, type, lanes);
}

static bool swap_constant_signedness(struct step_context *cx, struct inst *site)
{
    /* Kernels have no signed types, and under RelaxedPrecision signedness decides the range. */
    if (!module_is_shader(cx->module) || site->flags & (INST_DECORATED | INST_PINNED) ||
        (site->op == SpvOpExtInst && !is_min_max_or_clamp(site)))
        return false;
    uint32_t index = pick_below(cx, site->operand_count);
    struct inst *constant = operand(site, index);
    if (!(indifferent_operands(site) >> (index < 7 ? index : 7) & 1) || !constant ||
        !type_is_made_of(constant->type, SpvOpTypeInt) || !constant_is_literal(constant))
        return false;
    /* A validator refuses a negative index, even in code that never runs. */
    if (inst_is_access_chain(site) && literal_bits(constant) >> (type_width(constant->type) - 1))
        return false;
    use_replace(&site->operands[index], with_other_signedness(cx->module, constant));
    return true;
}

const struct step step_swap_constant_signedness = {
    .summary = "Switches an integer constant between signed and unsigned, where either will do.",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = has_indifferent_operands,
    .apply = swap_constant_signedness,
};
