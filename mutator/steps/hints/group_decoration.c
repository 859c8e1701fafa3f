#include "mutator/steps/shapes/relaxed.h"

static bool group_decoration(struct step_context *cx, struct inst *site)
{
    /* Steps cannot see through a group, so it hides only what none of them looks up. */
    struct module *module = cx->module;
    struct inst *target = operand(site, 0);
    SpvDecoration decoration = site->words[1];
    if ((decoration != SpvDecorationRelaxedPrecision && decoration != SpvDecorationNoContraction) ||
        !target->block || !site_is_pure(target) || target->synonyms ||
        target->flags & INST_PINNED || module->opaque)
        return false;

    struct inst *group = inst_create(module, SpvOpDecorationGroup, NULL, NO_ARGS);
    add_decoration(module, group, decoration);
    inst_place_in_section(module, group, SECTION_ANNOTATIONS);
    inst_add_global(module, SpvOpGroupDecorate, ARGS(ID(group), ID(target)));
    inst_remove(module, site);
    target->flags |= INST_PINNED | INST_NON_UNIFORM; /* as a parse would find */
    return true;
}

const struct step step_group_decoration = {
    .summary = "Gives a value its RelaxedPrecision or NoContraction through a decoration group.",
    .effect = EFFECT_GROWS,
    .scope = SCOPE_GLOBAL,
    .weight = 1,
    .sites = site_is_plain_decoration,
    .apply = group_decoration,
};
