#include "mutator/steps/hints/expect_assume.h"

/* The condition of the one branch that leads to the block, if there is such. */
static struct known_condition condition_on_entry(const struct block *block)
{
    const struct use *edge = NULL;
    if (block_is_crowded(block))
        return (struct known_condition){0};
    foreach_use (use, block->label) {
        if (use_is_edge(use) && edge)
            return (struct known_condition){0};
        edge = use_is_edge(use) ? use : edge;
    }
    if (!edge || edge->user->op != SpvOpBranchConditional || block->function->opaque)
        return (struct known_condition){0};
    struct inst *value = operand(edge->user, 0);
    bool is_usable = value->type->op == SpvOpTypeBool && value_is_plain(value);
    return (struct known_condition){is_usable ? value : NULL, use_index(edge) == 1};
}

static bool assume_true(struct step_context *cx, struct inst *site)
{
    if (!inst_is_insertion_point(site) || !may_require(cx, EXPECT_ASSUME))
        return false;

    require(cx->module, EXPECT_ASSUME);
    struct builder b = builder_before(site);
    struct known_condition known = condition_on_entry(site->block);
    if (!known.value || !value_is_available(known.value, &b))
        known = pick_known_condition(cx, &b);
    if (!known.truth)
        known.value = build(&b, SpvOpLogicalNot, known.value->type, ID(known.value));
    build(&b, SpvOpAssumeTrueKHR, NULL, ID(known.value));
    return true;
}

const struct step step_assume_true = {
    .summary = "Adds OpAssumeTrueKHR on the condition that led to a block, or on a known one.",
    .effect = EFFECT_GROWS,
    .weight = 1,
    .apply = assume_true,
};
