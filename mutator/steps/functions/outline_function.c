#include "mutator/edit/blocks.h"
#include "mutator/edit/calls.h"
#include "mutator/edit/clone.h"
#include "mutator/edit/stand_in.h"
#include "mutator/steps/functions/outline_region.h"

enum {
    MOST_CALLED_INSTRUCTIONS = 512
};

/* Gives what a call leads to at least `depth` callers. False if that is over budget or too much to
 * look at. A depth may be too high, so this is harmless if the step then declines. */
static bool deepen(const struct step_context *cx, const struct inst *call, uint32_t depth,
                   uint32_t *visited)
{
    const struct inst *definition = operand(call, 0);
    if (definition->op != SpvOpFunction || depth > cx->budget->calls)
        return false;
    struct function *callee = definition->block->function;
    for (const struct inst *inst = definition; inst != callee->end; inst = inst->next)
        if (++*visited > MOST_CALLED_INSTRUCTIONS ||
            (inst->op == SpvOpFunctionCall && !deepen(cx, inst, depth + 1, visited)))
            return false;
    if (callee->call_depth < depth)
        callee->call_depth = depth;
    return true;
}

static bool may_outline(struct step_context *cx, const struct outline_region *region)
{
    const struct block *site = region->start->block;
    uint32_t crossing = region->inputs.count + region->outputs.count;
    if (!may_grow(
            cx, site,
            (struct growth){
                .words = 7 * crossing, .ids = region->ids + crossing, .blocks = 1, .calls = 1}))
        return false;
    uint32_t visited = 0;
    for (uint32_t i = 0; i < region->calls.count; i++)
        if (!deepen(cx, region->calls.at[i], site->function->call_depth + 2, &visited))
            return false;
    return true;
}

static struct args types_of(struct module *module, struct inst *first, inst_list values)
{
    struct args types = args_new(module, values.count + 1);
    if (first)
        args_add(&types, ID(first));
    for (uint32_t i = 0; i < values.count; i++)
        args_add(&types, ID(values.at[i]->type));
    return types;
}

static void build_exit(struct builder *b, struct inst *type, inst_list outputs)
{
    struct args results = args_new(b->module, outputs.count);
    for (uint32_t i = 0; i < outputs.count; i++)
        args_add(&results, ID(outputs.at[i]->copy));
    if (outputs.count > 1)
        build_return(b, build_args(b, SpvOpCompositeConstruct, type, results));
    else
        build_return(b, outputs.count ? results.at[0].value : NULL);
}

/* Only this call and copies of it will run, so the region's facts hold in there too. */
static struct function *build_outlined(const struct outline_region *region, struct inst *type)
{
    const struct inst *exit = region->blocks.at[region->blocks.count - 1]->last;
    struct builder b = builder_after(region->end);
    struct function *function = build_function(
        &b, intern(b.module, SpvOpTypeFunction, NULL, types_of(b.module, type, region->inputs)));
    struct cloner cloner = {.module = b.module};
    for (uint32_t i = 0; i < region->inputs.count; i++)
        clone_as(&cloner, region->inputs.at[i],
                 build_args(&b, SpvOpFunctionParameter, region->inputs.at[i]->type, NO_ARGS));
    for (uint32_t i = 0; i < region->blocks.count; i++) {
        const struct block *block = region->blocks.at[i];
        struct block *copy = build_block(&b);
        copy->dead = block->dead;
        copy->trips = block->trips;
        clone_as(&cloner, block->label, copy->label);
        for (struct inst *inst = block->label->next; inst && inst != exit;
             inst = inst_next_in_block(inst))
            clone_inst(&cloner, &b, inst);
    }
    build_exit(&b, type, region->outputs);
    clone_synonyms(&cloner);
    clone_finish(&cloner);
    return function;
}

static void build_call(struct builder *b, const struct outline_region *region, struct inst *callee)
{
    struct args args = args_new(b->module, region->inputs.count + 1);
    args_add(&args, ID(callee));
    for (uint32_t i = 0; i < region->inputs.count; i++)
        args_add(&args, ID(region->inputs.at[i]));
    struct inst *call = build_args(b, SpvOpFunctionCall, callee->type, args);
    for (uint32_t i = 0; i < region->outputs.count; i++)
        value_hand_over(b->module, region->outputs.at[i],
                        region->outputs.count > 1 ? build_extract(b, call, i) : call);
}

static bool outline_function(struct step_context *cx, struct inst *site)
{
    struct outline_region region;
    if (!pick_outline_region(cx, site, &region))
        return false;
    struct inst *type =
        region.outputs.count ? region.outputs.at[0]->type : find_void_type(site->block->function);
    if (!type || !may_outline(cx, &region))
        return false;

    if (region.outputs.count > 1)
        type =
            intern(cx->module, SpvOpTypeStruct, NULL, types_of(cx->module, NULL, region.outputs));
    struct block *head = split_before(site);
    struct block *last = split_before(region.end);
    struct block *tail = region.end->block;
    list_push(cx->module->scratch, &region.blocks, last);
    struct function *function = build_outlined(&region, type);
    cost_after_first_call(head, function);

    struct builder b = builder_before(head->last);
    build_call(&b, &region, function_definition(function));
    use_replace(&head->last->operands[0], tail->label);
    for (uint32_t i = 0; i < region.blocks.count; i++)
        remove_block(region.blocks.at[i]);
    region_edited(head, tail);
    join_blocks(head, tail);
    return true;
}

const struct step step_outline_function = {
    .summary = "Moves a stretch of code, whole constructs included, into a new function.",
    .covers = "outline_function",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .apply = outline_function,
};
