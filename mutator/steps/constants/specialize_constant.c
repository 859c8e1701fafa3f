#include "mutator/steps/constants/expressions.h"

enum {
    MOST_OPERATIONS = 3
};

static bool specialize_constant(struct step_context *cx, struct inst *site)
{
    uint32_t operations = pick_below(cx, MOST_OPERATIONS + 1);
    return route_constant_through(cx, site, (struct disguise){operations, DISGUISE_SPEC_CONSTANTS});
}

const struct step step_specialize_constant = {
    .summary = "Replaces a constant by operations on specialization constants that have no SpecId.",
    .covers = "add_spec_constant_op",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = site_has_free_operands,
    .apply = specialize_constant,
};
