#include "mutator/steps/step.h"

static bool is_copy_memory(const struct inst *inst)
{
    return inst->op == SpvOpCopyMemory;
}

static bool expand_copy_memory(struct step_context *cx, struct inst *site)
{
    struct inst *target = operand(site, 0);
    struct inst *source = operand(site, 1);
    struct inst *type = type_pointee(source->type);
    if (site->word_count > 2 || !type || !type_is_plain(type) || type_pointee(target->type) != type)
        return false;

    struct builder b = builder_before(site);
    inst_rewrite(cx->module, site, SpvOpStore, ARGS(ID(target), ID(build_load(&b, source))));
    return true;
}

const struct step step_expand_copy_memory = {
    .summary = "Turns OpCopyMemory into a load and a store.",
    .covers = "replace_copy_memory_with_load_store",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = is_copy_memory,
    .apply = expand_copy_memory,
};
