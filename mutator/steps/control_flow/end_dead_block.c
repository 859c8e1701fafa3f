#include "mutator/edit/blocks.h"
#include "mutator/steps/control_flow/dead_exit.h"
#include "mutator/steps/step.h"

/* In a closed region, the edge matters to no dominator but the merge block's. */
static bool can_leave_selection(const struct block *dead, struct block *header,
                                const struct block *target)
{
    return !block_is_loop_header(header) && merge_block_of(header) == target &&
           !block_is_crowded(target) && block_follows_other_source(target, dead) &&
           closed_region(header, target).count;
}

static bool end_dead_block(struct step_context *cx, struct inst *site)
{
    struct block *dead = site->block;
    if (!dead->dead || block_merge(dead) || dead->function->opaque)
        return false;
    const struct nest *nest = nest_of(dead);
    struct block *target = operand(site, 0)->block;
    /* Among dead blocks, this may be the very edge that makes a phi equal to its synonyms. */
    if (!nest->header || nest->under_continue || (target->dead && block_starts_with_phi(target)))
        return false;
    bool leaves_loop = can_remove_loop_exit(dead, target);
    if (!leaves_loop && !can_leave_selection(dead, nest->header, target))
        return false;

    phis_forget_source(target, dead);
    end_dead_block_at_random(cx, dead);
    if (leaves_loop)
        dominance_after_exit_edit(nest->loop, target);
    else
        dominance_after_region_edit(nest->header, target);
    return true;
}

const struct step step_end_dead_block = {
    .summary = "Ends a block that never runs with a return, a kill or OpUnreachable.",
    .covers = "replace_branch_from_dead_block_with_exit",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = site_is_branch,
    .apply = end_dead_block,
};
