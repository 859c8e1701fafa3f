#include "mutator/steps/step.h"

static bool invert_comparison(struct step_context *cx, struct inst *site)
{
    SpvOp opposite = operation_of(site)->negated;
    if (opposite == SpvOpNop || !can_recompute(site))
        return false;

    struct builder b = builder_after(site);
    struct inst *test = build_args(&b, opposite, site->type, args_of(cx->module, site, 0));
    return route_all_uses(cx, site, build(&b, SpvOpLogicalNot, site->type, ID(test)));
}

const struct step step_invert_comparison = {
    .summary = "Computes a comparison as the negation of its opposite.",
    .covers = "invert_comparison_operator",
    .effect = EFFECT_GROWS,
    .weight = 4,
    .sites = site_is_lanewise,
    .apply = invert_comparison,
};
