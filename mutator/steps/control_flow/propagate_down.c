#include "mutator/analysis/speculation.h"
#include "mutator/steps/control_flow/selection.h"
#include "mutator/steps/step.h"

enum {
    MOST_BLOCKS = 8,
    MOST_USES = 64,
};

static bool is_read_under(const struct use *use, const struct block *block)
{
    return use_accepts_any_value(use) && dominates(block, use_block(use));
}

static bool has_use_under(const struct inst *value, const struct block *block)
{
    uint32_t count = 0;
    bool found = false;
    foreach_use (use, value) {
        if (++count > MOST_USES)
            return false;
        found |= is_read_under(use, block);
    }
    return found;
}

static void take_over_uses(struct step_context *cx, struct inst *value, struct inst *copy)
{
    foreach_use (use, value)
        if (use->user != copy && is_read_under(use, copy->block))
            use_replace(use, copy);
    facts_record_equal(cx->module, value, copy);
}

/* The predecessors of the block's merge block, if a phi there would be used. */
static block_list sources_to_merge(struct step_context *cx, const struct inst *site)
{
    const struct block *header = site->block;
    if (!block_merge(header) || block_is_loop_header(header))
        return (block_list){0};
    const struct block *merge = merge_block_of(header);
    if (merge == header || !dominates(header, merge) || block_is_crowded(merge) ||
        !has_use_under(site, merge) || !may_grow(cx, merge, (struct growth){0}))
        return (block_list){0};
    block_list sources = block_predecessors(merge);
    for (uint32_t i = 0; i < sources.count; i++)
        if (i == MOST_BLOCKS || !block_is_reachable(sources.at[i]))
            return (block_list){0};
    return sources;
}

static bool propagate_down(struct step_context *cx, struct inst *site)
{
    struct block *block = site->block;
    if (!can_recompute(site) || !inst_is_exact_and_total(site) || block->function->opaque ||
        block->last->word_count > 2 * MOST_BLOCKS)
        return false;
    block_list sources = sources_to_merge(cx, site);
    block_list arms = {0};
    struct growth growth = {.words = MOST_BLOCKS * inst_length(site)};
    foreach_successor (arm, block)
        if (arm != block && block_is_plain_arm(arm) &&
            (sources.count || has_use_under(site, arm)) && may_grow(cx, arm, growth))
            list_push(cx->module->scratch, &arms, arm);
    if (!arms.count)
        return false;

    /* The phi comes first, so that each copy takes over its entries like any other use. */
    if (sources.count) {
        struct args entries = args_new(cx->module, 2 * sources.count);
        for (uint32_t i = 0; i < sources.count; i++) {
            args_add(&entries, ID(site));
            args_add(&entries, ID(sources.at[i]->label));
        }
        struct builder b = builder_after(merge_block_of(block)->label);
        take_over_uses(cx, site, build_args(&b, SpvOpPhi, site->type, entries));
    }
    for (uint32_t i = 0; i < arms.count; i++) {
        struct builder b = builder_after(arms.at[i]->label);
        take_over_uses(cx, site,
                       build_args(&b, site->op, site->type, args_of(cx->module, site, 0)));
    }
    return true;
}

const struct step step_propagate_down = {
    .summary = "Computes a value in the successors of its block, and merges them with a phi.",
    .covers = "propagate_instruction_down",
    .effect = EFFECT_GROWS,
    .weight = 4,
    .sites = site_is_pure,
    .apply = propagate_down,
};
