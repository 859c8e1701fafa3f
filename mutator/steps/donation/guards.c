#include "mutator/steps/donation/guards.h"

#include "mutator/steps/donation/call_tree.h"

#include <spirv/unified1/GLSL.std.450.h>

/* An operand x becomes `test(x, bound) ? x : 1`. */
static const struct guard {
    SpvOp op;
    uint32_t operand;
    SpvOp test;
    uint32_t half_widths; /* the bound, in halves of the result's width */
} guards[] = {
    {SpvOpUDiv, 1, SpvOpINotEqual, 0},
    {SpvOpUMod, 1, SpvOpINotEqual, 0},
    {SpvOpSDiv, 1, SpvOpSGreaterThan, 0},
    {SpvOpSRem, 0, SpvOpSGreaterThanEqual, 0},
    {SpvOpSRem, 1, SpvOpSGreaterThan, 0},
    {SpvOpSMod, 0, SpvOpSGreaterThanEqual, 0},
    {SpvOpSMod, 1, SpvOpSGreaterThan, 0},
    {SpvOpShiftLeftLogical, 1, SpvOpULessThan, 2},
    {SpvOpShiftRightLogical, 1, SpvOpULessThan, 2},
    {SpvOpShiftRightArithmetic, 1, SpvOpULessThan, 2},
    {SpvOpBitFieldInsert, 2, SpvOpULessThanEqual, 1},
    {SpvOpBitFieldInsert, 3, SpvOpULessThanEqual, 1},
    {SpvOpBitFieldSExtract, 1, SpvOpULessThanEqual, 1},
    {SpvOpBitFieldSExtract, 2, SpvOpULessThanEqual, 1},
    {SpvOpBitFieldUExtract, 1, SpvOpULessThanEqual, 1},
    {SpvOpBitFieldUExtract, 2, SpvOpULessThanEqual, 1},
};

static struct inst *condition_type(struct module *module, const struct inst *type)
{
    return type_vector(module, type_bool(module), type_lanes(type));
}

static void guard_integer(struct use *use, SpvOp test, uint64_t bound, uint64_t fallback)
{
    struct builder b = builder_before_use(use);
    struct inst *value = use->value;
    if (!type_is_made_of(value->type, SpvOpTypeInt))
        return;
    struct inst *limit = constant_splat(b.module, value->type, bound);
    struct inst *other = constant_splat(b.module, value->type, fallback);
    struct inst *holds =
        build(&b, test, condition_type(b.module, value->type), ID(value), ID(limit));
    use_replace(use, build(&b, SpvOpSelect, value->type, ID(holds), ID(value), ID(other)));
}

/* A small positive constant takes its place, and it stays as the side that is never chosen. */
static void mask_float(struct step_context *cx, struct use *use)
{
    struct builder b = builder_before_use(use);
    struct inst *value = use->value;
    uint32_t width = type_width(value->type);
    uint64_t two = (uint64_t)1 << (width - 2);
    uint64_t step = (uint64_t)1 << (width == 16 ? 9 : width == 32 ? 22 : 51);
    struct inst *safe = constant_splat(b.module, value->type, two + step * pick_below(cx, 4));
    struct inst *always = constant_splat(b.module, condition_type(b.module, value->type), 1);
    use_replace(use, safe);
    route_use(cx, use, build(&b, SpvOpSelect, value->type, ID(always), ID(safe), ID(value)));
}

static bool is_float_comparison(const struct inst *inst)
{
    return inst->op >= SpvOpFOrdEqual && inst->op <= SpvOpFUnordGreaterThanEqual;
}

static bool may_decide_by_float(const struct inst *inst)
{
    if (inst_is_glsl(inst))
        return inst->words[1] == GLSLstd450FrexpStruct ||
               (inst->words[1] >= GLSLstd450PackSnorm4x8 &&
                inst->words[1] <= GLSLstd450PackHalf2x16) ||
               inst->words[1] == GLSLstd450UnpackDouble2x32;
    return is_float_comparison(inst) || inst->op == SpvOpConvertFToU ||
           inst->op == SpvOpConvertFToS || inst->op == SpvOpBitcast || inst->op == SpvOpIsNan ||
           inst->op == SpvOpIsInf;
}

uint32_t guard_count(const struct inst *inst)
{
    if (inst_is_access_chain(inst))
        return inst->word_count - 1U;
    if (may_decide_by_float(inst))
        return inst->word_count;
    uint32_t count = inst->op == SpvOpVectorExtractDynamic || inst->op == SpvOpVectorInsertDynamic;
    for (size_t i = 0; i < COUNT_OF(guards); i++)
        count += guards[i].op == inst->op;
    return count;
}

