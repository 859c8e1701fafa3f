#include "mutator/steps/donation/donation.h"
#include "mutator/steps/donation/guards.h"
#include "mutator/steps/donation/spare_call.h"

enum {
    MOST_TRIPS = 12
};

struct copier {
    const struct donation *donation;
    struct step_context *cx;
    struct builder b;
    struct cloner globals, locals;
    struct inst *output; /* the donation's, while its root is being copied */
};

static bool is_data(const struct copier *c, const struct inst *value)
{
    return imported_size(c->cx, value->type) && !type_pointee(value->type);
}

static struct inst *counterpart(struct copier *c, struct inst *value);

static struct inst *make_variable(struct copier *c, struct inst *pointer)
{
    struct inst *pointee = type_pointee(pointer->type);
    struct inst *type = import_type(&c->globals, pointee);
    struct inst *start =
        pointer->op == SpvOpVariable && pointer->word_count > 1 ? operand(pointer, 1) : NULL;
    if (start && !start->block && start->type == pointee)
        return build_variable_holding(&c->b, import_constant(c->cx, &c->globals, start));
    return build_variable_holding(&c->b, pick_filled_constant(c->cx, type));
}

static struct inst *stand_in(struct copier *c, struct inst *inst)
{
    if (type_pointee(inst->type))
        return make_variable(c, inst);
    foreach_operand (use, inst)
        if (use->value->type == inst->type && use->value->op != SpvOpFunction)
            return counterpart(c, use->value);
    return pick_filled_constant(c->cx, import_type(&c->globals, inst->type));
}

static struct inst *counterpart(struct copier *c, struct inst *value)
{
    if (value->op == SpvOpExtInstImport)
        return import_set(c->cx->module, GLSL_SET_NAME);
    if (!value->copy && type_pointee(value->type))
        clone_as(&c->locals, value, make_variable(c, value));
    return value->copy ? value->copy : import_constant(c->cx, &c->globals, value);
}

static struct args copy_operands(struct copier *c, const struct inst *inst, uint32_t count)
{
    struct args args = args_of(c->cx->module, inst, 0);
    args.count = count;
    for (uint32_t i = 0; i < count; i++)
        if (args.at[i].value)
            args.at[i] = ID(counterpart(c, args.at[i].value));
    return args;
}

static struct args fit_to_array(struct copier *c, struct args elements, struct inst *type)
{
    struct args args = args_new(c->cx->module, type_member_count(type));
    for (uint32_t i = 0; elements.count && i < type_member_count(type); i++)
        args_add(&args, elements.at[i % elements.count]);
    return args;
}

/* Memory operands go, since the memory is the function's own now. Types that differed only in
 * their layout have become one. */
static struct inst *copy_plainly(struct copier *c, const struct inst *inst)
{
    struct inst *type = inst->id ? import_type(&c->globals, inst->type) : NULL;
    struct args args = copy_operands(
        c, inst, site_is_pure(inst) ? inst->word_count : op_shape(inst->op)->required);
    if (type && inst->op == SpvOpCompositeConstruct && type->op == SpvOpTypeArray)
        args = fit_to_array(c, args, type);
    struct inst *copy =
        build_args(&c->b, inst->op == SpvOpCopyLogical ? SpvOpCopyObject : inst->op, type, args);
    guard_indices(c->cx, copy, c->donation->is_live);
    if (c->donation->is_live)
        guard_operands(c->cx, copy);
    return copy;
}

/* A pointer argument must be a whole variable, and differ from the others. */
static struct inst *copy_call(struct copier *c, struct inst *call)
{
    struct inst *callee = operand(call, 0)->copy;
    struct args args = args_new(c->cx->module, call->word_count);
    args_add(&args, ID(callee));
    for (uint32_t i = 1; i < call->word_count; i++) {
        if (!has_counterpart(c->donation, operand(call, i)))
            continue;
        struct inst *argument = counterpart(c, operand(call, i));
        bool can_pass = argument->op == SpvOpVariable || argument->op == SpvOpFunctionParameter;
        for (uint32_t j = 1; j < args.count; j++)
            can_pass &= args.at[j].value != argument;
        if (!can_pass && type_pointee(argument->type))
            argument =
                build_variable_holding(&c->b, pick_constant(c->cx, type_pointee(argument->type)));
        args_add(&args, ID(argument));
    }
    return build_args(&c->b, SpvOpFunctionCall, callee->type, args);
}

static void copy_exit(struct copier *c, const struct inst *exit)
{
    struct builder *b = &c->b;
    struct inst *type = function_definition(b->after->block->function)->type;
    if (block_branches_on(exit->block))
        build_args(b, exit->op, NULL, copy_operands(c, exit, exit->word_count));
    else if (exit->op == SpvOpUnreachable &&
             (!c->donation->is_live || !block_is_reachable(exit->block)))
        build_args(b, SpvOpUnreachable, NULL, NO_ARGS);
    else if (c->output)
        build(b, SpvOpReturnValue, NULL, ID(build_load(b, counterpart(c, c->output))));
    else if (exit->op == SpvOpReturnValue && has_counterpart(c->donation, operand(exit, 0)) &&
             is_data(c, operand(exit, 0)))
        build(b, SpvOpReturnValue, NULL, ID(counterpart(c, operand(exit, 0))));
    else
        build(b, SpvOpReturnValue, NULL, ID(pick_constant(c->cx, type)));
}

