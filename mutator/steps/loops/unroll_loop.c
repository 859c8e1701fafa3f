#include "mutator/steps/loops/loop_step.h"

/* The copy is the first of each two trips, and its entry is the new header. */
static bool unroll_loop(struct step_context *cx, struct inst *site)
{
    struct loop loop;
    struct loop_survey survey;
    if (!loop_find(site->block, &loop) || !loop_survey(&loop, &survey) || !can_copy_trip(&loop) ||
        !may_copy_loop(cx, &loop, &survey, loop.blocks, 1, 1))
        return false;

    loop_ensure_preheader(&loop);
    loop_close_values(&loop, survey.escaping);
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
