#include "mutator/steps/functions/signature.h"

static bool has_reserved_caller(const struct signature *signature)
{
    for (uint32_t i = 0; i < signature->call_count; i++)
        if (function_is_reserved(signature->calls[i]->block->function))
            return true;
    return false;
}

static bool parameter_to_global(struct step_context *cx, struct inst *site)
{
    struct signature signature;
    if (!signature_open(&signature, operand(site, 0)) || !signature.parameter_count)
        return false;
    uint32_t index = 1 + pick_below(cx, signature.parameter_count);
    if (!signature_can_replace(&signature, index) || has_reserved_caller(&signature) ||
        !can_add_private_variable(cx->module) ||
        !signature_may_grow(cx, &signature, (struct growth){.words = 3}))
        return false;

    /* With an initializer, a call that a later step adds still passes a defined value. */
    struct inst *type = operand(site, index)->type;
    struct inst *zero = constant_null(cx->module, type);
    struct inst *variable = add_private_variable(cx->module, type);
    inst_rewrite(cx->module, variable, SpvOpVariable,
                 ARGS(LITERAL(SpvStorageClassPrivate), ID(zero)));
    for (uint32_t i = 0; i < signature.call_count; i++) {
        struct builder b = builder_before(signature.calls[i]);
        build_store(&b, variable, operand(signature.calls[i], index));
    }
    struct builder b = builder_at_entry(signature.function);
    signature_replace(&signature, index, build_load(&b, variable));
    signature_close(&signature);
    return true;
}

const struct step step_parameter_to_global = {
    .summary = "Passes an argument in a new private variable.",
    .covers = "replace_parameter_with_global",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_is_call,
    .apply = parameter_to_global,
};
