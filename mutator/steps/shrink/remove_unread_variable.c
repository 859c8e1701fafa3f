#include "mutator/edit/idle.h"
#include "mutator/edit/remove.h"
#include "mutator/ir/accesses.h"
#include "mutator/steps/step.h"

static bool is_write(const struct inst *inst)
{
    return inst->op == SpvOpStore || inst->op == SpvOpCopyMemory || inst->op == SpvOpAtomicStore ||
           inst->op == SpvOpAtomicExchange;
}

static bool remove_unread_variable(struct step_context *cx, struct inst *site)
{
    struct inst *variable = pointer_variable(operand(site, 0));
    if (!variable || !variable_is_internal(variable) ||
        (site->op == SpvOpCopyMemory && site->word_count > 2) || variable->flags & INST_DECORATED ||
        !pointer_is_only_written(variable))
        return false;
    remove_with_operands(cx->module, site);
    return true;
}

const struct step step_remove_unread_variable = {
    .summary = "Removes a store to a local, private or shared variable that nothing reads.",
    .effect = EFFECT_SHRINKS,
    .weight = 10,
    .sites = is_write,
    .apply = remove_unread_variable,
};
