#include "mutator/steps/functions/signature.h"

enum {
    MOST_MEMBERS = 6
};

/* In falling order, so that removing one does not move the rest. A struct is not packed again,
 * which bounds what this step can add to a function. */
static uint32_t pick_members(struct step_context *cx, const struct signature *signature,
                             uint32_t indices[MOST_MEMBERS])
{
    uint32_t count = 0;
    uint32_t size = 1;
    for (uint32_t index = signature->parameter_count; index && count < MOST_MEMBERS; index--) {
        const struct inst *type = signature_parameter(signature, index)->type;
        if (type->op == SpvOpTypeStruct || size + type->plain_size >= MAX_PLAIN_SIZE ||
            one_in(cx, 4) || !signature_can_replace(signature, index))
            continue;
        size += type->plain_size;
        indices[count++] = index;
    }
    return count;
}

static bool parameters_to_struct(struct step_context *cx, struct inst *site)
{
    struct signature signature;
    uint32_t indices[MOST_MEMBERS];
    if (!signature_open(&signature, operand(site, 0)))
        return false;
    uint32_t count = pick_members(cx, &signature, indices);
    if (!count || !signature_may_grow(cx, &signature, (struct growth){.words = 4, .ids = 1}))
        return false;

    struct args members = args_new(cx->module, count);
    for (uint32_t i = 0; i < count; i++)
        args_add(&members, ID(operand(site, indices[i])->type));
    struct inst *type = intern(cx->module, SpvOpTypeStruct, NULL, members);
    struct inst *structs[SIGNATURE_MOST_CALLS];
    for (uint32_t call = 0; call < signature.call_count; call++) {
        for (uint32_t i = 0; i < count; i++)
            members.at[i] = ID(operand(signature.calls[call], indices[i]));
        struct builder b = builder_before(signature.calls[call]);
        structs[call] = build_args(&b, SpvOpCompositeConstruct, type, members);
    }
    struct inst *packed = signature_insert(&signature, indices[0] + 1, type, structs);
    struct builder b = builder_at_entry(signature.function);
    for (uint32_t i = 0; i < count; i++)
        signature_replace(&signature, indices[i], build_extract(&b, packed, i));
    signature_close(&signature);
    return true;
}

const struct step step_parameters_to_struct = {
    .summary = "Passes some of a function's arguments together in a struct.",
    .covers = "replace_params_with_struct",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_is_call,
    .apply = parameters_to_struct,
};
