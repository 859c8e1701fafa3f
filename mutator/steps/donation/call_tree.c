#include "mutator/steps/donation/call_tree.h"

enum {
    MOST_INSTRUCTIONS = 1024,
    MOST_DEPTH = 8
};

struct function *callee_with_body(const struct inst *inst)
{
    if (inst->op != SpvOpFunctionCall || operand(inst, 0)->op != SpvOpFunction)
        return NULL;
    struct function *callee = operand(inst, 0)->block->function;
    return function_entry(callee) ? callee : NULL;
}

bool call_tree_has(const struct call_tree *tree, const struct function *function)
{
    for (uint32_t i = 0; i < tree->functions.count; i++)
        if (tree->functions.at[i] == function)
            return true;
    return false;
}

static bool is_control_flow(const struct inst *inst)
{
    return (inst->op >= SpvOpPhi && inst->op <= SpvOpUnreachable && inst->op != SpvOpKill) ||
           callee_with_body(inst);
}

static bool reaches_out(const struct inst *inst)
{
    bool only_reads = inst->op == SpvOpLoad || inst_is_access_chain(inst);
    foreach_operand (use, inst) {
        if (!type_pointee(use->value->type))
            continue;
        uint32_t storage = use->value->type->words[0];
        bool is_buffer =
            storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer;
        if (storage != SpvStorageClassFunction && !(only_reads && is_buffer))
            return true;
    }
    return !only_reads && !site_is_pure(inst) && !is_control_flow(inst) && !inst_is_line(inst) &&
           inst->op != SpvOpVariable && inst->op != SpvOpStore && inst->op != SpvOpCopyMemory;
}

static bool visit(struct call_tree *tree, struct function *function, double runs, uint32_t depth)
{
    double hottest = 1;
    tree->size += function->signature.size;
    if (function->opaque || depth > MOST_DEPTH)
        return false;
    foreach_block (block, function)
        if ((tree->size += block->size) > MOST_INSTRUCTIONS)
            return false;
    foreach_block (block, function) {
        double repeats = block_runs_per_call(block);
        hottest = repeats > hottest ? repeats : hottest;
        tree->instructions += runs * repeats * block->size;
        tree->nesting = block->nest.depth > tree->nesting ? block->nest.depth : tree->nesting;
        tree->ends_invocation |= !is_control_flow(block->last);
        foreach_inst (inst, block) {
            struct function *callee = callee_with_body(inst);
            tree->reaches_out = tree->reaches_out || reaches_out(inst);
            foreach_operand (use, inst)
                if (use->value->op == SpvOpVariable && !use->value->block)
                    list_push(function->module->scratch, &tree->globals, use->value);
            if (callee && !visit(tree, callee, runs * repeats, depth + 1))
                return false;
        }
    }
    tree->repeats += runs * hottest;
    tree->depth = depth > tree->depth ? depth : tree->depth;
    if (!call_tree_has(tree, function))
        list_push(function->module->scratch, &tree->functions, function);
    return true;
}

bool call_tree_survey(struct call_tree *tree, struct function *root)
{
    *tree = (struct call_tree){0};
    return function_entry(root) && visit(tree, root, 1, 1);
}

static void charge(const struct inst *call, double runs)
{
    struct function *callee = callee_with_body(call);
    cost_note_call(call->block->function, callee, runs);
    foreach_block (block, callee) {
        callee->module->cost.instructions += runs * block_runs_per_call(block) * block->size;
        foreach_inst (inst, block)
            if (callee_with_body(inst))
                charge(inst, runs * block_runs_per_call(block));
    }
}

void call_tree_charge(const struct inst *call)
{
    charge(call, block_runs(call->block));
}
