#include "mutator/analysis/check.h"
#include "mutator/edit/calls.h"
#include "mutator/steps/donation/donation.h"
#include "mutator/steps/donation/guards.h"
#include "mutator/steps/donation/spare_call.h"

/* Upper bounds, for each scalar and composite in a type, and for a variable with its initializer.
 */
enum {
    TYPE_WORDS = 8,
    CONSTANT_WORDS = 6,
    VARIABLE_WORDS = 24,
    VARIABLE_IDS = 4,
    CAPABILITY_WORDS = 16
};

bool has_counterpart(const struct donation *donation, const struct inst *value)
{
    return value->op != SpvOpFunction && imported_size(donation->cx, value->type);
}

/* The donor may be of a later version, or not meant for Vulkan. */
static bool suits_module(const struct module *module, const struct inst *inst)
{
    if (inst->op == SpvOpSelect && module->version < SPIRV_VERSION(1, 4))
        return type_is_scalar(type_scalar(inst->type)) &&
               type_lanes(inst->type) == type_lanes(operand(inst, 0)->type);
    if (inst->op >= SpvOpBitFieldInsert && inst->op <= SpvOpBitCount)
        return type_is_made_of(operand(inst, 0)->type, SpvOpTypeInt) &&
               type_width(operand(inst, 0)->type) == 32;
    return inst->op != SpvOpUndef;
}

bool is_donatable(const struct donation *donation, const struct inst *inst)
{
    bool accesses = inst->op == SpvOpLoad || inst->op == SpvOpStore || inst->op == SpvOpCopyMemory;
    bool takes_pointers = inst_is_access_chain(inst) || inst->op == SpvOpCopyObject;
    if ((!accesses && !site_is_pure(inst)) || (inst->id && !has_counterpart(donation, inst)) ||
        (type_pointee(inst->type) && !takes_pointers))
        return false;
    foreach_operand (use, inst) {
        if (inst->op == SpvOpExtInst && !use_index(use))
            continue;
        if (!has_counterpart(donation, use->value) ||
            (type_pointee(use->value->type) && !accesses && !takes_pointers))
            return false;
    }
    return suits_module(donation->cx->module, inst);
}

struct survey {
    struct donation *donation;
    struct cloner globals, locals; /* what has been seen is its own copy */
    uint32_t outputs;
};

static void grow(struct survey *survey, uint32_t count, uint32_t words, uint32_t ids)
{
    survey->donation->growth.words += count * words;
    survey->donation->growth.ids += count * ids;
}

static bool is_new(struct cloner *seen, struct inst *inst)
{
    if (inst->copy)
        return false;
    clone_as(seen, inst, inst);
    return true;
}

static void count_value(struct survey *survey, struct inst *value, bool needs_constant)
{
    uint32_t size = imported_size(survey->donation->cx, value->type);
    if (size && is_new(&survey->globals, value->type))
        grow(survey, size + 1, TYPE_WORDS, 2);
    if (size && needs_constant)
        grow(survey, size + 1, CONSTANT_WORDS, 1);
}

/* The parser does not check that a value is defined before its use, or in the same function. */
static bool survey_operands(struct survey *survey, struct inst *inst)
{
    foreach_operand (use, inst) {
        struct inst *value = use->value;
        if (!has_counterpart(survey->donation, value))
            continue;
        if (value->block && (value->block->function != inst->block->function ||
                             (!value->copy && !site_is_phi(inst))))
            return false;
        if (!value->block && is_new(&survey->locals, value))
            count_value(survey, value, true);
    }
    return true;
}

static bool arguments_match(const struct inst *call, const struct function *callee)
{
    return call_matches_parameters(call, callee) && call->type == function_definition(callee)->type;
}

