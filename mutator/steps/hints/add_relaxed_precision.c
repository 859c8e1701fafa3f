#include "mutator/steps/shapes/relaxed.h"

static bool add_relaxed_precision(struct step_context *cx, struct inst *site)
{
    if (!site->block->dead)
        return false;
    struct inst *value = site;
    if (!site_is_pure(site) || site->flags & INST_DECORATED || !relaxed_suits(cx->module, site)) {
        struct use *use = pick_operand(cx, site, relaxed_suits_type);
        if (!use || !use_block(use)->dead || !module_is_shader(cx->module))
            return false;
        struct builder b = builder_before_use(use);
        value = build(&b, SpvOpCopyObject, use->value->type, ID(use->value));
        use_replace(use, value);
    }
    add_decoration(cx->module, value, SpvDecorationRelaxedPrecision);
    return true;
}

const struct step step_add_relaxed_precision = {
    .summary = "Gives RelaxedPrecision to a number, or a copy of one, in a block that never runs.",
    .covers = "add_relaxed_decoration",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_has_free_operands,
    .apply = add_relaxed_precision,
};
