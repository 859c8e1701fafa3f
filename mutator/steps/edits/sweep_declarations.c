#include "mutator/edit/remove.h"
#include "mutator/steps/edits/prune.h"

enum {
    STRETCH = 32
};

static bool is_type_or_constant(const struct inst *inst)
{
    return inst->op >= SpvOpTypeVoid && inst->op <= SpvOpSpecConstantOp;
}

/* Edits and removed functions leave more of them behind than one a step could clear. */
static bool sweep_declarations(struct step_context *cx, struct inst *site)
{
    struct module *module = cx->module;
    inst_list work = {0};
    for (uint32_t i = 0; i < STRETCH && site->section == SECTION_DECLARATIONS;
         i++, site = site->prev)
        if (inst_is_needless(site))
            list_push(module->scratch, &work, site);
    prune_unneeded(module, work);
    return work.count > 0;
}

const struct step step_sweep_declarations = {
    .summary = "Removes all the unused types and constants of a stretch.",
    .level = LEVEL_VALID,
    .effect = EFFECT_SHRINKS,
    .scope = SCOPE_GLOBAL,
    .weight = 8,
    .sites = is_type_or_constant,
    .apply = sweep_declarations,
};
