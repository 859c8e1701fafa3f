#include "mutator/steps/functions/signature.h"

enum {
    MOST_PARAMETERS = 12,
    CONSTANT_WORDS = 12, /* a scalar, and a vector of it */
};

static bool add_parameter(struct step_context *cx, struct inst *site)
{
    struct signature signature;
    if (!signature_open(&signature, operand(site, 0)) ||
        signature.parameter_count >= MOST_PARAMETERS ||
        !signature_may_grow(cx, &signature, (struct growth){.words = CONSTANT_WORDS + 1, .ids = 2}))
        return false;

    struct inst *type = value_is_plain(site->prev) ? site->prev->type : pick_scalar_type(cx);
    struct inst *arguments[SIGNATURE_MOST_CALLS];
    for (uint32_t i = 0; i < signature.call_count; i++) {
        struct builder b = builder_before(signature.calls[i]);
        arguments[i] = pick_value(cx, &b, type);
    }
    signature_insert(&signature, 1 + pick_below(cx, signature.parameter_count + 1), type,
                     arguments);
    signature_close(&signature);
    return true;
}

const struct step step_add_parameter = {
    .summary =
        "Gives a function a parameter that it does not need, and each call any value for it.",
    .covers = "add_parameter",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_is_call,
    .apply = add_parameter,
};
