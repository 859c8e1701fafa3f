#include "mutator/steps/step.h"

static bool is_copy_object(const struct inst *inst)
{
    return inst->op == SpvOpCopyObject;
}

static bool copy_through_variable(struct step_context *cx, struct inst *site)
{
    struct inst *value = operand(site, 0);
    if (!can_recompute(site) || value->type != site->type)
        return false;

    struct builder b = builder_before(site);
    struct inst *variable = pick_new_variable(cx, &b, site->type);
    build_store(&b, variable, value);
    inst_rewrite(cx->module, site, SpvOpLoad, ARGS(ID(variable)));
    if (original_of(site) == site) /* a synonym may equal its original only here, as after a loop */
        facts_record_equal(cx->module, value, site);
    return true;
}

const struct step step_copy_through_variable = {
    .summary = "Turns OpCopyObject into a store to a new variable and a load.",
    .covers = "replace_copy_object_with_store_load",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = is_copy_object,
    .apply = copy_through_variable,
};
