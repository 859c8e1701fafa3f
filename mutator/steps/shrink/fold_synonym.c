#include "mutator/edit/remove.h"
#include "mutator/steps/constants/opaque_words.h"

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

static bool can_replace(const struct inst *site, const struct inst *value)
{
    /* Before a phi, only what dominates its whole block is available. */
    struct builder b = builder_after(site->op == SpvOpPhi ? site->block->label : site->prev);
    return value && value != site && value->type == site->type && value_is_plain(value) &&
           value_is_available(value, &b) && uses_accept(site, value);
}

static bool has_result(const struct inst *inst)
{
    return op_has(inst->op, OP_HAS_TYPE);
}

static bool fold_synonym(struct step_context *cx, struct inst *site)
{
    if (!value_is_plain(site) || site->flags & INST_PINNED ||
        !(inst_has_no_effect(site) || is_plain_input_load(site)))
        return false;
    struct inst *value = original_of(site);
    if (!can_replace(site, value))
        value = passed_on(site);
    if (!can_replace(site, value))
        return false;

    if (original_of(site) != site) /* the set keeps its original, for shrinking to get back to */
        facts_record_equal(cx->module, site, value);
    else if (site->synonyms)
        facts_record_equal(cx->module, value, site);
    inst_replace_uses(site, value);
    remove_with_operands(cx->module, site);
    return true;
}

const struct step step_fold_synonym = {
    .summary = "Replaces a value by the one that it was made from, and removes what made it.",
    .effect = EFFECT_SHRINKS,
    .weight = 24,
    .sites = has_result,
    .apply = fold_synonym,
};
