#include "mutator/steps/control_flow/case_test.h"

#include "mutator/steps/control_flow/selection.h"

bool value_is_selector(const struct inst *value)
{
    return value_is_plain(value) && value->type->op == SpvOpTypeInt &&
           type_width(value->type) == 32;
}

static bool add_literal(struct case_test *test, struct inst *selector, const struct inst *constant)
{
    uint64_t bits;
    if (!constant_integer(constant, &bits) || !value_is_selector(selector) ||
        (test->selector && test->selector != selector) || test->count == MOST_TESTED_CASES)
        return false;
    for (uint32_t i = 0; i < test->count; i++)
        if (test->literals[i] == (uint32_t)bits)
            return false;
    test->selector = selector;
    test->literals[test->count++] = (uint32_t)bits;
    return true;
}

/* Reads `x == a || x == b`, or with `differs`, `x != a && x != b`. */
static bool read_condition(struct case_test *test, const struct inst *condition, bool differs,
                           uint32_t depth)
{
    if (condition->flags & INST_DECORATED || depth == MOST_TESTED_CASES)
        return false;
    if (condition->op == (differs ? SpvOpLogicalAnd : SpvOpLogicalOr))
        return read_condition(test, operand(condition, 0), differs, depth + 1) &&
               read_condition(test, operand(condition, 1), differs, depth + 1);
    return condition->op == (differs ? SpvOpINotEqual : SpvOpIEqual) &&
           (add_literal(test, operand(condition, 0), operand(condition, 1)) ||
            add_literal(test, operand(condition, 1), operand(condition, 0)));
}

/* Cases share no code, and a break from inside one could no longer reach an outer switch's end. */
static bool edge_suits_switch(const struct case_test *test, const struct block *header,
                              const struct block *source, const struct block *target)
{
    const struct block *loop = header->nest.loop;
    if (target->mark == header->mark)
        return target != header &&
               (source == header || !block_is_reachable(source) ||
                dominates(test->matched, source) == dominates(test->matched, target));
    return target == merge_block_of(header) ||
           (source != header && loop &&
            (target == merge_block_of(loop) || target == continue_target_of(loop)));
}

bool case_test_read(struct block *header, const struct block *switch_end, struct case_test *test)
{
    const struct inst *branch = header->last;
    if (branch->op != SpvOpBranchConditional || !block_merge(header) ||
        block_is_loop_header(header) || header->function->opaque ||
        !module_is_shader(block_module(header)))
        return false;
    const struct inst *condition = operand(branch, 0);
    bool differs = condition->op == SpvOpINotEqual || condition->op == SpvOpLogicalAnd;
    *test = (struct case_test){.matched = operand(branch, differs ? 2 : 1)->block,
                               .other = operand(branch, differs ? 1 : 2)->block};
    /* As a switch, a known choice could no longer be folded away. */
    if (test->matched == test->other || branch_known_target(branch) ||
        !read_condition(test, condition, differs, 0))
        return false;

    dominance_of(header); /* to make it later would wipe the marks */
    block_list blocks = construct_blocks(header);
    for (uint32_t i = 0; i < blocks.count; i++)
        foreach_successor (target, blocks.at[i])
            if ((target != switch_end || i == 0) &&
                !edge_suits_switch(test, header, blocks.at[i], target))
                return false;
    return construct_may_regroup(blocks, test->selector);
}

void case_test_add_cases(const struct case_test *test, struct args *args)
{
    for (uint32_t i = 0; i < test->count; i++) {
        args_add(args, LITERAL(test->literals[i]));
        args_add(args, ID(test->matched->label));
    }
}
