#include "mutator/edit/remove.h"
#include "mutator/edit/stand_in.h"
#include "mutator/steps/step.h"

/* The one value that a copy or phi passes on, or NULL. */
static struct inst *passed_on(const struct inst *inst)
{
    if (inst->op == SpvOpCopyObject)
        return operand(inst, 0);
    struct inst *only = NULL;
    for (uint32_t i = 0; inst->op == SpvOpPhi && i < inst->word_count; i += 2) {
        if (operand(inst, i) == inst || operand(inst, i) == only)
            continue;
        if (only)
            return NULL;
        only = operand(inst, i);
    }
    return only;
}

static bool has_result(const struct inst *inst)
{
    return op_has(inst->op, OP_HAS_TYPE);
}

static bool fold_synonym(struct step_context *cx, struct inst *site)
{
    return value_is_plain(site) && inst_has_no_effect(site) &&
           (stand_in_for(cx->module, site, original_of(site)) ||
            stand_in_for(cx->module, site, passed_on(site)));
}

const struct step step_fold_synonym = {
    .summary = "Replaces a value by the one that it was made from, and removes what made it.",
    .effect = EFFECT_SHRINKS,
    .weight = 24,
    .sites = has_result,
    .apply = fold_synonym,
};