void guard_operands(struct step_context *cx, struct inst *inst)
{
    for (const struct guard *guard = guards; guard < guards + COUNT_OF(guards); guard++)
        if (guard->op == inst->op && type_is_made_of(inst->type, SpvOpTypeInt))
            guard_integer(&inst->operands[guard->operand], guard->test,
                          guard->half_widths * type_width(inst->type) / 2, 1);
    if (may_decide_by_float(inst))
        foreach_operand (use, inst)
            if (type_is_made_of(use->value->type, SpvOpTypeFloat) &&
                (use->value->block || !is_float_comparison(inst)))
                mask_float(cx, use);

    /* Lanes that come from nowhere are undefined, and so is a clamp to an empty range. */
    for (uint32_t i = 2; inst->op == SpvOpVectorShuffle && i < inst->word_count; i++)
        inst->words[i] = inst->words[i] == UINT32_MAX ? 0 : inst->words[i];
    if (inst_is_glsl(inst) && inst->word_count == 5 &&
        (inst->words[1] == GLSLstd450UClamp || inst->words[1] == GLSLstd450SClamp)) {
        inst->words[1] = inst->words[1] == GLSLstd450UClamp ? GLSLstd450UMin : GLSLstd450SMin;
        inst_remove_operands(cx->module, inst, 3, 1);
    }
}

/* Returns the type of the member that it chooses. */
static struct inst *guard_index(struct inst *inst, uint32_t position, struct inst *type, bool runs)
{
    struct use *use = &inst->operands[position];
    uint32_t count = type_member_count(type);
    uint64_t index = 0;
    if (!count)
        return type;
    if (!use->value)
        index = inst->words[position] %= count;
    else if (constant_integer(use->value, &index) && index >= count)
        use_replace(use, constant_uint32(block_module(inst->block), (uint32_t)(index %= count)));
    else if (runs && use->value->block)
        guard_integer(use, SpvOpULessThan, count, 0);
    return type_member(type, index);
}

void guard_indices(struct inst *inst, bool runs)
{
    bool is_dynamic = inst->op == SpvOpVectorExtractDynamic || inst->op == SpvOpVectorInsertDynamic;
    bool inserts = inst->op == SpvOpCompositeInsert || inst->op == SpvOpVectorInsertDynamic;
    if (!is_dynamic && !inserts && inst->op != SpvOpCompositeExtract && !inst_is_access_chain(inst))
        return;
    struct inst *type = operand(inst, inst->op == SpvOpCompositeInsert)->type;
    type = type_pointee(type) ? type_pointee(type) : type;
    for (uint32_t i = 1 + inserts; i < inst->word_count; i++)
        type = guard_index(inst, i, type, runs);
}

static bool leaves_loop(const struct block *block, const struct block *merge)
{
    return block == merge || !block_branches_on(block) ||
           (site_is_branch(block->last) && operand(block->last, 0) == merge->label);
}

struct use *find_loop_exit(const struct block *loop)
{
    const struct block *block = NULL;
    foreach_use (use, loop->label)
        if (use_is_edge(use) && dominates(loop, use->user->block))
            block = use->user->block;
    for (; block && dominates(loop, block); block = immediate_dominator(block)) {
        bool is_own = block_is_loop_header(block) ? block == loop : nest_of(block)->loop == loop;
        for (uint32_t i = 1; is_own && site_is_conditional(block->last) && i <= 2; i++)
            if (leaves_loop(operand(block->last, i)->block, merge_block_of(loop)))
                return &block->last->operands[i];
    }
    return NULL;
}

void limit_loop(struct use *exit, struct inst *counter, uint32_t limit)
{
    struct use *condition = exit->user->operands;
    struct builder b = builder_before_use(condition);
    struct inst *boolean = type_bool(b.module);
    struct inst *trips = build_load(&b, counter);
    struct inst *one = constant_uint32(b.module, 1);
    build_store(&b, counter, build(&b, SpvOpIAdd, trips->type, ID(trips), ID(one)));
    bool leaves_if_true = use_index(exit) == 1;
    struct inst *test = build(&b, leaves_if_true ? SpvOpUGreaterThanEqual : SpvOpULessThan, boolean,
                              ID(trips), ID(constant_uint32(b.module, limit)));
    use_replace(condition, build(&b, leaves_if_true ? SpvOpLogicalOr : SpvOpLogicalAnd, boolean,
                                 ID(condition->value), ID(test)));
}
