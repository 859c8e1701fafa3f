#include "mutator/steps/step.h"

static bool add_variable(struct step_context *cx, struct inst *site)
{
    struct use *use = pick_operand(cx, site, NULL);
    if (!use)
        return false;

    struct builder b = builder_before_use(use);
    build_store(&b, pick_new_variable(cx, &b, use->value->type), use->value);
    return true;
}

const struct step step_add_variable = {
    .summary = "Adds a local or private variable, and stores a value in it.",
    .covers = "add_global_variable add_local_variable store",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_has_free_operands,
    .apply = add_variable,
};
