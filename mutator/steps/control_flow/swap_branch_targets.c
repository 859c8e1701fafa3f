#include "mutator/steps/step.h"

static bool swap_branch_targets(struct step_context *cx, struct inst *site)
{
    struct inst *condition = operand(site, 0);
    if (!value_is_plain(condition) || condition->type->op != SpvOpTypeBool)
        return false;

    /* A second swap takes the negation off again, so they never pile up. */
    struct builder b = builder_before(site);
    bool truth;
    struct inst *negated = condition->op == SpvOpLogicalNot
                               ? operand(condition, 0)
                               : build(&b, SpvOpLogicalNot, condition->type, ID(condition));
    if (negated->block && value_is_plain(negated) && negated->type == condition->type &&
        known_condition(condition, &truth))
        facts_record_equal(cx->module, constant_bool(cx->module, !truth), negated);
    use_replace(&site->operands[0], negated);
    inst_swap_operands(site, 1, 2);
    if (site->word_count == 5) {
        uint32_t weight = site->words[3];
        site->words[3] = site->words[4];
        site->words[4] = weight;
    }
    return true;
}

const struct step step_swap_branch_targets = {
    .summary = "Negates a branch's condition and exchanges its targets.",
    .covers = "swap_conditional_branch_operands",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = site_is_conditional,
    .apply = swap_branch_targets,
};
