#include "mutator/steps/algebra/inexact.h"
#include "mutator/steps/algebra/lanes.h"

static bool scalarize(struct step_context *cx, struct inst *site)
{
    if (!type_is_vector(site->type) || !can_recompute_by_lane(site))
        return false;
    bool is_inexact = inst_is_inexact(site);
    if (is_inexact && !inexact_may_replace(cx, site))
        return false;

    struct builder b = builder_after(site);
    struct args lanes = args_new(cx->module, type_lanes(site->type));
    for (uint32_t lane = 0; lane < type_lanes(site->type); lane++) {
        struct args args = args_of(cx->module, site, 0);
        foreach_operand (use, site)
            if (type_is_vector(use->value->type))
                args.at[use_index(use)] = ID(build_extract(&b, use->value, lane));
        args_add(&lanes, ID(build_args(&b, site->op, type_scalar(site->type), args)));
    }
    struct inst *result = build_args(&b, SpvOpCompositeConstruct, site->type, lanes);
    return is_inexact ? inexact_replace(cx, site, result) : route_all_uses(cx, site, result);
}

const struct step step_scalarize = {
    .summary = "Computes a vector operation one lane at a time.",
    .effect = EFFECT_GROWS,
    .weight = 4,
    .sites = site_may_work_by_lane,
    .apply = scalarize,
};
