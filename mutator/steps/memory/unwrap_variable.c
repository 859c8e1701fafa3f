#include "mutator/steps/memory/relocation.h"

enum {
    MOST_USES = 32
};

/* The shortest of its uses, if they are all access chains. Collects them. */
static const struct inst *shortest_chain(const struct inst *variable, inst_list *chains)
{
    const struct inst *shortest = NULL;
    foreach_use (use, variable) {
        struct inst *chain = use->user;
        if (!inst_is_access_chain(chain) || use_index(use) != 0 || !chain->block ||
            chain->typed_count || chain->flags & (INST_DECORATED | INST_PINNED) ||
            chains->count == MOST_USES)
            return NULL;
        list_push(block_module(chain->block)->scratch, chains, chain);
        if (!shortest || chain->word_count < shortest->word_count)
            shortest = chain;
    }
    return shortest;
}

/* Whether `chain` leads to the fixed member that `path` does, or on into it. */
static bool follows(const struct inst *chain, const struct inst *path)
{
    for (uint32_t i = 1; i < path->word_count; i++)
        if (operand(chain, i) != operand(path, i) || operand(path, i)->op != SpvOpConstant)
            return false;
    /* Pointer types may have twins. */
    return chain->word_count > path->word_count || chain->type == path->type;
}

/* The variable takes a type that is there already, since shrinking may add no id. */
static bool unwrap_variable(struct step_context *cx, struct inst *site)
{
    inst_list chains = {0};
    const struct inst *path =
        site->word_count == 1 && pointer_own_variable(site) ? shortest_chain(site, &chains) : NULL;
    if (!path || !type_points_into(path->type, SpvStorageClassFunction))
        return false;
    for (uint32_t i = 0; i < chains.count; i++)
        if (!follows(chains.at[i], path))
            return false;

    uint32_t depth = path->word_count - 1U;
    inst_change_result_type(cx->module, site, path->type);
    for (uint32_t i = 0; i < chains.count; i++) {
        struct inst *chain = chains.at[i];
        if (chain->word_count > depth + 1) {
            inst_remove_operands(cx->module, chain, 1, depth);
        } else {
            inst_replace_uses(chain, site);
            inst_remove(cx->module, chain);
        }
    }
    return true;
}

const struct step step_unwrap_variable = {
    .summary = "Narrows a local variable to the one member of it that is used.",
    .effect = EFFECT_SHRINKS,
    .weight = 3,
    .sites = site_is_variable,
    .apply = unwrap_variable,
};
