#include "mutator/steps/values/exact_operations.h"

static bool recompute_from_synonyms(struct step_context *cx, struct inst *site)
{
    if (!operation_is_repeatable(site))
        return false;
    struct builder before = builder_before(site);
    struct args args = args_of(cx->module, site, 0);
    bool differs = false;
    foreach_operand (use, site) {
        struct inst *synonym = pick_synonym(cx, &before, use->value);
        args.at[use_index(use)] = ID(synonym);
        differs |= synonym != use->value;
    }
    if (!differs)
        return false;

    struct builder b = builder_after(site);
    return route_all_uses(cx, site, build_args(&b, site->op, site->type, args));
}

const struct step step_recompute_from_synonyms = {
    .summary = "Repeats an exact operation on synonyms of its operands, and uses that result.",
    .covers = "compute_data_synonym_fact_closure",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_is_pure,
    .apply = recompute_from_synonyms,
};
