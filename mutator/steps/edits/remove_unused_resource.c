#include "mutator/steps/edits/prune.h"

static bool may_be_resource(const struct inst *inst)
{
    return inst->op == SpvOpVariable || type_is_aggregate(inst) ||
           inst->op == SpvOpTypeRuntimeArray ||
           (inst->op >= SpvOpSpecConstantTrue && inst->op <= SpvOpSpecConstantOp);
}

/* The stages before and after this one count on its inputs and outputs. */
static bool variable_may_go(const struct inst *variable)
{
    if (!type_pointee(variable->type) || !is_only_in_interfaces(variable))
        return false;
    if (variable->words[0] == SpvStorageClassInput)
        return annotation_of_kind(variable, SpvDecorationBuiltIn);
    return variable->words[0] != SpvStorageClassOutput || variable_holds_results(variable);
}

static bool may_go(const struct inst *inst)
{
    if (inst_is_removed(inst) || inst->block || !may_be_resource(inst))
        return false;
    return inst->op == SpvOpVariable ? variable_may_go(inst)
                                     : inst_is_unused(inst) && !inst->synonyms &&
                                           !annotation_of_kind(inst, SpvDecorationBuiltIn);
}

static bool remove_unused_resource(struct step_context *cx, struct inst *site)
{
    struct module *module = cx->module;
    if (!(site->flags & INST_DECORATED) || !may_go(site) || module->opaque ||
        !module_is_shader(module) || module->features & FEATURE_LINKAGE)
        return false;
    /* Its types are decorated too, so they do not go by themselves. */
    while (site && may_go(site)) {
        struct inst *inner =
            site->op == SpvOpVariable ? type_pointee(site->type) : type_member(site, 0);
        interfaces_remove(module, site);
        prune_inst(module, site);
        site = inner;
    }
    return true;
}

const struct step step_remove_unused_resource = {
    .summary = "Removes a buffer, image, built-in input or specialization constant that is unused.",
    .level = LEVEL_VALID,
    .effect = EFFECT_SHRINKS,
    .scope = SCOPE_GLOBAL,
    .weight = 6,
    .sites = may_be_resource,
    .apply = remove_unused_resource,
};
