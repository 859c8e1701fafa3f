#include "mutator/analysis/irrelevance.h"
#include "mutator/steps/step.h"

static bool add_relaxed_precision(struct step_context *cx, struct inst *site)
{
    bool is_number =
        type_is_made_of(site->type, SpvOpTypeInt) || type_is_made_of(site->type, SpvOpTypeFloat);
    if (!is_number || type_width(site->type) != 32 || site->flags & INST_DECORATED ||
        !module_is_shader(cx->module) || !computation_is_irrelevant(site))
        return false;
    add_decoration(cx->module, site, SpvDecorationRelaxedPrecision);
    return true;
}

const struct step step_add_relaxed_precision = {
    .summary = "Decorates a value that cannot affect the outcome with RelaxedPrecision.",
    .covers = "add_relaxed_decoration",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_is_pure,
    .apply = add_relaxed_precision,
};