/* Of the controls, only the two that every version has, and that promise nothing, are kept. */
static void copy_merge(struct copier *c, const struct inst *merge)
{
    struct args args = copy_operands(c, merge, op_shape(merge->op)->required);
    args.at[args.count - 1].literal &= SpvLoopControlUnrollMask | SpvLoopControlDontUnrollMask;
    build_args(&c->b, merge->op, NULL, args);
}

static void copy_inst(struct copier *c, struct inst *inst)
{
    struct inst *copy = NULL;
    if (inst == inst->block->last)
        copy_exit(c, inst);
    else if (inst == block_merge(inst->block))
        copy_merge(c, inst);
    else if (site_is_phi(inst) && is_data(c, inst))
        copy = build_args(&c->b, SpvOpPhi, import_type(&c->globals, inst->type), NO_ARGS);
    else if (is_donatable(c->donation, inst))
        copy = copy_plainly(c, inst);
    else if (callee_with_body(inst))
        copy = copy_call(c, inst);

    if (has_counterpart(c->donation, inst)) {
        bool has_result = copy && (!site_is_call(inst) || is_data(c, inst));
        clone_as(&c->locals, inst, has_result ? copy : stand_in(c, inst));
    }
}

/* Every copy returns something, for its call to seem to matter. */
static struct function *copy_signature(struct copier *c, const struct function *function)
{
    struct module *module = c->cx->module;
    struct inst *definition = function_definition(function);
    struct args types = args_new(module, function->signature.size);
    if (c->output || is_data(c, definition))
        args_add(&types, ID(import_type(&c->globals, c->output ? type_pointee(c->output->type)
                                                               : definition->type)));
    else
        args_add(&types, ID(type_bool(module)));
    foreach_inst (parameter, &function->signature)
        if (has_counterpart(c->donation, parameter))
            args_add(&types, ID(import_type(&c->globals, parameter->type)));

    struct function *copy = build_function(&c->b, intern(module, SpvOpTypeFunction, NULL, types));
    clone_as(&c->globals, definition, function_definition(copy));
    foreach_inst (parameter, &function->signature)
        if (has_counterpart(c->donation, parameter))
            clone_as(&c->locals, parameter,
                     build_args(&c->b, SpvOpFunctionParameter, parameter->type->copy, NO_ARGS));
    return copy;
}

/* All loops of a function draw on one counter, so nesting does not multiply their trips. */
static void limit_loops(struct copier *c, const struct function *function)
{
    struct inst *counter = NULL;
    uint32_t limit = 1 + pick_below(c->cx, MOST_TRIPS);
    foreach_block (block, function) {
        const struct use *exit = block_is_loop_header(block) ? find_loop_exit(block) : NULL;
        if (!exit)
            continue;
        if (!counter)
            counter = build_variable_holding(&c->b, constant_uint32(c->cx->module, 0));
        struct inst *branch = exit->user->block->label->copy->block->last;
        limit_loop(&branch->operands[use_index(exit)], counter, limit);
        block->label->copy->block->trips = block->trips <= limit ? block->trips : limit + 1;
    }
}

static struct function *copy_function(struct copier *c, const struct function *function)
{
    bool returns_output =
        function == c->donation->root && !is_data(c, function_definition(function));
    c->output = returns_output ? c->donation->output : NULL;
    c->locals = (struct cloner){.module = c->cx->module};
    struct function *copy = copy_signature(c, function);
    foreach_block (block, function) {
        struct block *twin = build_block(&c->b);
        twin->dead = !c->donation->is_live;
        twin->trips = block->trips;
        clone_as(&c->locals, block->label, twin->label);
    }
    foreach_block (block, function) {
        c->b = builder_after(block->label->copy->block->last);
        for (struct inst *inst = block->label->next; inst; inst = inst_next_in_block(inst))
            copy_inst(c, inst);
    }
    foreach_block (block, function)
        foreach_phi (phi, block)
            if (is_data(c, phi))
                inst_rewrite(c->cx->module, phi->copy, SpvOpPhi,
                             copy_operands(c, phi, phi->word_count));
    if (c->donation->is_live) {
        limit_loops(c, function);
        facts_record_livesafe(copy);
    }
    clone_finish(&c->locals);
    return copy;
}

struct function *donation_copy(const struct donation *donation, struct builder at)
{
    struct copier c = {donation, donation->cx, at, .globals = {at.module}};
    struct function *copy = NULL;
    for (uint32_t i = 0; i < donation->tree.functions.count; i++)
        copy = copy_function(&c, donation->tree.functions.at[i]);
    clone_finish(&c.globals);
    return copy;
}
