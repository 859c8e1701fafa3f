#include "mutator/steps/step.h"

static bool wrap_in_vector(struct step_context *cx, struct inst *site)
{
    if (!can_recompute(site) || !type_is_scalar(site->type))
        return false;
    foreach_operand (use, site)
        if (!type_is_scalar(use->value->type))
            return false;

    struct builder b = builder_after(site);
    uint32_t lanes = 2 + pick_below(cx, 3);
    uint32_t lane = pick_below(cx, lanes);
    struct args vectors = args_new(cx->module, site->operand_count);
    foreach_operand (use, site) {
        struct inst *type = type_vector(cx->module, use->value->type, lanes);
        args_add(&vectors, ID(pick_composite_holding(cx, &b, type, lane, use->value)));
    }
    struct inst *wide =
        build_args(&b, site->op, type_vector(cx->module, site->type, lanes), vectors);
    return route_all_uses(cx, site, build_extract(&b, wide, lane));
}

const struct step step_wrap_in_vector = {
    .summary = "Computes a scalar operation in one lane of a vector operation.",
    .covers = "wrap_vector_synonym",
    .effect = EFFECT_GROWS,
    .weight = 5,
    .sites = site_is_lanewise,
    .apply = wrap_in_vector,
};
