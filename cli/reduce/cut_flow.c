/* Cuts of control flow. Each changes a terminator, and then mends the function. */
#include "cli/reduce/cuts.h"

#include "mutator/analysis/cfg.h"
#include "mutator/analysis/dominance.h"
#include "mutator/edit/blocks.h"
#include "mutator/edit/calls.h"

static void reach(block_list *reached, const struct inst *inst, uint32_t mark)
{
    foreach_operand (use, inst) {
        struct block *target = use_target(use);
        if (target && target->mark != mark) {
            target->mark = mark;
            list_push(block_module(target)->scratch, reached, target);
        }
    }
}

static struct inst *stand_in(struct module *module, struct inst *value)
{
    struct inst *constant = cut_constant(module, value->type, false);
    return constant ? constant : value;
}

/* A new edge brings a constant. */
static void mend_phi(struct module *module, struct inst *phi, block_list sources)
{
    struct args args = args_new(module, 2 * sources.count);
    for (uint32_t i = 0; i < sources.count; i++) {
        struct inst *value = phi_value_from(phi, sources.at[i]);
        args_add(&args, ID(value ? value : stand_in(module, phi)));
        args_add(&args, ID(sources.at[i]->label));
    }
    inst_rewrite(module, phi, SpvOpPhi, args);
}

/* Removes the blocks that nothing leads to or declares. Returns true. */
static bool mend(struct module *module, struct function *function)
{
    uint32_t mark = function_entry(function)->mark = module_new_mark(module);
    block_list reached = {0};
    list_push(module->scratch, &reached, function_entry(function));
    for (uint32_t i = 0; i < reached.count; i++) {
        reach(&reached, reached.at[i]->last, mark);
        if (block_merge(reached.at[i]))
            reach(&reached, block_merge(reached.at[i]), mark);
    }
    inst_list values = {0};
    for (struct block *block = function_entry(function), *next; block; block = next) {
        next = block_next(block);
        if (block->mark == mark)
            continue;
        foreach_inst (inst, block)
            list_push(module->scratch, &values, inst);
        remove_block(block);
    }
    for (uint32_t i = 0; i < reached.count; i++)
        foreach_phi (phi, reached.at[i])
            mend_phi(module, phi, block_predecessors(reached.at[i]));
    for (uint32_t i = 0; i < values.count; i++) {
        struct inst *constant = values.at[i]->uses ? stand_in(module, values.at[i]) : values.at[i];
        if (constant != values.at[i])
            inst_replace_uses(values.at[i], constant);
    }
    function_flow_edited(function);
    return true;
}

static bool is_terminator(const struct inst *inst)
{
    return inst->block && inst == inst->block->last && op_has(inst->op, OP_ENDS_BLOCK) &&
           !inst->block->function->opaque;
}

static bool branch_to(struct module *module, struct block *block, struct inst *label,
                      bool keeps_merge)
{
    if (!keeps_merge && block_merge(block))
        inst_remove(module, block_merge(block));
    inst_rewrite(module, block->last, SpvOpBranch, ARGS(ID(label)));
    return mend(module, block->function);
}

/* Skips a whole selection or loop. */
bool cut_construct(struct module *module, struct inst *site, uint32_t variant)
{
    return is_terminator(site) && block_merge(site->block) &&
           branch_to(module, site->block, operand(block_merge(site->block), 0), false);
}

/* Always takes one way. */
bool cut_branch(struct module *module, struct inst *site, uint32_t variant)
{
    if (!is_terminator(site) || site->op == SpvOpBranch)
        return false;
    foreach_operand (use, site)
        if (use_target(use) && !variant--)
            return branch_to(module, site->block, use->value, block_is_loop_header(site->block));
    return false;
}

/* What follows the loop gets what one trip has computed. */
static void take_values_after_one_trip(struct block *header, const struct block *latch)
{
    foreach_phi (phi, header) {
        struct inst *value = phi_value_from(phi, latch);
        foreach_use (use, phi)
            if (value && value != phi && use->user->block &&
                dominates(merge_block_of(header), use->user->block))
                use_replace(use, value);
    }
}

/* Runs a loop's body once: its back edge leaves it. */
bool cut_loop(struct module *module, struct inst *site, uint32_t variant)
{
    if (!is_terminator(site) || !block_is_loop_header(site->block))
        return false;
    struct block *header = site->block;
    struct inst *merge = operand(block_merge(header), 0);
    struct block *latch = continue_target_of(header);
    foreach_use (use, header->label)
        if (use_is_edge(use) && dominates(header, use->user->block))
            latch = use->user->block;
    if (!variant)
        take_values_after_one_trip(header, latch);
    inst_remove(module, block_merge(header));
    /* Its test, if that comes first, passes. */
    struct block *test = site->op == SpvOpBranch ? operand(site, 0)->block : header;
    if (test != latch && test->last->op == SpvOpBranchConditional && !block_merge(test))
        for (uint32_t i = 1; i <= 2 && test->last->op != SpvOpBranch; i++)
            if (operand(test->last, i) == merge)
                inst_rewrite(module, test->last, SpvOpBranch, ARGS(ID(operand(test->last, 3 - i))));
    return branch_to(module, latch, merge, false);
}

bool cut_to_return(struct module *module, struct inst *site, uint32_t variant)
{
    if (!is_terminator(site) || inst_is_return(site))
        return false;
    struct block *block = site->block;
    struct inst *value = cut_constant(module, function_definition(block->function)->type, false);
    if (block_merge(block))
        inst_remove(module, block_merge(block));
    inst_rewrite(module, site, value ? SpvOpReturnValue : SpvOpReturn,
                 value ? ARGS(ID(value)) : NO_ARGS);
    return mend(module, block->function);
}

/* Bypasses a block that only branches on, whatever role it has. */
bool cut_edge(struct module *module, struct inst *site, uint32_t variant)
{
    if (!is_terminator(site) || site->op != SpvOpBranch || site->block->size != 2)
        return false;
    struct block *block = site->block;
    struct inst *target = operand(site, 0);
    block_list sources = block_predecessors(block);
    if (block == function_entry(block->function) || target == block->label)
        return false;
    foreach_phi (phi, target->block)
        for (uint32_t i = 0; i < sources.count && phi_value_from(phi, block); i++)
            phi_add_entry(phi, phi_value_from(phi, block), sources.at[i]);
    phis_forget_source(target->block, block);
    inst_replace_uses(block->label, target);
    return mend(module, block->function);
}
