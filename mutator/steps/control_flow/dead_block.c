#include "mutator/edit/blocks.h"
#include "mutator/steps/control_flow/dead_exit.h"
#include "mutator/steps/step.h"

static bool dead_block(struct step_context *cx, struct inst *site)
{
    if (!may_grow(cx, site->block, (struct growth){.blocks = 2, .nesting = 1}) ||
        !can_split_before(site))
        return false;

    bool may_end = !nest_of(site->block)->under_continue;
    struct block *head = split_before(site);
    struct block *tail = site->block;
    struct builder b = builder_before(head->last);
    struct known_condition condition = pick_known_condition(cx, &b);
    struct block *dead = build_block(&b);
    dead->dead = true;
    build(&b, SpvOpBranch, NULL, ID(tail->label));
    if (may_end && one_in(cx, 4))
        end_dead_block_at_random(cx, dead);
    open_selection(head, tail, SpvOpBranchConditional,
                   known_branch(cx, condition, tail->label, dead->label));
    region_edited(head, tail);
    return true;
}

const struct step step_dead_block = {
    .summary = "Adds a branch that is never taken, to a block that rejoins or leaves the function.",
    .covers = "add_dead_block",
    .effect = EFFECT_GROWS,
    .weight = 8,
    .apply = dead_block,
};
