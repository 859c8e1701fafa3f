#include "mutator/edit/blocks.h"
#include "mutator/steps/step.h"

static struct block *known_target(const struct inst *branch)
{
    bool truth;
    if (branch->op == SpvOpSwitch && branch->word_count == 2)
        return operand(branch, 1)->block;
    if (branch->op == SpvOpBranchConditional && known_condition(operand(branch, 0), &truth))
        return operand(branch, truth ? 1 : 2)->block;
    return NULL;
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
            if (use->user != header->last &&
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
    struct block *target = known_target(header->last);
    if (!target || header->function->opaque || !dominates(header, merge) || header == merge)
        return false;
    nest_of(header);

    /* What the target leads to gets a newer mark. The rest of the region keeps the header's. */
    block_list region = closed_region(header, merge);
    if (!region.count)
        return false;
    if (target != merge &&
        (!blocks_from(target, merge).count || !rejoins_plainly(header, merge, target->mark)))
        return false;
    uint32_t doomed = header->mark;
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
