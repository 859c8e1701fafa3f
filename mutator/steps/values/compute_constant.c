#include "mutator/steps/constants/expressions.h"

static bool compute_constant(struct step_context *cx, struct inst *site)
{
    return route_constant_through(cx, site, (struct disguise){.operations = 1});
}

const struct step step_compute_constant = {
    .summary = "Replaces a constant by an operation on others.",
    .covers = "replace_boolean_constant_with_constant_binary",
    .effect = EFFECT_GROWS,
    .weight = 6,
    .sites = site_has_free_operands,
    .apply = compute_constant,
};
