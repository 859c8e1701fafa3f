#include "mutator/analysis/uniformity.h"
#include "mutator/steps/edits/change.h"

static bool has_literal_indices(const struct inst *inst)
{
    return inst->op == SpvOpCompositeExtract || inst->op == SpvOpCompositeInsert ||
           inst->op == SpvOpVectorShuffle;
}

/* Another index for word `at` that leads to the same type; the old one if there is none. */
static uint32_t pick_other_index(struct step_context *cx, const struct inst *site, uint32_t first,
                                 uint32_t at)
{
    uint32_t old = site->words[at];
    if (site->op == SpvOpVectorShuffle)
        return pick_below(cx,
                          type_lanes(operand(site, 0)->type) + type_lanes(operand(site, 1)->type));
    const struct inst *type = operand(site, first - 1)->type;
    for (uint32_t i = first; type && i < at; i++)
        type = type_member(type, site->words[i]);
    uint32_t count = type ? type_member_count(type) : 0;
    if (count < 2 || old >= count)
        return old;
    uint32_t index = (old + 1 + pick_below(cx, count - 1)) % count;
    return type_member(type, index) == type_member(type, old) ? index : old;
}

static bool change_index(struct step_context *cx, struct inst *site)
{
    uint32_t first = site->op == SpvOpCompositeExtract ? 1 : 2;
    if (site->word_count <= first)
        return false;
    uint32_t at = first + pick_below(cx, site->word_count - first);
    uint32_t index = pick_other_index(cx, site, first, at);
    struct influence influence;
    if (index == site->words[at] || !result_may_change(cx, site, &influence))
        return false;
    /* A member that was left out may be undefined. */
    foreach_operand (use, site)
        if (!value_is_plain(use->value) ||
            (influence.needs_sure && !value_may_decide_branch(use->value, site->block)))
            return false;
    influence_drop_facts(&influence);
    site->words[at] = index;
    return true;
}

const struct step step_change_index = {
    .summary = "Changes which member an extract, insert or shuffle takes.",
    .level = LEVEL_VALID,
    .effect = EFFECT_KEEPS_SIZE,
    .weight = 6,
    .sites = has_literal_indices,
    .apply = change_index,
};
