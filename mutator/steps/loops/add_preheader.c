#include "mutator/steps/loops/loop_step.h"

static bool add_preheader(struct step_context *cx, struct inst *site)
{
    struct loop loop;
    if (!loop_find(site->block, &loop) || (loop.preheader && !one_in(cx, 4)))
        return false;
    struct growth growth = {.blocks = 1};
    foreach_phi (phi, loop.header) {
        if (phi->flags & INST_PINNED)
            return false;
        growth.words += clone_words(phi);
        growth.ids++;
    }
    if (!may_grow(cx, loop.header, growth))
        return false;

    loop_add_preheader(&loop);
    return true;
}

const struct step step_add_preheader = {
    .summary = "Leads all ways into a loop through one new block.",
    .covers = "add_loop_preheader",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_is_loop_merge,
    .apply = add_preheader,
};
