#include "mutator/steps/step.h"

#include <stdlib.h>

static int by_id(const void *a, const void *b)
{
    uint32_t left = (*(struct inst *const *)a)->id;
    uint32_t right = (*(struct inst *const *)b)->id;
    return (left > right) - (left < right);
}

static bool compact_ids(struct step_context *cx, struct inst *site)
{
    enum { FEWEST_GAPS = 32 };
    struct module *module = cx->module;
    uint32_t gaps = module->bound - 1 - module->id_count;
    if (module->opaque || gaps < FEWEST_GAPS || gaps < module->bound / 4)
        return false;

    /* Ids keep their order, so that none gets more digits in a marker. */
    inst_list defined = {0};
    foreach_inst_in_module (inst, module)
        if (inst->id)
            list_push(module->scratch, &defined, inst);
    if (defined.count)
        qsort(defined.at, defined.count, sizeof *defined.at, by_id);
    for (uint32_t i = 0; i < defined.count; i++)
        defined.at[i]->words[-1] = defined.at[i]->id = i + 1;
    module->bound = defined.count + 1;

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
