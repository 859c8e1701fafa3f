#include "mutator/steps/lowerings/helper.h"

#include "mutator/edit/clone.h"
#include "mutator/edit/remove.h"

enum {
    MOST_CANDIDATES = 8
};

static struct function *write_helper(struct builder b, const struct helper_recipe *recipe,
                                     struct inst *result_type, struct args arguments)
{
    struct args signature = args_new(b.module, 1 + arguments.count);
    args_add(&signature, ID(result_type));
    for (uint32_t i = 0; i < arguments.count; i++)
        args_add(&signature, ID(arguments.at[i].value->type));
    struct function *helper =
        build_function(&b, intern(b.module, SpvOpTypeFunction, NULL, signature));
    struct inst *parameters[MOST_HELPER_PARAMETERS];
    for (uint32_t i = 0; i < arguments.count; i++)
        parameters[i] = build_args(&b, SpvOpFunctionParameter, signature.at[i + 1].value, NO_ARGS);
    build_block(&b);
    recipe->write(&b, result_type, parameters);
    return helper;
}

/* Facts and decorations could tie an older function to the callers that it has. */
static bool has_same_form(const struct inst *fresh, const struct inst *old)
{
    return fresh->op == old->op && fresh->type == old->type &&
           fresh->word_count == old->word_count && !old->synonyms && !old->block->dead &&
           !((fresh->flags | old->flags) & (INST_DECORATED | INST_PINNED));
}

static bool has_same_operands(const struct inst *fresh, const struct inst *old)
{
    for (uint32_t i = 0; i < fresh->word_count; i++) {
        const struct inst *value = operand(fresh, i);
        if (old->words[i] != (value && value->copy ? value->copy->id : fresh->words[i]))
            return false;
    }
    return true;
}

static bool is_twin(const struct function *fresh, const struct function *old)
{
    struct cloner pairs = {.module = fresh->module};
    struct inst *inst = function_definition(fresh);
    struct inst *other = function_definition(old);
    for (; inst != fresh->end && other->block && has_same_form(inst, other);
         inst = inst->next, other = other->next)
        clone_as(&pairs, inst, other);
    bool is_same = inst == fresh->end && other == old->end;
    /* The first is OpFunction, whose hints may differ. */
    for (uint32_t i = 1; is_same && i < pairs.mapped.count; i++)
        is_same = has_same_operands(pairs.mapped.at[i], pairs.mapped.at[i]->copy);
    clone_finish(&pairs);
    return is_same;
}

static struct function *find_twin(const struct function *fresh, const struct function *caller)
{
    const struct use *use = operand(function_definition(fresh), 1)->uses;
    for (uint32_t i = 0; use && i < MOST_CANDIDATES; i++, use = use->next) {
        struct function *old = use->user->op == SpvOpFunction ? use->user->block->function : NULL;
        if (old && old != fresh && old != caller && is_twin(fresh, old))
            return old;
    }
    return NULL;
}

struct inst *helper_call(struct builder *b, const struct helper_recipe *recipe,
                         struct inst *result_type, struct args arguments)
{
    /* The scheduler charges for each edit, so the fresh one pays for running its twin too. */
    const struct block *site = b->after->block;
    double runs = block_runs(site);
    struct function *helper = write_helper(*b, recipe, result_type, arguments);
    struct function *twin = find_twin(helper, site->function);
    if (twin) {
        remove_function(helper);
        helper = twin;
    } else {
        inst_add_global(
            b->module, SpvOpName,
            args_then_string(b->module, ARGS(ID(function_definition(helper))), recipe->name));
    }
    cost_note_call(site->function, helper, runs);

    struct args call = args_new(b->module, 1 + arguments.count);
    args_add(&call, ID(function_definition(helper)));
    for (uint32_t i = 0; i < arguments.count; i++)
        args_add(&call, arguments.at[i]);
    return build_args(b, SpvOpFunctionCall, result_type, call);
}
