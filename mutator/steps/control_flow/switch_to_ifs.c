/* Each case becomes an if, whose merge block tests the next. The chain stays inside a switch with
 * only a default, so that breaks keep their target. */
#include "mutator/edit/blocks.h"
#include "mutator/steps/control_flow/case_test.h"
#include "mutator/steps/control_flow/selection.h"
#include "mutator/steps/step.h"

enum {
    MOST_CASES = 12,
    TEST_WORDS = 14, /* a constant, a comparison and a logical operation */
    IF_WORDS = 20,
};

struct arm {
    struct block *first;
    struct inst *fall_in; /* the OpBranch by which another arm falls through to it */
    struct arm *next;     /* the one that it falls through to */
};

struct arms {
    struct arm at[MOST_CASES + 1];
    uint32_t count;
};

static bool add_arm(struct arms *arms, struct block *first, const struct block *header)
{
    for (uint32_t i = 0; i < arms->count; i++)
        if (arms->at[i].first == first)
            return true;
    struct arm *arm = &arms->at[arms->count++];
    *arm = (struct arm){first};
    foreach_use (use, first->label) {
        struct inst *user = use->user;
        if (user == header->last || user->op == SpvOpPhi)
            continue;
        if (arm->fall_in || user->op != SpvOpBranch || block_merge(user->block) ||
            nest_of(user->block)->header != header)
            return false;
        arm->fall_in = user;
    }
    return nest_of(first)->header == header && !block_starts_with_phi(first);
}

static bool find_arms(const struct block *header, struct arms *arms)
{
    foreach_successor (target, header)
        if (target != merge_block_of(header) && !add_arm(arms, target, header))
            return false;
    for (struct arm *to = arms->at; to < arms->at + arms->count; to++) {
        if (!to->fall_in)
            continue;
        struct arm *from = arms->at;
        while (from < arms->at + arms->count && !dominates(from->first, to->fall_in->block))
            from++;
        if (from == arms->at + arms->count || from == to || from->next)
            return false;
        from->next = to;
    }
    uint32_t chained = 0; /* a cycle has no start */
    for (const struct arm *start = arms->at; start < arms->at + arms->count; start++)
        for (const struct arm *arm = start; arm && !start->fall_in; arm = arm->next)
            chained++;
    return chained && chained == arms->count;
}

/* Whether the switch goes straight to `target`. */
static struct inst *build_test(struct builder *b, const struct inst *branch,
                               const struct block *target)
{
    bool is_default = operand(branch, 1) == target->label;
    struct inst *selector = operand(branch, 0);
    struct inst *boolean = type_bool(b->module);
    struct inst *test = NULL;
    for (uint32_t i = 2; i < branch->word_count; i += 2) {
        if ((operand(branch, i + 1) == target->label) == is_default)
            continue;
        struct inst *literal = constant_splat(b->module, selector->type, branch->words[i]);
        struct inst *one =
            build(b, is_default ? SpvOpINotEqual : SpvOpIEqual, boolean, ID(selector), ID(literal));
        test = test ? build(b, is_default ? SpvOpLogicalAnd : SpvOpLogicalOr, boolean, ID(test),
                            ID(one))
                    : one;
    }
    return test ? test : constant_bool(b->module, true);
}

/* With two targets, and no break from a nested construct, the switch itself can be the if. */
static bool is_plain_choice(const struct block *header, const struct arms *arms, bool can_skip)
{
    if (arms->count + can_skip != 2 || arms->at[0].fall_in || arms->at[0].next)
        return false;
    foreach_use (use, merge_block_of(header)->label) {
        const struct block *source = use->user->block;
        if (use_is_edge(use) && source != header &&
            (block_merge(source) || source->nest.header != header))
            return false;
    }
    return true;
}

