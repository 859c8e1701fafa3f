#include "mutator/steps/memory/variable_pointers.h"

enum {
    NEARBY = 32,
    MOST_SOURCES = 16
};

/* Another available pointer into the same variable, or else the pointer itself. */
static struct inst *other_pointer(const struct builder *b, struct inst *pointer)
{
    const struct inst *variable = pointer_variable(pointer);
    struct inst *inst = b->after;
    for (uint32_t i = 0; inst && i < NEARBY; i++, inst = previous_available(inst))
        if (inst != pointer && inst->type == pointer->type &&
            variable_pointer_base(inst) == variable)
            return inst;
    return pointer;
}

static struct inst *build_select(struct step_context *cx, struct inst *site, struct inst *pointer)
{
    struct builder b = builder_before(site);
    struct inst *other = other_pointer(&b, pointer);
    struct known_condition condition = pick_known_condition(cx, &b);
    return build_args(&b, SpvOpSelect, pointer->type, known_branch(cx, condition, pointer, other));
}

/* NULL if the block can have no phi of it. */
static struct inst *try_phi(struct block *block, struct inst *pointer)
{
    if (pointer->block == block || block->function->opaque || block_is_crowded(block))
        return NULL;
    block_list sources = block_predecessors(block);
    if (sources.count == 0 || sources.count > MOST_SOURCES)
        return NULL;

    struct builder b = builder_after(block->label);
    struct args args = args_new(b.module, sources.count * 2);
    for (uint32_t i = 0; i < sources.count; i++) {
        struct builder end = builder_before(sources.at[i]->last);
        args_add(&args, ID(sources.at[i]->dead ? other_pointer(&end, pointer) : pointer));
        args_add(&args, ID(sources.at[i]->label));
    }
    return build_args(&b, SpvOpPhi, pointer->type, args);
}

static bool select_pointer(struct step_context *cx, struct inst *site)
{
    struct inst *pointer = operand(site, 0);
    if (!variable_pointer_base(pointer))
        return false;
    struct requirement needed = variable_pointer_requirement(cx->module, pointer);
    if (!may_require(cx, needed))
        return false;

    require(cx->module, needed);
    struct inst *phi = one_in(cx, 4) ? NULL : try_phi(site->block, pointer);
    use_replace(&site->operands[0], phi ? phi : build_select(cx, site, pointer));
    return true;
}

const struct step step_select_pointer = {
    .summary = "Routes a pointer to a buffer or to shared memory through a select or a phi.",
    .effect = EFFECT_GROWS,
    .weight = 1,
    .sites = site_is_access,
    .apply = select_pointer,
};
