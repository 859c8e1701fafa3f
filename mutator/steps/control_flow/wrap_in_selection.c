#include "mutator/edit/blocks.h"
#include "mutator/steps/step.h"

enum {
    MOST_WRAPPED = 24,
    PHI_WORDS = 10,
    PHI_IDS = 2
};

/* Walks on from `start` at the same level of nesting, stepping over whole constructs. */
static struct inst *pick_end(struct step_context *cx, struct inst *start)
{
    struct inst *end = start;
    for (uint32_t count = 1 + pick_below(cx, MOST_WRAPPED); count; count--) {
        struct block *block = end->block;
        if (end != block->last)
            end = end->next;
        else if (block_merge(block))
            end = merge_block_of(block)->label;
        else if (end->op == SpvOpBranch)
            end = operand(end, 0);
    }
    while (!inst_is_insertion_point(end) && end != end->block->last)
        end = end->next;
    return end;
}

static bool can_wrap(struct step_context *cx, struct inst *start, struct inst *end)
{
    if (!block_is_reachable(end->block) || !can_split_before(end))
        return false;
    struct growth growth = {.blocks = 2, .nesting = 1};
    if (start->block == end->block)
        return inst_precedes(start, end) && may_grow(cx, start->block, growth);

    block_list region = closed_region(start->block, end->block);
    uint32_t depth = nest_of(start->block)->depth;
    for (uint32_t i = 0; i < region.count; i++)
        if (nest_of(region.at[i])->depth >= depth + growth.nesting)
            growth.nesting = nest_of(region.at[i])->depth - depth + 1;
    return region.count && dominates(start->block, end->block) &&
           may_grow(cx, start->block, growth);
}

static bool escapes(const struct use *use, uint32_t region_mark)
{
    return use->user->block && use->user->block->mark != region_mark;
}

/* The values that code after the region uses. False if a phi cannot carry one of them there. */
static bool find_escaping(block_list region, inst_list *values)
{
    for (uint32_t i = 0; i < region.count; i++) {
        foreach_inst (inst, region.at[i]) {
            bool is_used_later = false;
            foreach_use (use, inst) {
                if (inst->op == SpvOpLabel || !escapes(use, inst->block->mark))
                    continue;
                if (!value_is_plain(inst) || !block_is_reachable(use_block(use)))
                    return false;
                is_used_later = true;
            }
            if (is_used_later)
                list_push(block_module(inst->block)->scratch, values, inst);
        }
    }
    return region.count > 0;
}

static void carry_through_phi(struct step_context *cx, struct inst *value, const struct block *head,
                              const struct block *last, const struct block *tail)
{
    struct builder b = builder_after(tail->label);
    struct inst *phi = build(&b, SpvOpPhi, value->type, ID(value), ID(last->label),
                             ID(constant_null(cx->module, value->type)), ID(head->label));
    foreach_use (use, value)
        if (use->user != phi && escapes(use, last->mark))
            use_replace(use, phi);
    facts_record_equal(cx->module, value, phi);
}

static bool wrap_in_selection(struct step_context *cx, struct inst *site)
{
    if (!can_split_before(site))
        return false;
    struct inst *end = pick_end(cx, site);
    if (!can_wrap(cx, site, end))
        return false;

    struct block *head = split_before(site);
    struct block *last = split_before(end);
    struct block *tail = end->block;
    struct inst *first = operand(head->last, 0);
    struct builder b = builder_before(head->last);
    struct known_condition condition = pick_known_condition(cx, &b);

    /* A switch with only a default needs no phis, so it can wrap anything. */
    inst_list values = {0};
    dominance_of(head); /* if it must be made again, that would wipe the region's marks */
    bool can_be_if = !one_in(cx, 4) && find_escaping(blocks_from(first->block, tail), &values);
    struct growth phis = {.words = values.count * PHI_WORDS, .ids = values.count * PHI_IDS};
    if (can_be_if && may_grow(cx, head, phis)) {
        for (uint32_t i = 0; i < values.count; i++)
            carry_through_phi(cx, values.at[i], head, last, tail);
        open_selection(head, tail, SpvOpBranchConditional,
                       known_branch(cx, condition, first, tail->label));
    } else {
        struct inst *selector = pick_synonym(cx, &b, constant_uint32(cx->module, 0));
        open_selection(head, tail, SpvOpSwitch, ARGS(ID(selector), ID(first)));
    }
    region_edited(head, tail);
    return true;
}

const struct step step_wrap_in_selection = {
    .summary = "Wraps code, whole constructs included, in an if or switch that always runs it.",
    .covers = "wrap_region_in_selection",
    .effect = EFFECT_GROWS,
    .weight = 8,
    .apply = wrap_in_selection,
};
