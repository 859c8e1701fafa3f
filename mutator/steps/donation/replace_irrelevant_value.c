#include "mutator/analysis/irrelevance.h"
#include "mutator/steps/step.h"

static bool replace_irrelevant_value(struct step_context *cx, struct inst *site)
{
    struct use *use = pick_operand(cx, site, NULL);
    if (!use || !use_is_irrelevant(use))
        return false;

    struct builder b = builder_before_use(use);
    struct inst *value = pick_value(cx, &b, use->value->type);
    if (value == use->value)
        return false;
    use_replace(use, value);
    return true;
}

const struct step step_replace_irrelevant_value = {
    .summary = "Replaces an operand that cannot affect the outcome by any other value.",
    .covers = "replace_irrelevant_id",
    .effect = EFFECT_GROWS,
    .weight = 4,
    .sites = site_has_free_operands,
    .apply = replace_irrelevant_value,
};
