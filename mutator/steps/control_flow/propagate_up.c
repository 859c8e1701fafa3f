#include "mutator/analysis/speculation.h"
#include "mutator/steps/step.h"

enum {
    MOST_SOURCES = 8
};

/* What the value is on the edge from `source`, or NULL if only `block` computes it. */
static struct inst *value_on_edge(struct inst *value, const struct block *block,
                                  const struct block *source)
{
    if (value->block != block)
        return value;
    struct inst *entry = value->op == SpvOpPhi ? phi_value_from(value, source) : NULL;
    return entry && entry->type == value->type ? entry : NULL;
}

static bool can_compute_in(struct step_context *cx, const struct inst *inst,
                           const struct block *source, struct growth growth)
{
    foreach_operand (use, inst) {
        const struct inst *value = value_on_edge(use->value, inst->block, source);
        if (!value || !value_is_plain(value))
            return false;
    }
    return block_is_reachable(source) && may_grow(cx, source, growth);
}

static bool propagate_up(struct step_context *cx, struct inst *site)
{
    struct block *block = site->block;
    if (!can_recompute(site) || !inst_is_exact_and_total(site) || block->function->opaque ||
        block_is_crowded(block))
        return false;
    block_list sources = block_predecessors(block);
    struct growth growth = {.words = sources.count * (inst_length(site) + 2), .ids = sources.count};
    if (sources.count == 0 || sources.count > MOST_SOURCES)
        return false;
    for (uint32_t i = 0; i < sources.count; i++)
        if (!can_compute_in(cx, site, sources.at[i], growth))
            return false;

    struct args entries = args_new(cx->module, 2 * sources.count);
    for (uint32_t i = 0; i < sources.count; i++) {
        struct args args = args_of(cx->module, site, 0);
        foreach_operand (use, site)
            args.at[use_index(use)] = ID(value_on_edge(use->value, block, sources.at[i]));
        struct builder end = builder_before(sources.at[i]->last);
        args_add(&entries, ID(build_args(&end, site->op, site->type, args)));
        args_add(&entries, ID(sources.at[i]->label));
    }
    struct builder b = builder_after(block->label);
    struct inst *phi = build_args(&b, SpvOpPhi, site->type, entries);
    /* The original cannot stand in for a phi that precedes it, so the synonym is a later copy. */
    b = builder_after(site);
    return route_all_uses(cx, site, build(&b, SpvOpCopyObject, site->type, ID(phi)));
}

const struct step step_propagate_up = {
    .summary = "Computes a value in each predecessor of its block, and merges them with a phi.",
    .covers = "propagate_instruction_up",
    .effect = EFFECT_GROWS,
    .weight = 4,
    .sites = site_is_pure,
    .apply = propagate_up,
};
