#include "mutator/steps/control_flow/selection.h"
#include "mutator/steps/step.h"

enum {
    MOST_TRIES = 8
};

/* An edge between dead blocks may be the very one that makes a phi equal to its synonyms. */
static bool edge_is_dead(const struct block *source, const struct block *target)
{
    const struct block *taken = branch_known_target(source->last);
    return (source->dead && !target->dead) || (taken && taken != target) ||
           !block_is_reachable(source);
}

static bool replace_dead_phi_entry(struct step_context *cx, struct inst *site)
{
    if (!value_is_plain(site) || site->flags & INST_PINNED)
        return false;
    uint32_t entries = site->word_count / 2;
    uint32_t first = pick_below(cx, entries);
    for (uint32_t i = 0; i < entries && i < MOST_TRIES; i++) {
        struct use *use = &site->operands[(size_t)((first + i) % entries) * 2];
        const struct block *source = use_block(use);
        if (!edge_is_dead(source, site->block))
            continue;
        struct builder b = builder_before_use(use);
        uint32_t edits = cx->module->edits;
        struct inst *value = block_is_reachable(source) ? pick_value(cx, &b, site->type)
                                                        : pick_constant(cx, site->type);
        if (value == use->value && edits == cx->module->edits)
            continue;
        use_replace(use, value);
        return true;
    }
    return false;
}

const struct step step_replace_dead_phi_entry = {
    .summary = "Changes the value that a phi takes from an edge that is never taken.",
    .covers = "replace_opphi_id_from_dead_predecessor",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = site_is_phi,
    .apply = replace_dead_phi_entry,
};
