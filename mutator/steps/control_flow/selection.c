#include "mutator/steps/control_flow/selection.h"

#include "mutator/analysis/uniformity.h"

struct block *branch_known_target(const struct inst *branch)
{
    bool truth;
    if (branch->op == SpvOpSwitch && branch->word_count == 2)
        return operand(branch, 1)->block;
    if (branch->op == SpvOpBranchConditional && known_condition(operand(branch, 0), &truth))
        return operand(branch, truth ? 1 : 2)->block;
    return NULL;
}

bool block_is_plain_arm(const struct block *block)
{
    uint32_t count = 0;
    foreach_use (use, block->label)
        if (use->user->op != SpvOpPhi && (!use_is_edge(use) || count++))
            return false;
    return !block_starts_with_phi(block) && !(block->label->flags & INST_PINNED);
}

static void add_inner_targets(block_list *blocks, const struct inst *inst)
{
    const struct block *header = blocks->at[0];
    foreach_operand (use, inst) {
        struct block *target = use_target(use);
        if (target && target->mark != header->mark && target->nest.depth > header->nest.depth) {
            target->mark = header->mark;
            list_push(block_module(header)->scratch, blocks, target);
        }
    }
}

block_list construct_blocks(struct block *header)
{
    block_list blocks = {0};
    nest_of(header);
    header->mark = module_new_mark(block_module(header));
    list_push(block_module(header)->scratch, &blocks, header);
    for (uint32_t i = 0; i < blocks.count; i++) {
        if (blocks.count > MAX_REGION_BLOCKS)
            return (block_list){0};
        add_inner_targets(&blocks, blocks.at[i]->last);
        if (block_merge(blocks.at[i]))
            add_inner_targets(&blocks, block_merge(blocks.at[i]));
    }
    return blocks;
}

bool construct_may_regroup(block_list blocks, struct inst *choice)
{
    for (uint32_t i = 1; i < blocks.count; i++)
        if (block_is_convergent(blocks.at[i]))
            return value_is_uniform(choice);
    return blocks.count > 0;
}
