#include "mutator/edit/remove.h"
#include "mutator/steps/shapes/unused.h"

static bool remove_unused_interface(struct step_context *cx, struct inst *site)
{
    struct inst *inst = operand(site, 0);
    if ((inst->op != SpvOpVariable && inst->op != SpvOpTypeStruct) || inst->block ||
        !annotation_names(inst, UNUSED_NAME) || !is_only_in_interfaces(inst))
        return false;

    interfaces_remove(cx->module, inst);
    remove_with_operands(cx->module, inst);
    return true;
}

const struct step step_remove_unused_interface = {
    .summary = "Removes an unused buffer, input or output that a step has added.",
    .effect = EFFECT_SHRINKS,
    .scope = SCOPE_GLOBAL,
    .weight = 2,
    .sites = site_is_name,
    .apply = remove_unused_interface,
};
