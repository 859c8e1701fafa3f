#include "mutator/steps/step.h"

enum {
    MOST_SOURCES = 16
};

static bool phi_synonym(struct step_context *cx, struct inst *site)
{
    struct use *use = pick_operand(cx, site, NULL);
    if (!use)
        return false;
    struct block *block = use_block(use);
    if (use->value->block == block || block->function->opaque || block_is_crowded(block))
        return false;
    block_list sources = block_predecessors(block);
    if (sources.count == 0 || sources.count > MOST_SOURCES)
        return false;

    struct args args = args_new(cx->module, sources.count * 2);
    for (uint32_t i = 0; i < sources.count; i++) {
        struct builder end = builder_before(sources.at[i]->last);
        args_add(&args, ID(pick_synonym(cx, &end, use->value)));
        args_add(&args, ID(sources.at[i]->label));
    }
    struct builder b = builder_after(block->label);
    return route_use(cx, use, build_args(&b, SpvOpPhi, use->value->type, args));
}

const struct step step_phi_synonym = {
    .summary = "Routes a value through a phi whose every source is equal to it.",
    .covers = "add_opphi_synonym",
    .effect = EFFECT_GROWS,
    .weight = 6,
    .sites = site_has_free_operands,
    .apply = phi_synonym,
};
