/* Copies and phis are left to fold-synonym. Relaxation is a permission, so it may always go. */
#include "mutator/edit/idle.h"
#include "mutator/edit/remove.h"
#include "mutator/edit/stand_in.h"
#include "mutator/steps/step.h"

/* The only argument, if the callee returns it at once. */
static struct inst *returned_argument(const struct inst *call)
{
    if (call->word_count != 2 || !call_is_idle(call))
        return NULL;
    const struct inst *definition = operand(call, 0);
    const struct inst *exit = function_entry(definition->block->function)->last;
    return exit->op == SpvOpReturnValue && operand(exit, 0) == definition->next ? operand(call, 1)
                                                                                : NULL;
}

static struct inst *carried_value(const struct inst *inst)
{
    bool truth;
    if (inst->op == SpvOpSelect && known_condition(operand(inst, 0), &truth))
        return operand(inst, truth ? 1 : 2);

    return inst->op == SpvOpFunctionCall ? returned_argument(inst) : NULL;
}

static bool fold_relaxed_carrier(struct step_context *cx, struct inst *site)
{
    if (!annotation_of_kind(site, SpvDecorationRelaxedPrecision))
        return false;
    struct inst *store =
        site->op == SpvOpLoad && operand(site, 0)->block ? only_store_for(site) : NULL;
    if (!stand_in_for(cx->module, site, store ? operand(store, 1) : carried_value(site)))
        return false;
    if (store) /* remove-unread-variable leaves the store to a decorated one */
        remove_with_operands(cx->module, store);
    return true;
}

static bool may_carry(const struct inst *inst)
{
    return inst->op == SpvOpSelect || inst->op == SpvOpLoad || inst->op == SpvOpFunctionCall;
}

const struct step step_fold_relaxed_carrier = {
    .summary = "Replaces a relaxed select, load or call by the value that it passes on.",
    .effect = EFFECT_SHRINKS,
    .weight = 3,
    .sites = may_carry,
    .apply = fold_relaxed_carrier,
};
