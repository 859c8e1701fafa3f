#include "mutator/edit/blocks.h"
#include "mutator/steps/step.h"

static void build_dead_end(struct step_context *cx, struct builder *b, const struct block *rejoin)
{
    struct inst *result = function_definition(rejoin->function)->type;
    uint32_t choice = nest_of(rejoin)->under_continue ? 0 : pick_below(cx, 8);
    if (choice == 7)
        build_args(b, SpvOpUnreachable, NULL, NO_ARGS);
    else if (choice == 6 && result->op == SpvOpTypeVoid)
        build_args(b, SpvOpReturn, NULL, NO_ARGS);
    else if (choice == 6 && type_is_plain(result))
        build(b, SpvOpReturnValue, NULL, ID(pick_constant(cx, result)));
    else
        build(b, SpvOpBranch, NULL, ID(rejoin->label));
}

static bool dead_block(struct step_context *cx, struct inst *site)
{
    if (!may_grow(cx, site->block, (struct growth){.blocks = 2, .nesting = 1}) ||
        !can_split_before(site))
        return false;

    struct block *head = split_before(site);
    struct block *tail = site->block;
    struct builder b = builder_before(head->last);
    struct known_condition condition = pick_known_condition(cx, &b);
    struct block *dead = build_block(&b);
    dead->dead = true;
    build_dead_end(cx, &b, tail);
    open_selection(head, tail, SpvOpBranchConditional,
                   known_branch(cx, condition, tail->label, dead->label));
    region_edited(head, tail);
    return true;
}

const struct step step_dead_block = {
    .summary =
        "Adds a branch that is never taken, to a block that rejoins, returns or is unreachable.",
    .covers = "add_dead_block",
    .effect = EFFECT_GROWS,
    .weight = 8,
    .apply = dead_block,
};
