#include "mutator/steps/donation/guards.h"

#include "mutator/steps/donation/call_tree.h"
#include "mutator/steps/guards.h"

static struct inst *condition_type(struct module *module, const struct inst *type)
{
    return type_vector(module, type_bool(module), type_lanes(type));
}

static void guard_integer(struct step_context *cx, struct use *use, struct range_of_integers range)
{
    struct builder b = builder_before_use(use);
    if (type_is_made_of(use->value->type, SpvOpTypeInt))
        use_replace(use, build_confined(cx, &b, use->value, range));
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
    for (uint32_t i = 0; i < MOST_RULE_OPERANDS; i++)
        count += guard_keeps_integer_defined(operation_of(inst)->rule.operands[i].guard);
    return count;
}

void guard_operands(struct step_context *cx, struct inst *inst)
{
    const struct operand_rule *rules = operation_of(inst)->rule.operands;
    uint32_t first = first_rule_operand(inst);
    uint64_t pivot = pick_below(cx, 32);
    for (uint32_t i = 0; i < MOST_RULE_OPERANDS && first + i < inst->operand_count; i++) {
        struct use *use = &inst->operands[first + i];
        if (guard_keeps_integer_defined(rules[i].guard) && use->value &&
            type_is_made_of(inst->type, SpvOpTypeInt) &&
            type_is_made_of(use->value->type, SpvOpTypeInt))
            guard_integer(cx, use,
                          guard_range(rules[i].guard, type_width(use->value->type),
                                      type_width(inst->type), pivot));
    }
    if (may_decide_by_float(inst))
        foreach_operand (use, inst)
            if (type_is_made_of(use->value->type, SpvOpTypeFloat) &&
                (use->value->block || !is_float_comparison(inst)))
                mask_float(cx, use);

    /* Lanes that come from nowhere are undefined. */
    for (uint32_t i = 2; inst->op == SpvOpVectorShuffle && i < inst->word_count; i++)
        inst->words[i] = inst->words[i] == UINT32_MAX ? 0 : inst->words[i];
}

/* Returns the type of the member that it chooses. */
static struct inst *guard_index(struct step_context *cx, struct inst *inst, uint32_t position,
                                struct inst *type, bool runs)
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
        guard_integer(cx, use, (struct range_of_integers){0, count - 1});
    return type_member(type, index);
}

void guard_indices(struct step_context *cx, struct inst *inst, bool runs)
{
    bool is_dynamic = inst->op == SpvOpVectorExtractDynamic || inst->op == SpvOpVectorInsertDynamic;
    bool inserts = inst->op == SpvOpCompositeInsert || inst->op == SpvOpVectorInsertDynamic;
    if (!is_dynamic && !inserts && inst->op != SpvOpCompositeExtract && !inst_is_access_chain(inst))
        return;
    struct inst *type = operand(inst, inst->op == SpvOpCompositeInsert)->type;
    type = type_pointee(type) ? type_pointee(type) : type;
    for (uint32_t i = 1 + inserts; i < inst->word_count; i++)
        type = guard_index(cx, inst, i, type, runs);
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
