#include "mutator/steps/control_flow/diamond.h"
#include "mutator/steps/step.h"

static bool is_empty(const struct block *arm)
{
    return !arm || arm->label->next == arm->last;
}

static bool flatten_empty_selection(struct step_context *cx, struct inst *site)
{
    struct diamond diamond;
    if (!diamond_find(site->block, &diamond) || !is_empty(diamond.arms[0]) ||
        !is_empty(diamond.arms[1]) || diamond.splats)
        return false;
    diamond_flatten(&diamond);
    return true;
}

const struct step step_flatten_empty_selection = {
    .summary = "Removes a selection with empty arms, and turns its phis into selects.",
    .effect = EFFECT_SHRINKS,
    .weight = 3,
    .sites = site_is_selection_merge,
    .apply = flatten_empty_selection,
};
