#include "mutator/edit/blocks.h"
#include "mutator/steps/step.h"

static bool split_block(struct step_context *cx, struct inst *site)
{
    if (!may_grow(cx, site->block, (struct growth){.blocks = 1}) || !can_split_before(site))
        return false;
    split_before(site);
    return true;
}

const struct step step_split_block = {
    .summary = "Splits a block in two.",
    .covers = "split_block",
    .effect = EFFECT_GROWS,
    .weight = 6,
    .apply = split_block,
};
