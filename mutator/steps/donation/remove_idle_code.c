/* Once a spare call is inlined, its loops and variables keep each other alive. So these steps
 * gather all that an instruction can influence, and remove it together if that has no effect. */
#include "mutator/edit/blocks.h"
#include "mutator/edit/clone.h"
#include "mutator/edit/remove.h"
#include "mutator/steps/donation/call_tree.h"

enum {
    MOST_INSTRUCTIONS = 768,
    MOST_CHAINS = 8
};

/* Each instruction in `idle` is its own copy. A merge instruction stands for its construct. */
static void gather(struct cloner *idle, struct inst *inst)
{
    if (!inst->copy)
        clone_as(idle, inst, inst);
}

static bool gather_written(struct cloner *idle, struct inst *pointer)
{
    for (uint32_t i = 0; i < MOST_CHAINS && inst_is_access_chain(pointer); i++)
        pointer = operand(pointer, 0);
    gather(idle, pointer);
    return pointer->op == SpvOpVariable && inst_has_no_effect(pointer);
}

static bool gather_effects(struct cloner *idle, const struct inst *inst)
{
    if (inst_is_memory_write(inst) || (atomic_is_relaxed(inst) && !inst_has_no_effect(inst)))
        return gather_written(idle, operand(inst, 0));
    struct call_tree tree;
    struct function *callee = callee_with_body(inst);
    if (!callee)
        return inst_has_no_effect(inst) || inst_is_line(inst) || inst->op == SpvOpUnreachable;
    foreach_operand (use, inst)
        if (use_index(use) && !type_is_plain(use->value->type) && !gather_written(idle, use->value))
            return false;
    return call_tree_survey(&tree, callee) && !tree.reaches_out;
}

static bool is_named_only_from(const struct block *block, uint32_t mark)
{
    foreach_use (use, block->label)
        if (!use->user->block || (!site_is_phi(use->user) && use->user->block->mark != mark))
            return false;
    return !(block->label->flags & INST_PINNED);
}

/* Its blocks, if it is entered only at its header and left only to its merge block. */
static block_list closed_construct(struct block *header)
{
    const struct block *merge = merge_block_of(header);
    block_list blocks = blocks_from(header, merge);
    bool is_closed = blocks.count && header != merge && is_named_only_from(merge, header->mark);
    for (uint32_t i = 1; is_closed && i < blocks.count; i++)
        is_closed = is_named_only_from(blocks.at[i], header->mark);
    return is_closed ? blocks : (block_list){0};
}

/* A branch decides what runs in the innermost construct that it cannot leave. */
static bool gather_construct(struct cloner *idle, struct block *block)
{
    struct block *header = block_merge(block) ? block : nest_of(block)->header;
    block_list blocks = {0};
    for (uint32_t i = 0; header && i < MOST_CHAINS; i++, header = nest_of(header)->header)
        if ((blocks = closed_construct(header)).count)
            break;
    if (!blocks.count || block->mark != header->mark || block->function->opaque ||
        !dominates(header, merge_block_of(header)))
        return false;
    gather(idle, block_merge(header));
    foreach_phi (phi, merge_block_of(header))
        gather(idle, phi);
    for (uint32_t i = !block_is_loop_header(header); i < blocks.count; i++)
        foreach_inst (inst, blocks.at[i])
            if (inst->op != SpvOpLabel && !site_is_branch(inst))
                gather(idle, inst);
    return true;
}

static bool is_control(const struct inst *inst)
{
    return inst->block && (inst == inst->block->last || inst == block_merge(inst->block));
}

static bool gather_influence(struct cloner *idle, struct inst *inst)
{
    struct block *block = inst->block;
    if (inst->flags & INST_PINNED || inst->typed_count ||
        (block ? block->function->frozen || block == &block->function->signature
               : inst->op != SpvOpVariable))
        return false;
    if (is_control(inst))
        return (block_branches_on(block) || block->dead || gather_effects(idle, inst)) &&
               gather_construct(idle, block);
    foreach_use (use, inst)
        if (use->user->op != SpvOpEntryPoint)
            gather(idle, use->user);
    /* Without their original, its synonyms could never be folded away. */
    for (uint32_t i = 1; value_is_stood_for(inst) && i < inst->synonyms->members.count; i++)
        if (!inst_is_removed(inst->synonyms->members.at[i]))
            gather(idle, inst->synonyms->members.at[i]);
    return (block && block->dead) || gather_effects(idle, inst);
}

static void bypass_construct(struct block *header)
{
    struct module *module = block_module(header);
    struct block *merge = merge_block_of(header);
    block_list blocks = closed_construct(header);
    if (!blocks.count)
        return; /* it goes with one around it */
    inst_remove(module, block_merge(header));
    inst_rewrite(module, header->last, SpvOpBranch, ARGS(ID(merge->label)));
    for (uint32_t i = 1; i < blocks.count; i++)
        remove_block(blocks.at[i]);
    header->trips = 0;
    function_flow_edited(header->function);
}

static bool remove_idle_code(struct step_context *cx, struct inst *site)
{
    struct cloner idle = {.module = cx->module};
    bool is_idle = module_is_shader(cx->module);
    gather(&idle, site);
    for (uint32_t i = 0; is_idle && i < idle.mapped.count; i++)
        is_idle =
            idle.mapped.count <= MOST_INSTRUCTIONS && gather_influence(&idle, idle.mapped.at[i]);
    clone_finish(&idle);
    if (!is_idle)
        return false;

    for (uint32_t i = 0; i < idle.mapped.count; i++) {
        struct inst *inst = idle.mapped.at[i];
        if (inst->block && !inst_is_removed(inst) && !is_control(inst))
            remove_with_operands(cx->module, inst);
    }
    for (uint32_t i = 0; i < idle.mapped.count; i++) {
        const struct inst *inst = idle.mapped.at[i];
        if (inst->block && !inst_is_removed(inst) && inst == block_merge(inst->block))
            bypass_construct(inst->block);
    }
    return true;
}

static bool is_store_or_merge(const struct inst *inst)
{
    return site_is_store(inst) || inst->op == SpvOpAtomicStore || site_is_selection_merge(inst) ||
           site_is_loop_merge(inst);
}

const struct step step_remove_idle_code = {
    .summary = "Removes variables, values and constructs that influence only each other.",
    .effect = EFFECT_SHRINKS,
    .weight = 2,
    .is_costly = true,
    .sites = is_store_or_merge,
    .apply = remove_idle_code,
};

const struct step step_remove_spare_call = {
    .summary = "Removes a call that has no effect or never runs, and whose result nothing needs.",
    .effect = EFFECT_SHRINKS,
    .weight = 4,
    .is_costly = true,
    .sites = site_is_call,
    .apply = remove_idle_code,
};
