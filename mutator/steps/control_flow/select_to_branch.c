#include "mutator/analysis/uniformity.h"
#include "mutator/edit/blocks.h"
#include "mutator/steps/step.h"

static bool is_select(const struct inst *inst)
{
    return inst->op == SpvOpSelect;
}

/* Either the head itself, or a new empty arm. */
static struct block *build_source(struct builder *b, struct block *head, const struct block *tail,
                                  bool has_arm)
{
    if (!has_arm)
        return head;
    struct block *arm = build_block(b);
    build(b, SpvOpBranch, NULL, ID(tail->label));
    return arm;
}

static bool select_to_branch(struct step_context *cx, struct inst *site)
{
    struct inst *condition = operand(site, 0);
    if (site->word_count != 3 || condition->type->op != SpvOpTypeBool || !value_is_plain(site) ||
        site->flags & INST_PINNED || operand(site, 1)->type != site->type ||
        operand(site, 2)->type != site->type || !value_may_decide_branch(condition, site->block) ||
        !can_split_before(site) ||
        !may_grow(cx, site->block, (struct growth){.blocks = 3, .nesting = 1}))
        return false;

    struct block *head = split_before(site);
    struct block *tail = site->block;
    struct builder b = builder_before(head->last);
    uint32_t arms = 1 + pick_below(cx, 3);
    const struct block *if_true = build_source(&b, head, tail, arms & 1);
    const struct block *if_false = build_source(&b, head, tail, arms & 2);
    inst_rewrite(
        cx->module, site, SpvOpPhi,
        ARGS(ID(operand(site, 1)), ID(if_true->label), ID(operand(site, 2)), ID(if_false->label)));
    open_selection(head, tail, SpvOpBranchConditional,
                   ARGS(ID(condition), ID((if_true == head ? tail : if_true)->label),
                        ID((if_false == head ? tail : if_false)->label)));
    region_edited(head, tail);
    return true;
}

const struct step step_select_to_branch = {
    .summary = "Turns an OpSelect whose condition is surely defined into a branch and a phi.",
    .covers = "replace_opselect_with_conditional_branch",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = is_select,
    .apply = select_to_branch,
};
