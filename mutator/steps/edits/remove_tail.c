#include "mutator/analysis/constructs.h"
#include "mutator/edit/blocks.h"
#include "mutator/steps/edits/prune.h"

/* It takes much, so it is rare until the module is nearly full. */
enum {
    ONE_IN = 256,
    FULL_PERCENT = 90,
    MOST_BLOCKS = 1024,
};

/* The blocks from the site's on have its mark. In an invalid module, earlier code may use later. */
static bool may_go(const struct inst *inst, const struct inst *site)
{
    foreach_use (use, inst)
        if (!use->user->block || use->user->block->mark != site->block->mark ||
            (use->user->block == site->block && inst_precedes(use->user, site)))
            return false;
    return !(inst->flags & INST_PINNED) && !inst->typed_count;
}

/* What is left runs as it did, so this needs no proof. It frees what the other steps cannot. */
static bool remove_tail(struct step_context *cx, struct inst *site)
{
    struct module *module = cx->module;
    struct block *block = site->block;
    struct function *function = block->function;
    const struct inst *entry = module_only_entry_point(module);
    if ((100 * budget_pressure(cx->budget, module) < FULL_PERCENT && !one_in(cx, ONE_IN)) ||
        !entry || operand(entry, 1) != function_definition(function) || module->opaque ||
        !module_is_shader(module) || cx->profile->keeps_demands || site == block->last ||
        !inst_is_insertion_point(site) || block_is_loop_header(block) || nest_of(block)->depth)
        return false;

    block_list blocks = blocks_from_at_most(block, &function->signature, MOST_BLOCKS);
    inst_list going = {0};
    for (uint32_t i = 0; i < blocks.count; i++) {
        for (struct inst *inst = i ? blocks.at[i]->label : site; inst && inst != block->last;
             inst = inst_next_in_block(inst)) {
            if (!may_go(inst, site))
                return false;
            list_push(module->scratch, &going, inst);
        }
    }
    if (!going.count)
        return false;
    prune_and_branch(module, going, block->last, SpvOpReturn, NO_ARGS);
    function_flow_edited(function);
    return true;
}

const struct step step_remove_tail = {
    .summary = "Ends the shader early, and removes all that came after.",
    .level = LEVEL_VALID,
    .effect = EFFECT_SHRINKS,
    .weight = 1,
    .is_costly = true,
    .apply = remove_tail,
};
