#include "mutator/edit/blocks.h"
#include "mutator/steps/lowerings/idle_call.h"

enum {
    MOST_BLOCK_SIZE = 32,
    MOST_USES = 16
};

static bool is_in_loop(const struct inst *inst, const struct block *header)
{
    return inst->block && inst->block->mark == header->mark &&
           inst->block != merge_block_of(header);
}

static bool is_read_only_in_loop(const struct inst *variable, const struct block *header)
{
    if (!variable || variable->op != SpvOpVariable || !variable->block ||
        variable->flags & INST_PINNED)
        return false;
    uint32_t count = 0;
    foreach_use (use, variable)
        if (++count > MOST_USES || (!is_in_loop(use->user, header) && !use_only_writes(use)))
            return false;
    return true;
}

/* Whether it has no effect, and nothing outside the marked region needs it. */
static bool can_go(const struct block *block, const struct block *header)
{
    if (block->size > MOST_BLOCK_SIZE)
        return false;
    foreach_inst (inst, block) {
        bool is_idle = site_is_memory_write(inst)
                           ? is_read_only_in_loop(idle_write_base(inst), header)
                           : inst_is_idle(inst);
        if (!is_idle || inst->flags & INST_PINNED || inst->typed_count)
            return false;
        foreach_use (use, inst)
            if (inst != header->label && !is_in_loop(use->user, header))
                return false;
    }
    return true;
}

static bool remove_idle_loop(struct step_context *cx, struct inst *site)
{
    struct block *header = site->block;
    struct block *merge = merge_block_of(header);
    if (header->function->opaque || !module_is_shader(cx->module) || header == merge ||
        block_is_crowded(merge) || !dominates(header, merge))
        return false;
    foreach_phi (phi, merge)
        return false;
    nest_of(header);
    block_list region = blocks_from(header, merge);
    if (!region.count)
        return false;
    foreach_use (use, merge->label)
        if (use->user->op != SpvOpPhi && !is_in_loop(use->user, header))
            return false;
    for (uint32_t i = 0; i < region.count; i++)
        if (!can_go(region.at[i], header))
            return false;

    while (header->label->next != header->last)
        inst_remove(cx->module, header->label->next);
    inst_rewrite(cx->module, header->last, SpvOpBranch, ARGS(ID(merge->label)));
    header->trips = 0;
    for (uint32_t i = 1; i < region.count; i++)
        remove_block(region.at[i]);
    region_edited(header, merge);
    return true;
}

const struct step step_remove_idle_loop = {
    .summary = "Removes a loop that has no effect, and whose values nothing else uses.",
    .effect = EFFECT_SHRINKS,
    .weight = 3,
    .sites = site_is_loop_merge,
    .apply = remove_idle_loop,
};
