#include "mutator/edit/clone.h"
#include "mutator/steps/step.h"

enum {
    MOST_INSTRUCTIONS = 6,
    MOST_OPERANDS = 8
};

static bool can_move(const struct inst *inst)
{
    if (!site_is_pure(inst) || !value_is_plain(inst) ||
        inst->flags & (INST_DECORATED | INST_PINNED) || inst->word_count > MOST_OPERANDS)
        return false;
    foreach_operand (use, inst)
        if (use->value == inst ||
            (!value_is_plain(use->value) && use->value->op != SpvOpExtInstImport))
            return false;
    return true;
}

/* Whether the run that ends at `last` can take in the instruction before it. */
static bool can_extend_to(struct inst *inst, const struct inst *last)
{
    /* A synonym would lose its fact in there, and could never be folded away. */
    if (!can_move(inst) || inst->synonyms)
        return false;
    foreach_use (use, inst)
        if (use->user->block != last->block || !inst_precedes(inst, use->user) ||
            inst_precedes(last, use->user))
            return false;
    return true;
}

/* The function, to be filled in, and then each local value that the run reads from before it. */
static struct args collect_arguments(struct module *module, const struct inst *first,
                                     const struct inst *last)
{
    struct args call = args_new(module, 1 + MOST_INSTRUCTIONS * MOST_OPERANDS);
    args_add(&call, ID(NULL));
    for (const struct inst *inst = first; inst != last->next; inst = inst->next) {
        foreach_operand (use, inst) {
            struct inst *value = use->value;
            bool is_new =
                value->block && (value->block != first->block || inst_precedes(value, first));
            for (uint32_t i = 1; i < call.count; i++)
                is_new &= call.at[i].value != value;
            if (is_new)
                args_add(&call, ID(value));
        }
    }
    return call;
}

static struct function *build_outlined(struct inst *first, struct inst *last, struct args call)
{
    struct builder b = builder_after(last);
    struct args signature = args_new(b.module, call.count);
    for (uint32_t i = 0; i < call.count; i++)
        args_add(&signature, ID(i ? call.at[i].value->type : last->type));
    struct function *function =
        build_function(&b, intern(b.module, SpvOpTypeFunction, NULL, signature));

    struct cloner cloner = {.module = b.module};
    for (uint32_t i = 1; i < call.count; i++)
        clone_as(&cloner, call.at[i].value,
                 build_args(&b, SpvOpFunctionParameter, call.at[i].value->type, NO_ARGS));
    build_block(&b);
    for (struct inst *inst = first; inst != last->next; inst = inst->next)
        clone_inst(&cloner, &b, inst);
    build(&b, SpvOpReturnValue, NULL, ID(last->copy));
    clone_finish(&cloner);
    return function;
}

static bool outline_expression(struct step_context *cx, struct inst *site)
{
    if (!site->uses || !can_move(site))
        return false;
    struct inst *first = site;
    for (uint32_t more = pick_below(cx, MOST_INSTRUCTIONS);
         more && can_extend_to(first->prev, site); more--)
        first = first->prev;
    struct args call = collect_arguments(cx->module, first, site);
    if (!may_grow(
            cx, site->block,
            (struct growth){.words = call.count * 5, .ids = call.count, .blocks = 1, .calls = 1}))
        return false;

    struct function *function = build_outlined(first, site, call);
    cost_after_first_call(site->block, function);
    call.at[0] = ID(function_definition(function));
    inst_rewrite(cx->module, site, SpvOpFunctionCall, call);
    while (first != site && !inst_is_removed(first))
        inst_remove(cx->module, site->prev);
    return true;
}

const struct step step_outline_expression = {
    .summary = "Moves a run of pure instructions into a new function.",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = site_is_pure,
    .apply = outline_expression,
};
