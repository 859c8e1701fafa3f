#include "mutator/analysis/check.h"

#include "mutator/analysis/available.h"
#include "mutator/analysis/cfg.h"
#include "mutator/analysis/cost.h"
#include "mutator/analysis/dominance.h"
#include "mutator/analysis/facts.h"
#include "mutator/ir/check.h"

#include <stdlib.h>

struct saved_block {
    struct block *block;
    struct block cached;
};

struct saved_function {
    struct function cached;
    LIST(struct saved_block) blocks;
};

static bool fault(struct problem *problem, const struct block *block, const char *what)
{
    return problem_set(problem, "block %u %s", block->label->id, what);
}

static int by_enter(const void *a, const void *b)
{
    uint64_t left = ((const struct saved_block *)a)->cached.dominance.enter;
    uint64_t right = ((const struct saved_block *)b)->cached.dominance.enter;
    return (left > right) - (left < right);
}

/* Rebuilds the tree from the cached numbers alone; it must be the fresh tree. */
static bool check_dominance(struct module *module, struct saved_function *saved,
                            struct problem *problem)
{
    LIST(const struct saved_block *) open = {0};
    uint64_t taken_until = 0;
    qsort(saved->blocks.at, saved->blocks.count, sizeof *saved->blocks.at, by_enter);
    for (uint32_t i = 0; i < saved->blocks.count; i++) {
        const struct block *block = saved->blocks.at[i].block;
        const struct dominance *cached = &saved->blocks.at[i].cached.dominance;
        if (cached->parent != immediate_dominator(block))
            return fault(problem, block, "has a stale dominator");
        if (!cached->parent)
            continue;
        while (open.count && open.at[open.count - 1]->cached.dominance.exit < cached->enter)
            open.count--;
        const struct saved_block *around = open.count ? open.at[open.count - 1] : NULL;
        if (cached->parent != (around ? around->block : &block->function->signature) ||
            (around && cached->exit > around->cached.dominance.exit) ||
            cached->enter < taken_until || cached->gap_end <= cached->enter ||
            cached->gap_end - 1 > cached->exit)
            return fault(problem, block, "has stale dominance numbers");
        taken_until = cached->gap_end;
        list_push(module->scratch, &open, &saved->blocks.at[i]);
    }
    return true;
}

static bool check_constructs(const struct saved_function *saved, struct problem *problem)
{
    for (uint32_t i = 0; i < saved->blocks.count; i++) {
        const struct nest *cached = &saved->blocks.at[i].cached.nest;
        const struct nest *fresh = nest_of(saved->blocks.at[i].block);
        if (cached->header != fresh->header || cached->loop != fresh->loop ||
            cached->depth != fresh->depth || cached->runs != fresh->runs ||
            cached->in_continue != fresh->in_continue ||
            cached->under_continue != fresh->under_continue)
            return fault(problem, saved->blocks.at[i].block, "has stale constructs");
    }
    return true;
}

static bool check_phis(const struct block *block, struct problem *problem)
{
    foreach_phi (phi, block) {
        block_list sources = block_predecessors(block);
        uint32_t mark = block_module(block)->last_mark;
        bool matches = phi->word_count == sources.count * 2;
        for (uint32_t i = 0; matches && i < phi->word_count; i += 2) {
            struct block *source = operand(phi, i + 1)->block;
            const struct inst *value = operand(phi, i);
            matches =
                source->mark == mark && (value->type == phi->type || value->flags & INST_FOREIGN);
            source->mark = 0;
        }
        if (!matches)
            return fault(problem, block, "has a phi that disagrees with its predecessors");
    }
    return true;
}

static bool check_definitions(struct block *block, struct problem *problem)
{
    foreach_inst (inst, block) {
        foreach_operand (use, inst) {
            const struct inst *value = use->value;
            if (!value->block || value->op == SpvOpFunction || value->op == SpvOpLabel)
                continue;
            struct block *reader = use_block(use);
            struct builder at = builder_after(inst->op == SpvOpPhi ? reader->last : inst->prev);
            if (block_is_reachable(reader) && !value_is_available(value, &at))
                return problem_set(problem, "id %u does not dominate its use by %s in block %u",
                                   value->id, op_name(inst->op), block->label->id);
        }
    }
    return true;
}

bool check_blocks(struct function *function, struct problem *problem)
{
    uint32_t position = function->signature.number = 0;
    dominance_compute(function);
    foreach_block (block, function)
        block->number = ++position;
    foreach_block (block, function) {
        if (block_is_reachable(block) && immediate_dominator(block)->number > block->number)
            return fault(problem, block, "comes before its dominator");
        if (!check_phis(block, problem) || !check_definitions(block, problem))
            return false;
    }
    return true;
}

static bool check_synonyms(const struct module *module, struct problem *problem)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < module->synonym_sets.count; i++) {
        const struct synonyms *set = module->synonym_sets.at[i];
        for (uint32_t j = 0; j < set->members.count; j++) {
            const struct inst *member = set->members.at[j];
            if (member->synonyms != set || member->type != set->members.at[0]->type)
                return problem_set(problem, "id %u is in the wrong set of synonyms", member->id);
            count += !inst_is_removed(member);
        }
    }
    return count == module->synonym_count || problem_set(problem, "a synonym is in no set");
}

static bool check_analyses(struct module *module, struct saved_function *saved,
                           struct problem *problem)
{
    foreach_function (function, module) {
        struct saved_function *old = &saved[function_index];
        if (function->frozen || !old->blocks.count)
            continue;
        if (!check_blocks(function, problem) ||
            (old->cached.has_dominance && !check_dominance(module, old, problem)) ||
            (old->cached.has_constructs && !check_constructs(old, problem)))
            return false;
    }
    struct cost cached = module->cost;
    cost_measure(module);
    const double rounding = 1e-9;
    if (cached.known && module->cost.instructions > cached.instructions * (1 + rounding))
        return problem_set(problem, "the cost is %.0f, above its bound of %.0f",
                           module->cost.instructions, cached.instructions);
    return true;
}

bool check_module(struct module *module, struct problem *problem)
{
    if (!check_lists(module, problem) || !check_synonyms(module, problem))
        return false;

    struct cost cost = module->cost;
    struct saved_function *saved =
        arena_zeroed(module->scratch, struct saved_function, module->functions.count);
    foreach_function (function, module) {
        saved[function_index].cached = *function;
        foreach_block (block, function)
            list_push(module->scratch, &saved[function_index].blocks,
                      ((struct saved_block){block, *block}));
        function->has_dominance = function->has_constructs = false;
    }
    bool sound = check_analyses(module, saved, problem);
    foreach_function (function, module) {
        const struct saved_function *old = &saved[function_index];
        *function = old->cached;
        for (uint32_t i = 0; i < old->blocks.count; i++)
            *old->blocks.at[i].block = old->blocks.at[i].cached;
    }
    module->cost = cost;
    return sound;
}
