#include "mutator/steps/edits/change.h"

enum {
    TRIES = 4
};

static bool change_constant(struct step_context *cx, struct inst *site)
{
    struct use *use = pick_operand(cx, site, NULL);
    struct change change;
    if (!use || original_of(use->value)->block || use->value->type->plain_size > 24 ||
        !change_open_use(&change, cx, use) || !change.demand.range.span)
        return false;

    /* The writer likes the neighbours of its last integer. */
    constant_integer(original_of(change.old), &change.w.last_integer);
    struct inst *literal = change.old;
    for (uint32_t i = 0; i < TRIES && literal == change.old; i++)
        literal = pick_literal(&change.w, change.old->type, change.demand);
    change.demand = demand_unbounded(change.demand);
    return change_finish(&change, literal, change.demand);
}

const struct step step_change_constant = {
    .summary = "Replaces a constant operand or index by an edge value, a neighbour or null.",
    .level = LEVEL_VALID,
    .effect = EFFECT_GROWS,
    .weight = 22,
    .sites = site_has_free_operands,
    .apply = change_constant,
};
