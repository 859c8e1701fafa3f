#include "mutator/steps/edits/change.h"

static bool change_operation(struct step_context *cx, struct inst *site)
{
    struct change change;
    if (!change_open_result(&change, cx, site) || !change_computes_with(&change, site->type))
        return false;
    struct inst *value = change_write_operation(&change, args_of(cx->module, site, 0));
    return value && change_finish(&change, value, change.demand);
}

const struct step step_change_operation = {
    .summary = "Replaces an operation by another on the same operands, with any guards it needs.",
    .level = LEVEL_VALID,
    .effect = EFFECT_GROWS,
    .weight = 20,
    .sites = site_has_rule,
    .apply = change_operation,
};
