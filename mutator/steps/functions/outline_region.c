#include "mutator/steps/functions/outline_region.h"

#include "mutator/edit/blocks.h"
#include "mutator/edit/calls.h"
#include "mutator/steps/functions/signature.h"
#include "mutator/steps/stretch.h"

enum {

    MOST_INSTRUCTIONS = 256,
    MOST_INPUTS = 12,
    MOST_OUTPUTS = 6,
    MOST_SYNONYMS = 8,
};

struct survey {
    struct outline_region *region;
    struct builder before, after;
    uint32_t mark, size, output_size;
};

/* Leaves the blocks marked. The order of the binary has dominators first. */
static bool find_blocks(struct module *module, struct outline_region *region)
{
    struct block *first = region->start->block;
    if (first == region->end->block) {
        first->mark = module_new_mark(module);
        return inst_precedes(region->start, region->end);
    }
    if (!dominates(first, region->end->block) ||
        nest_of(first)->header != nest_of(region->end->block)->header)
        return false;
    uint32_t count = closed_region(first, region->end->block).count;
    struct block *block = first;
    for (uint32_t i = 0; block && region->blocks.count < count && i < 2 * MAX_REGION_BLOCKS; i++) {
        if (block->mark == first->mark)
            list_push(module->scratch, &region->blocks, block);
        block = block_next(block);
    }
    region->end->block->mark = first->mark;
    return count && region->blocks.count == count;
}

static bool is_inside(const struct survey *s, const struct inst *inst)
{
    return inst->block && inst->block->mark == s->mark &&
           (inst->block != s->before.after->block || inst_precedes(s->before.after, inst)) &&
           (inst->block != s->after.after->block || !inst_precedes(s->after.after, inst));
}

/* A pointer argument must be a variable or a parameter. */
static bool can_pass(const struct inst *value)
{
    return value_is_plain(value) ||
           ((value->op == SpvOpVariable || value->op == SpvOpFunctionParameter) &&
            type_is_private_pointer(value->type) && type_is_plain(type_pointee(value->type)) &&
            is_at_most_relaxed(value));
}

static bool add_input(struct survey *s, struct inst *value)
{
    inst_list *inputs = &s->region->inputs;
    if (!value->block || value->op == SpvOpFunction || is_inside(s, value))
        return true;
    for (uint32_t i = 0; i < inputs->count; i++)
        if (inputs->at[i] == value)
            return true;
    if (inputs->count == MOST_INPUTS || !can_pass(value) || !value_is_available(value, &s->before))
        return false;
    list_push(s->before.module->scratch, inputs, value);
    return true;
}

/* Shrinking gets back to an original through its synonyms, so they must not be parted. */
static bool is_stood_for_outside(const struct survey *s, struct inst *value)
{
    if (!value_is_stood_for(value))
        return false;
    const inst_list *members = &value->synonyms->members;
    for (uint32_t i = 1; i < members->count; i++)
        if (i > MOST_SYNONYMS ||
            (!inst_is_removed(members->at[i]) && !is_inside(s, members->at[i])))
            return true;
    return false;
}

static bool survey_result(struct survey *s, struct inst *inst)
{
    bool escapes = is_stood_for_outside(s, inst);
    foreach_use (use, inst) {
        if (is_inside(s, use->user))
            continue;
        if (!use->user->block || !block_is_reachable(use_block(use)))
            return false;
        escapes = true;
    }
    if (!escapes)
        return true;
    list_push(s->before.module->scratch, &s->region->outputs, inst);
    s->output_size += inst->type->plain_size;
    return value_is_plain(inst) && value_is_available(inst, &s->after) &&
           s->region->outputs.count <= MOST_OUTPUTS && s->output_size < MAX_PLAIN_SIZE - 1;
}

/* Debug information, lifetimes and some instructions of extensions belong to their function. */
static bool can_move(const struct inst *inst)
{
    if (inst->op == SpvOpExtInst)
        return inst_is_glsl(inst);
    if (inst->op > SpvOpPtrDiff)
        return inst->op == SpvOpTerminateInvocation || inst->op == SpvOpDemoteToHelperInvocation;
    return !inst_is_return(inst) && inst->op != SpvOpVariable && inst->op != SpvOpLifetimeStart &&
           inst->op != SpvOpLifetimeStop;
}

/* Only the first block's start and the last one's end are known to the code outside. */
static bool are_labels_enclosed(const struct survey *s, const struct block *block)
{
    foreach_use (use, block->label) {
        bool is_phi = use->user->op == SpvOpPhi;
        bool is_border = block == (is_phi ? s->region->end->block : s->region->start->block);
        if (is_border == is_inside(s, use->user))
            return false;
    }
    return true;
}

static bool survey_inst(struct survey *s, struct inst *inst)
{
    if (++s->size > MOST_INSTRUCTIONS || inst->flags & INST_PINNED || inst->typed_count ||
        !can_move(inst))
        return false;
    s->region->ids += inst->id != 0;
    if (inst->op == SpvOpLabel)
        return are_labels_enclosed(s, inst->block);
    foreach_operand (use, inst)
        if (use_target(use) ? use_target(use)->mark != s->mark : !add_input(s, use->value))
            return false;
    if (inst->op == SpvOpFunctionCall)
        list_push(s->before.module->scratch, &s->region->calls, inst);
    return add_input(s, original_of(inst)) && survey_result(s, inst);
}

static bool survey_block(struct survey *s, const struct block *block)
{
    const struct inst *stop = s->after.after->next;
    struct inst *inst = block == s->region->start->block ? s->before.after->next : block->label;
    for (; inst && inst != stop; inst = inst_next_in_block(inst))
        if (!survey_inst(s, inst))
            return false;
    return true;
}

bool pick_outline_region(struct step_context *cx, struct inst *start, struct outline_region *region)
{
    if (!can_split_before(start))
        return false;
    *region = (struct outline_region){start, stretch_pick_end(cx, start)};
    if (!block_is_reachable(region->end->block) || !can_split_before(region->end) ||
        !find_blocks(cx->module, region))
        return false;

    struct survey s = {region, builder_before(start), builder_before(region->end),
                       start->block->mark};
    for (uint32_t i = 0; i < region->blocks.count; i++)
        if (!survey_block(&s, region->blocks.at[i]))
            return false;
    return survey_block(&s, region->end->block) &&
           (!region->blocks.count || are_labels_enclosed(&s, start->block));
}
