#include "mutator/analysis/speculation.h"
#include "mutator/edit/blocks.h"
#include "mutator/steps/control_flow/case_test.h"
#include "mutator/steps/control_flow/selection.h"
#include "mutator/steps/step.h"

enum {
    MOST_CASES = 16,
    MOST_HOISTED = 12
};

/* The same value, or two loads of a variable that nothing changes before the switch. */
static bool is_same_selector(const struct inst *branch, const struct inst *value,
                             const struct block *inner)
{
    const struct inst *selector = operand(branch, 0);
    if (value == selector)
        return true;
    if (value->op != SpvOpLoad || value->block != inner || selector->op != SpvOpLoad ||
        operand(value, 0) != operand(selector, 0) || selector->flags & INST_DECORATED)
        return false;
    const struct inst *inst = block_merge(branch->block)->prev;
    for (uint32_t i = 0; i < MOST_CASES * MOST_HOISTED && inst != selector; i++, inst = inst->prev)
        if (inst->op != SpvOpLoad && !site_is_pure(inst))
            return false;
    return inst == selector;
}

/* A synonym in the default may hold only there. */
static bool can_hoist(const struct block *block)
{
    if (block->size > MOST_HOISTED)
        return false;
    for (const struct inst *inst = block->label->next; inst != block_merge(block);
         inst = inst->next)
        if (!inst_may_be_speculated(inst) || inst->synonyms)
            return false;
    return true;
}

/* The new cases must not repeat a literal, nor come between two that fall through. */
static bool can_add_cases(const struct inst *branch, const struct case_test *test)
{
    const struct block *merge = merge_block_of(branch->block);
    for (uint32_t i = 2; i + 1 < branch->word_count; i += 2) {
        for (uint32_t j = 0; j < test->count; j++)
            if (branch->words[i] == test->literals[j])
                return false;
        if (operand(branch, i + 1) == merge->label)
            continue;
        foreach_use (use, operand(branch, i + 1))
            if (use->user != branch && use->user->op != SpvOpPhi)
                return false;
    }
    return true;
}

/* An `else if` ends in an empty block that leads to the outer merge block. */
static bool only_forwards(const struct block *block, const struct block *merge)
{
    return block->size == 2 && block->last->op == SpvOpBranch &&
           operand(block->last, 0) == merge->label && !block_starts_with_phi(merge) &&
           block_is_reachable(block) && !(block->label->flags & INST_PINNED) &&
           block_closely_follows(merge, block);
}

static bool absorb_if_into_switch(struct step_context *cx, struct inst *site)
{
    struct block *header = site->block;
    struct inst *branch = header->last;
    if (branch->op != SpvOpSwitch || branch->word_count > 2 * MOST_CASES || !block_merge(header) ||
        !value_is_selector(operand(branch, 0)))
        return false;
    struct block *inner = operand(branch, 1)->block;
    struct block *merge = merge_block_of(header);
    struct case_test test;
    if (inner == header || nest_of(inner)->header != header || !block_is_plain_arm(inner) ||
        !case_test_read(inner, merge, &test) || !can_hoist(inner) ||
        !is_same_selector(branch, test.selector, inner) || !can_add_cases(branch, &test))
        return false;

    /* Where the inner merge block stays, it is the default, and the new case falls through. */
    struct block *join = merge_block_of(inner);
    bool drops_join = only_forwards(join, merge);
    if ((!drops_join && (join != test.other || !block_is_plain_arm(test.matched))) ||
        join == merge || block_starts_with_phi(test.matched) || block_starts_with_phi(test.other) ||
        !construct_may_regroup(construct_blocks(header), operand(branch, 0)))
        return false;

    while (inner->label->next != block_merge(inner))
        inst_move_after(inner->label->next, site->prev);
    struct args args = args_of(cx->module, branch, 2 * test.count);
    args.at[1] = ID(test.other->label);
    case_test_add_cases(&test, &args);
    inst_rewrite(cx->module, branch, SpvOpSwitch, args);
    remove_block(inner);
    if (drops_join) {
        inst_replace_uses(join->label, merge->label);
        remove_block(join);
    }
    function_flow_edited(header->function);
    return true;
}

const struct step step_absorb_if_into_switch = {
    .summary = "Makes a case of the if that starts a switch's default. It may fall through.",
    .effect = EFFECT_SHRINKS,
    .weight = 4,
    .is_costly = true,
    .sites = site_is_selection_merge,
    .apply = absorb_if_into_switch,
};
