#include "mutator/steps/shapes/debug_info.h"

static bool may_be_debug_info(const struct inst *inst)
{
    return inst->op == SpvOpExtInst || inst->op == SpvOpExtInstImport || inst->op == SpvOpString ||
           inst->op == SpvOpSource || inst->op == SpvOpModuleProcessed || inst_is_line(inst);
}

static bool remove_debug_info(struct step_context *cx, struct inst *site)
{
    if (!debug_is_needless(site))
        return false;
    debug_remove(cx->module, site);
    return true;
}

const struct step step_remove_debug_code = {
    .summary = "Removes a line, scope or other debug instruction from a block.",
    .effect = EFFECT_SHRINKS,
    .weight = 6,
    .sites = may_be_debug_info,
    .apply = remove_debug_info,
};

const struct step step_remove_debug_declaration = {
    .summary = "Removes a source, string or other debug declaration that nothing refers to.",
    .effect = EFFECT_SHRINKS,
    .scope = SCOPE_GLOBAL,
    .weight = 2,
    .sites = may_be_debug_info,
    .apply = remove_debug_info,
};
