#include "mutator/steps/stretch.h"

#include "mutator/edit/blocks.h"

enum {
    MOST_STRIDES = 24,
    MOST_INSTRUCTIONS = 512,
};

struct inst *stretch_pick_end(struct step_context *cx, struct inst *start)
{
    struct inst *end = start;
    for (uint32_t count = 1 + pick_below(cx, MOST_STRIDES); count; count--) {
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

bool stretch_pick(struct step_context *cx, struct inst *start, struct stretch *stretch)
{
    if (!can_split_before(start))
        return false;
    struct inst *end = stretch_pick_end(cx, start);
    if (!block_is_reachable(end->block) || !can_split_before(end))
        return false;
    *stretch = (struct stretch){start, end, .repeats = 1};
    if (start->block == end->block)
        return inst_precedes(start, end);

    const struct nest *outer = nest_of(start->block);
    stretch->blocks = closed_region(start->block, end->block);
    for (uint32_t i = 0; i < stretch->blocks.count; i++) {
        const struct block *block = stretch->blocks.at[i];
        if (block->nest.depth > outer->depth + stretch->nesting)
            stretch->nesting = block->nest.depth - outer->depth;
        if (block_runs_per_call(block) > outer->runs * stretch->repeats)
            stretch->repeats = block_runs_per_call(block) / outer->runs;
    }
    return stretch->blocks.count && dominates(start->block, end->block);
}

/* A merge instruction goes with its branch. */
static struct inst *boundary_at(struct inst *inst)
{
    return builder_before(inst).after->next;
}

static bool list_instructions(struct stretch *stretch, uint32_t mark)
{
    const struct block *last = stretch->end->block;
    const struct inst *end = boundary_at(stretch->end);
    uint32_t blocks_left = stretch->blocks.count + 1;
    uint32_t looked = 0;
    bool is_inside = true;
    for (struct inst *inst = boundary_at(stretch->start); blocks_left; inst = inst->next) {
        if (inst == last->function->end || ++looked > MOST_INSTRUCTIONS)
            return false;
        if (inst->op == SpvOpLabel)
            is_inside = inst->block == last || inst->block->mark == mark;
        if (!is_inside)
            continue;
        if (inst != end)
            list_push(block_module(last)->scratch, &stretch->insts, inst);
        if (inst == end || inst == inst->block->last) {
            is_inside = false;
            blocks_left--;
        }
    }
    return true;
}

static bool contains(const struct stretch *stretch, const struct inst *inst, uint32_t mark)
{
    if (inst->block == stretch->start->block && inst_precedes(inst, boundary_at(stretch->start)))
        return false;
    return inst->block == stretch->end->block ? inst_precedes(inst, boundary_at(stretch->end))
                                              : inst->block->mark == mark;
}

bool stretch_survey(struct stretch *stretch)
{
    struct module *module = block_module(stretch->start->block);
    dominance_of(stretch->start->block); /* to make it later would wipe the marks */
    uint32_t mark = module_new_mark(module);
    for (uint32_t i = 0; i < stretch->blocks.count; i++)
        stretch->blocks.at[i]->mark = mark;
    if (!list_instructions(stretch, mark))
        return false;

    for (uint32_t i = 0; i < stretch->insts.count; i++) {
        struct inst *inst = stretch->insts.at[i];
        bool escapes = false;
        foreach_use (use, inst) {
            if (inst->op == SpvOpLabel || !use->user->block || contains(stretch, use->user, mark))
                continue;
            if (!stretch_can_carry(inst) || !block_is_reachable(use_block(use)))
                return false;
            escapes = true;
        }
        if (escapes)
            list_push(module->scratch, &stretch->escaping, inst);
    }
    return true;
}

struct stretch_cut stretch_cut_out(const struct stretch *stretch)
{
    struct stretch_cut cut = {.head = split_before(stretch->start)};
    cut.last = split_before(stretch->end);
    cut.tail = stretch->end->block;
    cut.first = operand(cut.head->last, 0)->block;
    dominance_of(cut.head); /* so that it is not made again, over the marks, during the edit */
    cut.last->mark = module_new_mark(block_module(cut.head));
    for (uint32_t i = 0; i < stretch->blocks.count; i++)
        stretch->blocks.at[i]->mark = cut.last->mark;
    return cut;
}

struct inst *stretch_carry(struct stretch_cut cut, struct inst *value, struct inst *other,
                           const struct block *bypass)
{
    struct builder b = builder_after(cut.tail->label);
    struct inst *phi = build(&b, SpvOpPhi, value->type, ID(value), ID(cut.last->label), ID(other),
                             ID(bypass->label));
    foreach_use (use, value)
        if (use->user != phi && use->user->block && use->user->block->mark != cut.last->mark)
            use_replace(use, phi);
    return phi;
}

/* A second call would multiply the cost of all that it reaches. Debug information may have to be
 * unique. */
bool inst_may_be_repeated(const struct inst *inst, struct growth *growth)
{
    growth->words += clone_words(inst);
    growth->ids += inst->id != 0;
    growth->blocks += inst->op == SpvOpLabel;
    return !(inst->flags & INST_PINNED) && inst->op != SpvOpFunctionCall &&
           inst->op != SpvOpVariable && !inst->typed_count &&
           (op_shape(inst->op)->tail != TAIL_EXTENDED || inst_is_glsl(inst));
}
