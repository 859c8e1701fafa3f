#include "mutator/steps/step.h"

static bool compact_ids(struct step_context *cx, struct inst *site)
{
    enum {
        FEWEST_GAPS = 32
    };
    struct module *module = cx->module;
    uint32_t gaps = module->bound - 1 - module->id_count;
    if (module->opaque || gaps < FEWEST_GAPS || gaps < module->bound / 4)
        return false;

    module->bound = 1;
    foreach_inst_in_module (inst, module)
        if (inst->id)
            inst->words[-1] = inst->id = module->bound++;
    foreach_inst_in_module (inst, module) {
        if (op_has(inst->op, OP_HAS_TYPE))
            inst->words[1 - inst->lead] = inst->type->id;
        foreach_operand (use, inst)
            inst->words[use_index(use)] = use->value->id;
    }
    intern_forget(module);
    return true;
}

const struct step step_compact_ids = {
    .summary = "Closes the gaps between ids, once they are a quarter of the bound.",
    .effect = EFFECT_SHRINKS,
    .scope = SCOPE_MODULE,
    .weight = 3,
    .apply = compact_ids,
};