static void build_choice(struct step_context *cx, struct inst *branch)
{
    struct inst *other = operand(branch, 1);
    uint32_t index = 3;
    while (operand(branch, index) == other)
        index += 2;
    struct builder b = builder_before(branch);
    struct inst *test = build_test(&b, branch, operand(branch, index)->block);
    inst_rewrite(cx->module, branch, SpvOpBranchConditional,
                 ARGS(ID(test), ID(operand(branch, index)), ID(other)));
}

/* Ends the cursor's block with an if, and moves to its merge block. */
static void build_if(struct builder *b, struct inst *test, const struct arm *arm)
{
    struct builder end = *b;
    const struct block *next = build_block(b);
    build(&end, SpvOpSelectionMerge, NULL, ID(next->label), LITERAL(SpvSelectionControlMaskNone));
    build(&end, SpvOpBranchConditional, NULL, ID(test), ID(arm->first->label), ID(next->label));
    if (arm->next)
        use_replace(&arm->next->fall_in->operands[0], next->label);
}

static void build_chain(struct block *header, const struct arms *arms, bool can_skip)
{
    struct inst *branch = header->last;
    struct builder b = builder_before(branch);
    const struct block *first = build_block(&b);
    uint32_t left = arms->count;
    for (const struct arm *start = arms->at; start < arms->at + arms->count; start++) {
        struct inst *fallen = NULL; /* who passed the last test and is still here, falls through */
        for (const struct arm *arm = start; arm && !start->fall_in; arm = arm->next) {
            if (!--left && !can_skip) {
                build(&b, SpvOpBranch, NULL, ID(arm->first->label));
                break;
            }
            struct inst *test = build_test(&b, branch, arm->first);
            fallen = fallen ? build(&b, SpvOpLogicalOr, test->type, ID(fallen), ID(test)) : test;
            build_if(&b, fallen, arm);
        }
    }
    if (can_skip) {
        build(&b, SpvOpBranch, NULL, ID(merge_block_of(header)->label));
        phis_rename_source(header->label, b.after->block->label);
    }
    inst_rewrite(b.module, branch, SpvOpSwitch, ARGS(ID(operand(branch, 0)), ID(first->label)));
    function_flow_edited(header->function);
}

static bool switch_to_ifs(struct step_context *cx, struct inst *site)
{
    struct block *header = site->block;
    struct inst *branch = header->last;
    uint32_t cases = branch->word_count / 2U - 1;
    struct arms arms = {0};
    if (branch->op != SpvOpSwitch || site != block_merge(header) || cases == 0 ||
        cases > MOST_CASES || branch->word_count % 2 || header->function->opaque ||
        !value_is_selector(operand(branch, 0)) || !module_is_shader(cx->module) ||
        block_is_crowded(merge_block_of(header)) || !find_arms(header, &arms))
        return false;
    bool can_skip = false;
    foreach_successor (target, header)
        can_skip |= target == merge_block_of(header);
    block_list blocks = construct_blocks(header);
    struct growth growth = {.words = 2 * cases * TEST_WORDS + arms.count * IF_WORDS,
                            .ids = 6 * cases + 2 * arms.count,
                            .blocks = arms.count + 1};
    for (uint32_t i = 0; i < blocks.count; i++)
        if (blocks.at[i]->nest.depth + 1 > header->nest.depth + growth.nesting)
            growth.nesting = blocks.at[i]->nest.depth + 1 - header->nest.depth;
    if (!construct_may_regroup(blocks, operand(branch, 0)) || !may_grow(cx, header, growth))
        return false;

    if (is_plain_choice(header, &arms, can_skip))
        build_choice(cx, branch);
    else if (arms.count + can_skip > 1 && may_grow_for_good(cx))
        build_chain(header, &arms, can_skip);
    else
        return false;
    return true;
}

const struct step step_switch_to_ifs = {
    .summary = "Turns a switch, with any fall-through, into a chain of ifs.",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .is_costly = true,
    .sites = site_is_selection_merge,
    .apply = switch_to_ifs,
};