static void consider_output(struct survey *survey, const struct inst *store)
{
    struct donation *donation = survey->donation;
    struct inst *pointer = operand(store, 0);
    while (pointer->block && inst_is_access_chain(pointer) && has_counterpart(donation, pointer))
        pointer = operand(pointer, 0);
    if ((!pointer->block || pointer->op == SpvOpFunctionParameter) && type_pointee(pointer->type) &&
        has_counterpart(donation, pointer) && one_in(donation->cx, ++survey->outputs))
        donation->output = pointer;
}

static bool survey_inst(struct survey *survey, struct inst *inst)
{
    struct donation *donation = survey->donation;
    const struct function *callee = callee_with_body(inst);
    if (!survey_operands(survey, inst) || (callee && !arguments_match(inst, callee)))
        return false;
    if (site_is_phi(inst) && has_counterpart(donation, inst))
        for (uint32_t i = 0; i < inst->word_count; i += 2)
            if (!has_counterpart(donation, operand(inst, i)))
                return false;

    bool is_copied = is_donatable(donation, inst);
    count_value(survey, inst, !is_copied && !site_is_phi(inst));
    grow(survey, 1, inst_length(inst), inst->id != 0);
    grow(survey, callee ? inst->word_count : 0, VARIABLE_WORDS, VARIABLE_IDS);
    grow(survey, is_copied ? guard_count(inst) : 0, donation->is_live ? GUARD_WORDS : 8,
         donation->is_live ? GUARD_IDS : 2);
    if (is_copied && inst->op == SpvOpCompositeConstruct && inst->type->op == SpvOpTypeArray)
        count_value(survey, inst, true);
    if (is_copied && site_is_store(inst) && inst->block->function == donation->root)
        consider_output(survey, inst);
    clone_as(&survey->locals, inst, inst);
    return true;
}

static bool survey_exit(struct survey *survey, const struct block *block)
{
    const struct donation *donation = survey->donation;
    const struct inst *last = block->last;
    if (!block_branches_on(block)) {
        /* It becomes a return, of a load or a constant. */
        grow(survey, 1, VARIABLE_WORDS, VARIABLE_IDS);
        return !block_merge(block) && !nest_of(block)->under_continue;
    }
    if (last->op != SpvOpBranch &&
        (!has_counterpart(donation, operand(last, 0)) || type_pointee(operand(last, 0)->type)))
        return false;
    if (site_is_conditional(last) && operand(last, 1) == operand(last, 2) &&
        donation->cx->module->version >= SPIRV_VERSION(1, 6))
        return false;
    if (!donation->is_live || !block_is_loop_header(block) || !block_is_reachable(block))
        return true;
    grow(survey, 1, LIMITER_WORDS, LIMITER_IDS);
    return find_loop_exit(block) || !block_is_reachable(continue_target_of(block));
}

static bool survey_function(struct survey *survey, struct function *function)
{
    struct problem problem;
    if (!check_blocks(function, &problem))
        return false;
    foreach_inst (inst, &function->signature) {
        count_value(survey, inst, false);
        grow(survey, 1, ARGUMENT_WORDS + 4, ARGUMENT_IDS + 1);
        if (inst->op != SpvOpFunction)
            clone_as(&survey->locals, inst, inst);
    }
    foreach_block (block, function) {
        survey->donation->growth.blocks++;
        foreach_inst (inst, block)
            if (!survey_inst(survey, inst))
                return false;
        if (!survey_exit(survey, block))
            return false;
    }
    return true;
}

bool donation_survey(struct donation *donation)
{
    struct module *module = donation->cx->module;
    struct call_tree *tree = &donation->tree;
    struct survey survey = {donation, {module}, {module}};
    bool is_sound = call_tree_survey(tree, donation->root);
    donation->growth =
        (struct growth){.words = CAPABILITY_WORDS, .nesting = tree->nesting, .calls = tree->depth};
    for (uint32_t i = 0; is_sound && i < tree->functions.count; i++) {
        is_sound = survey_function(&survey, tree->functions.at[i]);
        clone_finish(&survey.locals);
        survey.locals.mapped.count = 0;
    }
    clone_finish(&survey.globals);
    return is_sound;
}
