#include "mutator/steps/loops/loop_step.h"

/* The copy's only exit becomes an if around the rest. */
static void peel_under_if(const struct loop *loop)
{
    struct loop_copy copy = loop_copy_trip(loop, loop->preheader, false);
    struct inst *branch = copy.test->last;
    open_selection(copy.test, loop->merge, SpvOpBranchConditional,
                   args_of(block_module(copy.test), branch, 0));
    loop_add_merge(loop, loop->blocks.at[loop->blocks.count - 1]);
}

/* Breaks need a loop to leave, so the copy and the rest go into one of one trip. */
static void peel_in_outer_loop(const struct loop *loop)
{
    struct builder b = loop_new_block(loop->preheader, loop->header);
    struct block *outer = b.after->block;
    build(&b, SpvOpBranch, NULL, ID(loop->header->label));
    redirect_branch(loop->preheader, loop->header, outer);
    loop_copy_trip(loop, outer, false);

    struct block *merge = loop_add_merge(loop, loop->blocks.at[loop->blocks.count - 1]);
    b = loop_new_block(merge, merge);
    struct block *latch = b.after->block;
    build(&b, SpvOpBranchConditional, NULL, ID(constant_bool(b.module, false)), ID(outer->label),
          ID(loop->merge->label));
    redirect_branch(merge, loop->merge, latch);
    foreach_phi (phi, loop->merge)
        use_replace(phi_entry_from(phi, merge) + 1, latch->label);
    open_loop(outer, loop->merge, latch, SpvLoopControlMaskNone, 1);
}

static bool peel_loop(struct step_context *cx, struct inst *site)
{
    struct loop loop;
    if (!try_prepare_trip_copy(cx, site->block, &loop))
        return false;

    if (loop.test && !loop.continues_early)
        peel_under_if(&loop);
    else
        peel_in_outer_loop(&loop);
    loop_set_trips(loop.header, loop.header->trips - 1);
    region_edited(loop.preheader, loop.merge);
    return true;
}

const struct step step_peel_loop = {
    .summary = "Runs a copy of a loop's first trip before the loop.",
    .effect = EFFECT_GROWS,
    .weight = 1,
    .sites = site_is_loop_merge,
    .apply = peel_loop,
};
