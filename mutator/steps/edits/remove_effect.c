#include "mutator/steps/edits/prune.h"

enum {
    OWN_OUTPUT_ONE_IN = 4 /* a module's own results are worth more than those that steps add */
};

static bool has_effect(const struct inst *inst)
{
    return inst_writes_memory(inst) || inst->op == SpvOpAtomicLoad ||
           inst->op == SpvOpFunctionCall || inst->op == SpvOpAssumeTrueKHR ||
           (inst->op == SpvOpExtInst && !inst_has_trait(inst, TRAIT_PURE));
}

/* Whether the variable is written elsewhere too; or, if `is_first`, all of it before the site. */
static bool has_other_write(struct module *module, const struct inst *variable, struct inst *site,
                            bool is_first)
{
    inst_list writes = writes_through(module, variable);
    for (uint32_t i = 0; i < writes.count; i++) {
        const struct inst *write = writes.at[i];
        if (write != site && !write->block->dead &&
            (!is_first || (operand(write, 0) == variable &&
                           value_is_available(write, &(struct builder){.after = site}))))
            return true;
    }
    return false;
}

static bool remove_effect(struct step_context *cx, struct inst *site)
{
    struct module *module = cx->module;
    if (site->op == SpvOpExtInst && !pointer_for_second_part(site))
        return false;
    struct inst *variable = inst_writes_memory(site) ? pointer_variable(operand(site, 0)) : NULL;
    /* What is read from an unset variable would make results undefined, and so of no use. */
    if (variable && variable_is_internal(variable) && inst_is_memory_write(site) &&
        variable->word_count < 2 && !has_other_write(module, variable, site, true))
        return false;
    if (variable && !variable_is_internal(variable) && !variable_holds_results(variable) &&
        !one_in(cx, OWN_OUTPUT_ONE_IN))
        return false;

    struct influence influence = {module};
    if (site->uses && !value_is_plain(site))
        return false;
    if (site->uses)
        influence_add_value(&influence, site);
    influence_add_removal(&influence, site);
    if (!influence_is_harmless(&influence) ||
        (cx->profile->keeps_demands && influence.changes_output &&
         !(variable && has_other_write(module, variable, site, false))))
        return false;

    influence_drop_facts(&influence);
    if (site->uses)
        prune_to_null(module, site);
    prune_inst(module, site);
    return true;
}

const struct step step_remove_effect = {
    .summary = "Removes a store, atomic, image write or call, with all that only it needs.",
    .level = LEVEL_VALID,
    .effect = EFFECT_SHRINKS,
    .weight = 40,
    .sites = has_effect,
    .apply = remove_effect,
};
