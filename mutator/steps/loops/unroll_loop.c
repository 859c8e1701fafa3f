#include "mutator/steps/loops/loop_step.h"

/* The copy is the first of each two trips, and its entry is the new header. */
static bool unroll_loop(struct step_context *cx, struct inst *site)
{
    struct loop loop;
    if (!try_prepare_trip_copy(cx, site->block, &loop))
        return false;

    struct loop_copy copy = loop_copy_trip(&loop, loop.preheader, true);
    redirect_branch(loop.latch, loop.header, copy.entry);
    open_loop(copy.entry, loop.merge, loop.continue_target, loop_hints(loop.header),
              loop.header->trips / 2);
    dissolve_loop(loop.header);
    region_edited(loop.preheader, loop.merge);
    return true;
}

const struct step step_unroll_loop = {
    .summary = "Makes each trip of a loop do the work of two, with the exit tests of both.",
    .effect = EFFECT_GROWS,
    .weight = 1,
    .sites = site_is_loop_merge,
    .apply = unroll_loop,
};
