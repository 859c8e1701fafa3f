#include "mutator/edit/calls.h"
#include "mutator/steps/functions/terminator_wrapper.h"
#include "mutator/steps/step.h"

enum {
    NEARBY_FUNCTIONS = 16,
    CALL_INSTRUCTIONS = 3, /* the call, and the wrapper's label and terminator */
};

/* A wrapper with more blocks would cost more than the step has asked for. */
static struct function *find_wrapper(const struct module *module, SpvOp op)
{
    for (uint32_t i = 1; i <= NEARBY_FUNCTIONS && i <= module->functions.count; i++) {
        struct function *function = module->functions.at[module->functions.count - i];
        const struct inst *definition = function_definition(function);
        if (!inst_is_removed(definition) && wrapped_terminator(definition) == op &&
            !block_next(function_entry(function)) && !function_entry(function)->dead &&
            !function_is_external(function))
            return function;
    }
    return NULL;
}

static struct function *build_wrapper(struct inst *terminator, struct inst *void_type)
{
    struct builder b = builder_after(terminator);
    struct function *wrapper =
        build_function(&b, intern(b.module, SpvOpTypeFunction, NULL, ARGS(ID(void_type))));
    build_block(&b);
    build_args(&b, terminator->op, NULL, NO_ARGS);
    return wrapper;
}

static bool wrap_terminator(struct step_context *cx, struct inst *site)
{
    struct function *function = site->block->function;
    struct inst *void_type = find_void_type(function);
    if (!void_type || function->opaque ||
        wrapped_terminator(function_definition(function)) != SpvOpNop ||
        !may_grow_repeated(cx, site->block, CALL_INSTRUCTIONS,
                           (struct growth){.blocks = 1, .calls = 1}))
        return false;

    struct function *wrapper = find_wrapper(cx->module, site->op);
    if (!wrapper)
        wrapper = build_wrapper(site, void_type);
    cost_note_call(function, wrapper, block_runs(site->block));
    struct inst *callee = function_definition(wrapper);
    struct builder b = builder_before(site);
    build(&b, SpvOpFunctionCall, callee->type, ID(callee));

    struct inst *result = function_definition(function)->type;
    bool returns = !one_in(cx, 3) && !nest_of(site->block)->under_continue;
    if (returns && result->op == SpvOpTypeVoid)
        inst_rewrite(cx->module, site, SpvOpReturn, NO_ARGS);
    else if (returns && type_is_plain(result))
        inst_rewrite(cx->module, site, SpvOpReturnValue,
                     ARGS(ID(intern(cx->module, SpvOpUndef, result, NO_ARGS))));
    else
        inst_rewrite(cx->module, site, SpvOpUnreachable, NO_ARGS);
    return true;
}

const struct step step_wrap_terminator = {
    .summary = "Replaces OpKill, OpTerminateInvocation or OpUnreachable by a call that does it.",
    .covers = "add_early_terminator_wrapper wrap_early_terminator_in_function",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = inst_terminates_early,
    .apply = wrap_terminator,
};
