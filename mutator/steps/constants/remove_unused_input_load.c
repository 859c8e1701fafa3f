#include "mutator/edit/remove.h"
#include "mutator/steps/constants/opaque_words.h"

static bool is_load(const struct inst *inst)
{
    return inst->op == SpvOpLoad;
}

static bool remove_unused_input_load(struct step_context *cx, struct inst *site)
{
    if (!inst_is_unused(site) || !is_plain_input_load(site) || value_is_stood_for(site))
        return false;
    remove_with_operands(cx->module, site);
    return true;
}

const struct step step_remove_unused_input_load = {
    .summary = "Removes a load from a uniform or an input that nothing uses.",
    .effect = EFFECT_SHRINKS,
    .weight = 4,
    .sites = is_load,
    .apply = remove_unused_input_load,
};
