#include "mutator/analysis/constructs.h"
#include "mutator/edit/blocks.h"
#include "mutator/edit/calls.h"
#include "mutator/steps/edits/prune.h"

/* Some constructs can only go whole, so a large one gets a look now and then. */
enum {
    MOST_BLOCKS = 512,
    LARGE_ONE_IN = 8
};

static bool is_merge(const struct inst *inst)
{
    return inst->op == SpvOpSelectionMerge || inst->op == SpvOpLoopMerge;
}

/* Without an early exit, the code after the construct would run where it did not. */
static bool may_lose_exit(struct influence *influence, const struct block *block,
                          const struct block *merge)
{
    struct inst *exit = block->last;
    struct inst *end = merge->last;
    if (!block_leads_nowhere(block) || block->dead || exit->op == SpvOpUnreachable)
        return true;
    if (merge->size != 2 || !inst_is_return(end))
        return false;
    if (end->op == SpvOpReturnValue) {
        influence_add_use(influence, end->operands);
        return inst_is_return(exit) && constant_is_literal(operand(end, 0));
    }
    const struct inst *entry = module_only_entry_point(influence->module);
    return inst_is_return(exit) ||
           (entry && operand(entry, 1) == function_definition(block->function));
}

static bool is_needed_after(const struct influence *influence, const struct inst *inst,
                            const struct block *merge)
{
    foreach_use (use, inst) {
        const struct block *reader = use->user->block;
        if (!influence_dooms(influence, reader) && (reader != merge || use->user->op != SpvOpPhi))
            return true;
    }
    return false;
}

static bool add_result(struct influence *influence, struct inst *value, inst_list *results)
{
    influence_add_value(influence, value);
    list_push(influence->module->scratch, results, value);
    return value_is_plain(value);
}

/* Finds the values that later code takes from the construct. */
static bool survey(struct influence *influence, const struct block *header,
                   const struct block *merge, inst_list *results)
{
    for (uint32_t i = 0; i < influence->doomed.count; i++) {
        struct block *block = influence->doomed.at[i];
        if (!may_lose_exit(influence, block, merge))
            return false;
        foreach_inst (inst, block) {
            if (inst != block->last)
                influence_add_removal(influence, inst);
            if (influence->has_failed || inst->typed_count ||
                (inst != block->label && is_needed_after(influence, inst, merge) &&
                 !add_result(influence, inst, results)))
                return false;
        }
    }
    foreach_phi (phi, merge)
        if (!add_result(influence, phi, results))
            return false;
    return true;
}

static void remove_blocks(struct module *module, block_list doomed, struct block *header,
                          struct block *merge)
{
    inst_list going = {0};
    foreach_phi (phi, merge)
        list_push(module->scratch, &going, phi);
    if (!block_is_loop_header(header))
        list_push(module->scratch, &going, block_merge(header));
    for (uint32_t i = 0; i < doomed.count; i++)
        foreach_inst (inst, doomed.at[i])
            if (inst != header->label && inst != header->last)
                list_push(module->scratch, &going, inst);

    prune_and_branch(module, going, header->last, SpvOpBranch, ARGS(ID(merge->label)));
    header->trips = 0;
    region_edited(header, merge);
}

static bool remove_construct(struct step_context *cx, struct inst *site)
{
    struct block *header = site->block;
    struct block *merge = merge_block_of(header);
    if (header->function->opaque || header == merge || !dominates(header, merge) ||
        merge->dead > header->dead || block_is_loop_header(merge))
        return false;
    nest_of(header);
    block_list blocks =
        construct_region(header, one_in(cx, LARGE_ONE_IN) ? MOST_BLOCKS : MAX_REGION_BLOCKS);
    if (!blocks.count)
        return false;
    /* A loop's header keeps only its label, so it counts among those that go. */
    bool keeps_header = site->op == SpvOpSelectionMerge;
    struct influence influence = {cx->module};
    influence_doom(&influence, (block_list){blocks.at + keeps_header, blocks.count - keeps_header});
    inst_list results = {0};
    if (!survey(&influence, header, merge, &results) || !influence_is_harmless(&influence) ||
        (cx->profile->keeps_demands && influence.changes_output))
        return false;

    influence_drop_facts(&influence);
    for (uint32_t i = 0; i < results.count; i++)
        prune_to_null(cx->module, results.at[i]);
    remove_blocks(cx->module, influence.doomed, header, merge);
    return true;
}

const struct step step_remove_construct = {
    .summary = "Removes a whole selection, switch or loop, with all that only it needs.",
    .level = LEVEL_VALID,
    .effect = EFFECT_SHRINKS,
    .weight = 20,
    .sites = is_merge,
    .apply = remove_construct,
};
