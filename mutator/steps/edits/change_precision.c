#include "mutator/steps/edits/change.h"

static bool change_precision(struct step_context *cx, struct inst *site)
{
    if (!type_is_made_of(site->type, SpvOpTypeFloat))
        return false;
    struct inst *note = annotation_of_kind(site, SpvDecorationRelaxedPrecision);
    note = note ? note : annotation_of_kind(site, SpvDecorationNoContraction);
    struct influence influence;
    if ((!note && type_width(site->type) != 32) || !result_may_change(cx, site, &influence))
        return false;
    influence_drop_facts(&influence);
    if (note)
        annotation_remove(cx->module, note);
    else
        add_decoration(cx->module, site, SpvDecorationRelaxedPrecision);
    return true;
}

const struct step step_change_precision = {
    .summary = "Relaxes a float operation, or takes RelaxedPrecision or NoContraction off it.",
    .level = LEVEL_VALID,
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = site_has_rule,
    .apply = change_precision,
};
