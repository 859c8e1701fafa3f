#include "mutator/steps/functions/signature.h"

static bool parameter_to_pointer(struct step_context *cx, struct inst *site)
{
    struct signature signature;
    if (!signature_open(&signature, operand(site, 0)) || !signature.parameter_count)
        return false;
    uint32_t index = 1 + pick_below(cx, signature.parameter_count);
    if (!signature_can_replace(&signature, index) ||
        !signature_may_grow(cx, &signature, (struct growth){.words = 7, .ids = 1}))
        return false;

    struct inst *type =
        type_pointer(cx->module, SpvStorageClassFunction, operand(site, index)->type);
    struct inst *temporaries[SIGNATURE_MOST_CALLS];
    for (uint32_t i = 0; i < signature.call_count; i++) {
        struct builder b = builder_before(signature.calls[i]);
        temporaries[i] = build_local_variable(&b, type);
        build_store(&b, temporaries[i], operand(signature.calls[i], index));
    }
    struct inst *pointer = signature_insert(&signature, index + 1, type, temporaries);
    struct builder b = builder_at_entry(signature.function);
    signature_replace(&signature, index, build_load(&b, pointer));
    signature_close(&signature);
    return true;
}

const struct step step_parameter_to_pointer = {
    .summary = "Copies an argument to a local variable at each call, and passes a pointer to it.",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_is_call,
    .apply = parameter_to_pointer,
};
