#include "mutator/analysis/uniformity.h"
#include "mutator/steps/edits/prune.h"

/* An operand that can stand in its place, or NULL. */
static struct inst *pick_stand_in(struct step_context *cx, struct inst *site, bool needs_sure)
{
    if (site->op == SpvOpPhi || !site->operand_count || one_in(cx, 4))
        return NULL;
    uint32_t first = pick_below(cx, site->operand_count);
    for (uint32_t i = 0; i < site->operand_count && i < MOST_RULE_OPERANDS; i++) {
        struct inst *value = operand(site, (first + i) % site->operand_count);
        if (value && value != site && value->type == site->type && value_is_plain(value) &&
            (!needs_sure || value_may_decide_branch(value, site->block)))
            return value;
    }
    return NULL;
}

static bool simplify_value(struct step_context *cx, struct inst *site)
{
    struct module *module = cx->module;
    if (site->flags & INST_PINNED || site->typed_count || (site->uses && !value_is_plain(site)))
        return false;
    if (site->uses) {
        struct influence influence = {module};
        influence_add_value(&influence, site);
        if (!influence_is_harmless(&influence))
            return false;
        struct inst *value = pick_stand_in(cx, site, influence.needs_sure);
        /* A constant in the place of all that a shader computes would leave nothing to observe. */
        if (!value && cx->profile->keeps_demands && influence.changes_output &&
            site->op != SpvOpPhi)
            return false;
        influence_drop_facts(&influence);
        if (value)
            inst_replace_uses(site, value);
        else
            prune_to_null(module, site);
    } else if (value_is_stood_for(site)) {
        return false;
    }
    prune_inst(module, site);
    return true;
}

const struct step step_simplify_value = {
    .summary = "Replaces a value by one of its operands or by null, and removes what made it.",
    .level = LEVEL_VALID,
    .effect = EFFECT_SHRINKS,
    .weight = 14,
    .sites = inst_only_reads,
    .apply = simplify_value,
};
