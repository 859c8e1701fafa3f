#include "mutator/edit/remove.h"
#include "mutator/steps/shapes/unused.h"

static bool is_name(const struct inst *inst)
{
    return inst->op == SpvOpName;
}

static bool remove_unused_interface(struct step_context *cx, struct inst *site)
{
    struct inst *inst = operand(site, 0);
    if ((inst->op != SpvOpVariable && inst->op != SpvOpTypeStruct) || inst->block ||
        inst->typed_count || inst->flags & INST_PINNED || !annotation_names(inst, UNUSED_NAME))
        return false;
    foreach_use (use, inst)
        if (!site_is_entry_point(use->user) || use_index(use) == 1)
            return false;

    while (inst->uses)
        inst_remove_operands(cx->module, inst->uses->user, use_index(inst->uses), 1);
    remove_with_operands(cx->module, inst);
    return true;
}

const struct step step_remove_unused_interface = {
    .summary = "Removes an unused buffer, input or output that a step has added.",
    .effect = EFFECT_SHRINKS,
    .scope = SCOPE_GLOBAL,
    .weight = 2,
    .sites = is_name,
    .apply = remove_unused_interface,
};
