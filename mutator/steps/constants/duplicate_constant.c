#include "mutator/steps/constants/expressions.h"

static bool duplicate_constant(struct step_context *cx, struct inst *site)
{
    struct use *use = pick_literal_operand(cx, site);
    if (!use)
        return false;

    struct inst *constant = use->value;
    struct args args = args_of(cx->module, constant, 0);
    struct inst *twin = intern(cx->module, constant->op, constant->type, args);
    if (twin == constant)
        twin = declare_anew(cx->module, constant->op, constant->type, args);
    return route_to_equal_constant(cx, use, twin);
}

const struct step step_duplicate_constant = {
    .summary = "Replaces a constant by another declaration of the same.",
    .covers = "record_synonymous_constants",
    .effect = EFFECT_GROWS,
    .weight = 1,
    .sites = site_has_free_operands,
    .apply = duplicate_constant,
};
