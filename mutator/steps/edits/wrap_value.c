#include "mutator/steps/edits/change.h"

static bool wrap_value(struct step_context *cx, struct inst *site)
{
    struct change change;
    if (!change_open_use(&change, cx, pick_operand(cx, site, NULL)) ||
        !change_computes_with(&change, change.old->type))
        return false;
    struct inst *value = change_write_operation(&change, ARGS(ID(change.old)));
    if (!value)
        return false;
    while (writer_has_room(&change.w) && one_in(cx, 3)) {
        struct inst *outer = change_write_operation(&change, ARGS(ID(value)));
        value = outer ? outer : value;
    }
    return change_finish(&change, value, demand_unbounded(change.demand));
}

const struct step step_wrap_value = {
    .summary = "Replaces an operand by a new expression of it.",
    .level = LEVEL_VALID,
    .effect = EFFECT_GROWS,
    .weight = 18,
    .sites = site_has_free_operands,
    .apply = wrap_value,
};
