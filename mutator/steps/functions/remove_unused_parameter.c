#include "mutator/edit/calls.h"
#include "mutator/steps/functions/signature.h"

static bool is_parameter(const struct inst *inst)
{
    return inst->op == SpvOpFunctionParameter;
}

/* The new type takes the place of the old one, or else no more words than the step saves. */
static bool saves_words(const struct signature *signature)
{
    const struct inst *type = operand(function_definition(signature->function), 1);
    bool type_goes = !type->uses->next && !type->typed_count &&
                     !(type->flags & (INST_PINNED | INST_DECORATED)) && !type->block;
    return type_goes || signature->parameter_count - 1 <= signature->call_count;
}

static bool remove_unused_parameter(struct step_context *cx, struct inst *site)
{
    struct signature signature;
    if (!inst_is_unused(site) || value_is_stood_for(site) ||
        !signature_open(&signature, site->block->label) || !saves_words(&signature))
        return false;

    uint32_t index = 1;
    while (signature_parameter(&signature, index) != site)
        index++;
    signature_remove(&signature, index);
    uint32_t bound = reuse_id_of(cx->module, site);
    signature_close(&signature);
    cx->module->bound = bound;
    return true;
}

const struct step step_remove_unused_parameter = {
    .summary = "Removes a parameter that nothing uses, and its arguments.",
    .effect = EFFECT_SHRINKS,
    .scope = SCOPE_GLOBAL,
    .weight = 3,
    .sites = is_parameter,
    .apply = remove_unused_parameter,
};
