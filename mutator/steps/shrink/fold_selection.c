#include "mutator/edit/blocks.h"
#include "mutator/steps/control_flow/selection.h"
#include "mutator/steps/step.h"

static bool is_reached_from(const struct block *merge, uint32_t live)
{
    foreach_use (use, merge->label)
        if (use_is_edge(use) && use->user->block->mark == live)
            return true;
    return false;
}

/* Without the merge instruction, the live code must reach the merge block by one plain branch. */
static bool rejoins_plainly(const struct block *header, const struct block *merge, uint32_t live)
{
    const struct block *source = NULL;
    foreach_use (use, merge->label) {
        if (!use_is_edge(use) || use->user->block->mark != live)
            continue;
        if (source)
            return false;
        source = use->user->block;
    }
    return source && source->last->op == SpvOpBranch && !block_merge(source) &&
           source->nest.header == header && source->dominance.parent &&
           block_closely_follows(merge, source);
}

/* Whether nothing that stays needs a value from a block that goes. */
static bool is_self_contained(const struct block *block, const struct block *header,
                              const struct block *merge)
{
    foreach_inst (inst, block) {
        if (inst->flags & INST_PINNED)
            return false;
        foreach_use (use, inst) {
            const struct block *reader = use->user->block;
            if (reader == merge && use->user->op == SpvOpPhi)
                reader = use->user->operands[use_index(use) | 1].value->block;
            if (use->user != header->last && use->user != block_merge(header) &&
                (!reader || reader == header || reader->mark != block->mark))
                return false;
        }
    }
    return true;
}

static bool fold_selection(struct step_context *cx, struct inst *site)
{
    struct block *header = site->block;
    struct block *merge = merge_block_of(header);
    struct block *target = branch_known_target(header->last);
    if (!target || header->function->opaque || header == merge ||
        (block_is_reachable(merge) && !dominates(header, merge)))
        return false;
    nest_of(header);

    /* What the target leads to gets a newer mark. The rest of the region keeps the header's. */
    block_list region = closed_region(header, merge);
    if (!region.count || (target != merge && !blocks_from(target, merge).count))
        return false;
    uint32_t doomed = header->mark;
    if (target != merge && block_leads_nowhere(merge) && !is_reached_from(merge, target->mark)) {
        merge->mark = doomed;
        list_push(cx->module->scratch, &region, merge);
    } else if (target != merge && !rejoins_plainly(header, merge, target->mark)) {
        return false;
    }
    for (uint32_t i = 1; i < region.count; i++)
        if (region.at[i]->mark == doomed && !is_self_contained(region.at[i], header, merge))
            return false;

    if (target != merge)
        phis_forget_source(merge, header);
    inst_remove(cx->module, site);
    inst_rewrite(cx->module, header->last, SpvOpBranch, ARGS(ID(target->label)));
    for (uint32_t i = 1; i < region.count; i++) {
        if (region.at[i]->mark == doomed) {
            phis_forget_source(merge, region.at[i]);
            remove_block(region.at[i]);
        }
    }
    if (inst_is_removed(merge->label))
        function_flow_edited(header->function);
    else
        region_edited(header, merge);
    return true;
}

const struct step step_fold_selection = {
    .summary = "Replaces a selection whose choice is known by the code that it runs.",
    .effect = EFFECT_SHRINKS,
    .weight = 10,
    .sites = site_is_selection_merge,
    .apply = fold_selection,
};
