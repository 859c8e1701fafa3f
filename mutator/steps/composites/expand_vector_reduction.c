#include "mutator/steps/step.h"

static bool is_reduction(const struct inst *inst)
{
    return inst->op == SpvOpAny || inst->op == SpvOpAll;
}

static bool expand_vector_reduction(struct step_context *cx, struct inst *site)
{
    if (!can_recompute(site))
        return false;
    struct inst *vector = operand(site, 0);
    if (!type_is_vector(vector->type) || type_scalar(vector->type) != site->type)
        return false;

    struct builder b = builder_after(site);
    SpvOp combine = site->op == SpvOpAny ? SpvOpLogicalOr : SpvOpLogicalAnd;
    struct inst *result = build_extract(&b, vector, 0);
    for (uint32_t lane = 1; lane < type_lanes(vector->type); lane++) {
        struct inst *next = build_extract(&b, vector, lane);
        result = build(&b, combine, site->type, ID(result), ID(next));
    }
    return route_all_uses(cx, site, result);
}

const struct step step_expand_vector_reduction = {
    .summary = "Computes OpAny or OpAll lane by lane.",
    .covers = "expand_vector_reduction",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = is_reduction,
    .apply = expand_vector_reduction,
};
