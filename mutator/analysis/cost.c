#include "mutator/analysis/cost.h"

#include "mutator/ir/inst.h"

struct call {
    const struct block *site;
    struct function *callee;
    struct call *next;
};

static bool use_is_call(const struct use *use)
{
    return use->user->op == SpvOpFunctionCall && use_index(use) == 0;
}

bool function_is_external(const struct function *function)
{
    const struct inst *definition = function_definition(function);
    foreach_use (use, definition)
        if (!use_is_call(use))
            return true;
    foreach_annotation (use, definition)
        if (use->user->op == SpvOpDecorate && use->user->words[1] == SpvDecorationLinkageAttributes)
            return true;
    return definition->flags & INST_PINNED;
}

static void add_function(struct cost *cost, struct function *function)
{
    foreach_block (block, function) {
        if (function->runs > 0)
            cost->instructions += function->runs * block_runs_per_call(block) * block->size;
        if (nest_of(block)->depth > cost->nesting)
            cost->nesting = block->nest.depth;
    }
    if (function->call_depth > cost->call_depth)
        cost->call_depth = function->call_depth;
}

/* Callers before callees. The functions of a cycle, which is invalid, never come up. */
void cost_measure(struct module *module)
{
    struct call **calls_from =
        arena_zeroed(module->scratch, struct call *, module->functions.count);
    uint32_t *callers_left = arena_zeroed(module->scratch, uint32_t, module->functions.count);
    LIST(struct function *) ready = {0};
    foreach_function (function, module)
        function->signature.number = function_index;
    foreach_function (function, module) {
        function->runs = function_is_external(function);
        function->call_depth = 0;
        foreach_use (use, function_definition(function)) {
            if (!use_is_call(use))
                continue;
            struct call **calls = &calls_from[use->user->block->function->signature.number];
            struct call *call = arena_array(module->scratch, struct call, 1);
            *call = (struct call){use->user->block, function, *calls};
            *calls = call;
            callers_left[function_index]++;
        }
        if (!callers_left[function_index])
            list_push(module->scratch, &ready, function);
    }

    module->cost = (struct cost){.known = true, .edits_when_measured = module->edits};
    while (ready.count) {
        struct function *caller = ready.at[--ready.count];
        add_function(&module->cost, caller);
        for (struct call *call = calls_from[caller->signature.number]; call; call = call->next) {
            call->callee->runs += block_runs(call->site);
            if (call->callee->call_depth <= caller->call_depth)
                call->callee->call_depth = caller->call_depth + 1;
            if (--callers_left[call->callee->signature.number] == 0)
                list_push(module->scratch, &ready, call->callee);
        }
    }
}

void cost_after_step(struct module *module, double instructions)
{
    module->cost.instructions += instructions;
    if (module->edits - module->cost.edits_when_measured > module->inst_count + 64)
        module->cost.known = false;
}

void cost_after_first_call(const struct block *site, struct function *callee)
{
    callee->runs = block_runs(site);
    callee->call_depth = site->function->call_depth + 1;
}
