#include "mutator/steps/step.h"

static bool is_contractible(const struct inst *inst)
{
    return inst_has_trait(inst, TRAIT_CONTRACTIBLE);
}

static bool add_no_contraction(struct step_context *cx, struct inst *site)
{
    /* Fast-math modes, which FloatControls2 brings, exclude the decoration. */
    if (site->flags & INST_DECORATED ||
        cx->module->features & (FEATURE_KERNEL | FEATURE_FLOAT_CONTROLS2))
        return false;
    add_decoration(cx->module, site, SpvDecorationNoContraction);
    return true;
}

const struct step step_add_no_contraction = {
    .summary = "Decorates float arithmetic with NoContraction.",
    .covers = "add_no_contraction_decoration",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = is_contractible,
    .apply = add_no_contraction,
};
