#include "mutator/steps/edits/change.h"

static bool is_spec_scalar(const struct inst *inst)
{
    return inst->op >= SpvOpSpecConstantTrue && inst->op <= SpvOpSpecConstant;
}

static bool change_spec_default(struct step_context *cx, struct inst *site)
{
    bool is_number = site->op == SpvOpSpecConstant;
    struct influence influence;
    if (!type_is_scalar(site->type) || is_number == (site->type->op == SpvOpTypeBool) ||
        !result_may_change(cx, site, &influence))
        return false;

    influence_drop_facts(&influence);
    if (!is_number) {
        bool was_true = site->op == SpvOpSpecConstantTrue;
        inst_rewrite(cx->module, site, was_true ? SpvOpSpecConstantFalse : SpvOpSpecConstantTrue,
                     NO_ARGS);
        return true;
    }
    struct inst *constant = pick_constant(cx, site->type);
    if (constant->op == SpvOpConstantNull)
        constant = constant_splat(cx->module, site->type, 0);
    inst_rewrite(cx->module, site, SpvOpSpecConstant, args_of(cx->module, constant, 0));
    return true;
}

const struct step step_change_spec_default = {
    .summary = "Gives a specialization constant another default.",
    .level = LEVEL_VALID,
    .effect = EFFECT_GROWS,
    .scope = SCOPE_GLOBAL,
    .weight = 2,
    .sites = is_spec_scalar,
    .apply = change_spec_default,
};
