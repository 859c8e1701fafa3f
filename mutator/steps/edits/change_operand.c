#include "mutator/steps/edits/change.h"

enum {
    NEARBY = 32
};

static struct inst *pick_other_value(struct step_context *cx, const struct use *use)
{
    struct inst *found = NULL;
    uint32_t count = 0;
    struct inst *inst = builder_before_use(use).after;
    for (uint32_t i = 0; inst && i < NEARBY; i++, inst = previous_available(inst))
        if (inst->type == use->value->type && value_is_plain(inst) && inst->op != SpvOpUndef &&
            original_of(inst) != original_of(use->value) && one_in(cx, ++count))
            found = inst;
    return found;
}

/* What they are does not matter to the operation, so neither does their order. */
static bool exchange_operands(struct step_context *cx, struct inst *site)
{
    uint32_t first = first_rule_operand(site);
    const struct operation *operation = operation_of(site);
    const struct operand_rule *rules = operation->rule.operands;
    struct influence influence;
    if (rule_operand_count(&operation->rule) != 2 || site->word_count != first + 2 ||
        operation->swapped == site->op || memcmp(rules, rules + 1, sizeof *rules) != 0 ||
        operand(site, first)->type != operand(site, first + 1)->type ||
        !result_may_change(cx, site, &influence))
        return false;
    influence_drop_facts(&influence);
    inst_swap_operands(site, first, first + 1);
    return true;
}

static bool change_operand(struct step_context *cx, struct inst *site)
{
    if (one_in(cx, 3) && exchange_operands(cx, site))
        return true;
    struct use *use = pick_operand(cx, site, NULL);
    struct inst *other = use ? pick_other_value(cx, use) : NULL;
    struct change change;
    if (!other || !change_open_use(&change, cx, use))
        return false;
    struct demand known = change_knows(&change, other);
    return demand_is_met(change.demand, known) && change_finish(&change, other, known);
}

const struct step step_change_operand = {
    .summary = "Replaces an operand by another value nearby, or exchanges two operands.",
    .level = LEVEL_VALID,
    .effect = EFFECT_GROWS,
    .weight = 14,
    .sites = site_has_free_operands,
    .apply = change_operand,
};
