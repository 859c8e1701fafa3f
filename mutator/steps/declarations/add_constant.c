#include "mutator/steps/step.h"

static bool add_constant(struct step_context *cx, struct inst *site)
{
    uint32_t edits = cx->module->edits;
    struct inst *scalar = pick_scalar_type(cx);
    struct inst *type = type_vector(cx->module, scalar, 1 + pick_below(cx, 4));
    if (one_in(cx, 8))
        intern(cx->module, SpvOpUndef, type, NO_ARGS);
    else
        pick_constant(cx, type);
    return cx->module->edits != edits;
}

const struct step step_add_constant = {
    .summary = "Declares a scalar, vector, null or undefined constant.",
    .covers = "add_constant_boolean add_constant_composite add_constant_null add_constant_scalar "
              "add_global_undef",
    .effect = EFFECT_GROWS,
    .scope = SCOPE_MODULE,
    .weight = 1,
    .apply = add_constant,
};
