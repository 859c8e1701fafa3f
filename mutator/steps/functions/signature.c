#include "mutator/steps/functions/signature.h"

#include "mutator/edit/calls.h"
#include "mutator/edit/clone.h"
#include "mutator/edit/remove.h"
#include "mutator/edit/stand_in.h"

bool function_is_reserved(const struct function *function)
{
    return annotation_names(function_definition(function), GENERATED_PREFIX);
}

bool is_at_most_relaxed(const struct inst *inst)
{
    foreach_annotation (use, inst)
        if (use->user->op != SpvOpName && (use->user->op != SpvOpDecorate ||
                                           use->user->words[1] != SpvDecorationRelaxedPrecision))
            return false;
    return !(inst->flags & (INST_PINNED | INST_NON_UNIFORM));
}

bool signature_open(struct signature *signature, const struct inst *definition)
{
    if (definition->op != SpvOpFunction)
        return false;
    const struct block *parameters = definition->block;
    const struct inst *type = operand(definition, 1);
    struct function *function = parameters->function;
    *signature = (struct signature){function, parameters->size - 1};
    if (type->op != SpvOpTypeFunction || type->word_count != parameters->size ||
        signature->parameter_count > SIGNATURE_MOST_PARAMETERS || function->opaque ||
        !function_entry(function))
        return false;
    foreach_use (use, definition) {
        struct inst *call = use->user;
        if (signature->call_count == SIGNATURE_MOST_CALLS || call->op != SpvOpFunctionCall ||
            call->flags & INST_PINNED || call->block->function->frozen ||
            call->block->function == function || !call_matches_parameters(call, function))
            return false;
        signature->calls[signature->call_count++] = call;
    }
    foreach_inst (parameter, parameters)
        if (parameter != definition && parameter->op != SpvOpFunctionParameter)
            return false;
    return !function_is_external(function) && !function_is_reserved(function);
}

struct inst *signature_parameter(const struct signature *signature, uint32_t index)
{
    struct inst *parameter = function_definition(signature->function);
    while (index--)
        parameter = parameter->next;
    return parameter;
}

bool signature_may_grow(struct step_context *cx, const struct signature *signature,
                        struct growth each)
{
    /* The function starts at least as often as any one of its calls runs. */
    uint32_t places = signature->call_count + 1;
    return may_grow(cx, function_entry(signature->function),
                    (struct growth){.words = each.words * places + signature->parameter_count,
                                    .ids = each.ids * places});
}

bool signature_can_replace(const struct signature *signature, uint32_t index)
{
    const struct inst *parameter = signature_parameter(signature, index);
    if (!value_is_plain(parameter) || parameter->typed_count || !is_at_most_relaxed(parameter))
        return false;
    const struct block *entry = function_entry(signature->function);
    foreach_use (use, parameter)
        if (!use->user->block || use->user->block->function != signature->function ||
            (use->user->block == entry && inst_is_prologue(use->user)))
            return false;
    return true;
}

struct builder builder_at_entry(const struct function *function)
{
    return builder_before(first_code_of(function_entry(function)));
}

struct inst *signature_insert(struct signature *signature, uint32_t index, struct inst *type,
                              struct inst *const *arguments)
{
    struct builder b = builder_after(signature_parameter(signature, index - 1));
    for (uint32_t i = 0; i < signature->call_count; i++) {
        struct args args = args_of(b.module, signature->calls[i], 1);
        memmove(args.at + index + 1, args.at + index, (args.count++ - index) * sizeof *args.at);
        args.at[index] = ID(arguments[i]);
        inst_rewrite(b.module, signature->calls[i], SpvOpFunctionCall, args);
    }
    signature->parameter_count++;
    return build_args(&b, SpvOpFunctionParameter, type, NO_ARGS);
}

void signature_remove(struct signature *signature, uint32_t index)
{
    struct module *module = signature->function->module;
    for (uint32_t i = 0; i < signature->call_count; i++)
        inst_remove_operands(module, signature->calls[i], index, 1);
    inst_remove(module, signature_parameter(signature, index));
    signature->parameter_count--;
}

void signature_replace(struct signature *signature, uint32_t index, struct inst *value)
{
    struct inst *parameter = signature_parameter(signature, index);
    copy_decorations(signature->function->module, parameter, value);
    value_hand_over(signature->function->module, parameter, value);
    signature_remove(signature, index);
}

void signature_close(const struct signature *signature)
{
    struct module *module = signature->function->module;
    struct inst *definition = function_definition(signature->function);
    struct inst *old_type = operand(definition, 1);
    struct args types = args_new(module, signature->parameter_count + 1);
    foreach_inst (inst, definition->block)
        args_add(&types, ID(inst->type));
    use_replace(&definition->operands[1], intern(module, SpvOpTypeFunction, NULL, types));
    if (inst_is_needless(old_type))
        remove_with_operands(module, old_type);
}
