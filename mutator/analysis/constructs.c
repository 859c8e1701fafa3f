#include "mutator/analysis/constructs.h"

#include "mutator/analysis/cfg.h"
#include "mutator/ir/constants.h"

enum {
    UNKNOWN_TRIPS = 16,
    MAX_TRIPS = 1024
};

/* A guess: a loop that leaves on a comparison with a constant counts up to that constant. */
static uint32_t estimate_trips(const struct block *loop)
{
    uint64_t trips = 0;
    foreach_use (exit, merge_block_of(loop)->label) {
        if (exit->user->op != SpvOpBranchConditional)
            continue;
        const struct inst *test = operand(exit->user, 0);
        if (test->op < SpvOpIEqual || test->op > SpvOpSLessThanEqual)
            continue;
        uint64_t bound;
        foreach_operand (side, test)
            if (constant_integer(side->value, &bound) && bound > trips)
                trips = bound;
    }
    if (trips == 0)
        return UNKNOWN_TRIPS;
    return trips < MAX_TRIPS ? (uint32_t)trips + 1 : MAX_TRIPS;
}

/* The first claim wins. A header claims its merge block and continue target before anything
 * inside it can branch to them. */
static void claim(block_list *work, struct block *block, const struct nest *nest)
{
    struct module *module = block_module(block);
    if (block->mark == module->last_mark)
        return;
    block->mark = module->last_mark;
    block->nest = *nest;
    list_push(module->scratch, work, block);
}

static struct nest enter_construct(block_list *work, struct block *header)
{
    struct nest inside = header->nest;
    claim(work, merge_block_of(header), &header->nest);
    inside.header = header;
    inside.depth++;
    if (!block_is_loop_header(header))
        return inside;

    if (!header->trips)
        header->trips = estimate_trips(header);
    inside.loop = header;
    inside.runs *= header->trips;
    inside.in_continue = false;
    struct nest continuing = inside;
    continuing.in_continue = continuing.under_continue = true;
    claim(work, continue_target_of(header), &continuing);
    return continue_target_of(header) == header ? continuing : inside;
}

static void spread(struct block *head, struct block *tail)
{
    block_list work = {0};
    uint32_t mark = module_new_mark(block_module(head));
    if (tail)
        tail->mark = mark;
    head->mark = mark;
    for (struct block *block = head; block; block = work.count ? work.at[--work.count] : NULL) {
        struct nest inside = block_merge(block) ? enter_construct(&work, block) : block->nest;
        foreach_successor (successor, block)
            claim(&work, successor, &inside);
    }
}

void constructs_compute(struct function *function)
{
    struct block *entry = function_entry(function);
    function->has_constructs = true;
    if (!entry)
        return;
    foreach_block (block, function)
        block->nest = (struct nest){0};
    entry->nest.runs = 1;
    spread(entry, NULL);
}

void constructs_after_region_edit(struct block *head, struct block *tail)
{
    if (head->function->has_constructs)
        spread(head, tail);
}
