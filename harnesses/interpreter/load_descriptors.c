/* For device mode: how a module uses its descriptors, which decides what a device must bind. */
#include "harnesses/interpreter/loader.h"

enum {
    MAX_HOPS = 16,
    BINDING_STEP = 256,
};

static const struct inst *parameter_for(const struct use *argument)
{
    const struct inst *parameter = operand(argument->user, 0);
    for (const struct use *use = argument->user->operands; use < argument; use++)
        parameter = parameter->next;
    return parameter->op == SpvOpFunctionParameter ? parameter : NULL;
}

bool is_compared(struct loader *l, const struct inst *handle, uint32_t hops)
{
    foreach_use (use, handle) {
        const struct inst *next = use->user;
        SpvOp op = next->op;
        spend(&l->m, 16);
        if (op == SpvOpFunctionCall)
            next = parameter_for(use);
        else if (op != SpvOpLoad && op != SpvOpCopyObject && op != SpvOpSampledImage &&
                 op != SpvOpImage && op != SpvOpAccessChain && op != SpvOpInBoundsAccessChain)
            next = NULL;
        if (is_depth_comparison(op) || (next && hops < MAX_HOPS && is_compared(l, next, hops + 1)))
            return true;
    }
    return false;
}

/* One descriptor cannot serve two ranks. Those that a launch has buffers for come first, so that
 * two modules that keep different variables of a binding cannot be mistaken for each other. */
static uint32_t rank_of(const struct variable *variable)
{
    const struct type *type = image_of_handle(descriptor_type(variable));
    if (has_buffers(variable))
        return type->is_storage_image ? 2 : buffer_kind_of(variable) == BUFFER_STORAGE;
    if (type->op == SpvOpTypeImage && (type->dim == SpvDimBuffer || type->dim == SpvDimSubpassData))
        return type->dim == SpvDimBuffer ? 4 : 5;
    return type->op == SpvOpTypeAccelerationStructureKHR ? 6 : 3;
}

/* HLSL's compilers give b0, t0 and u0 one binding, and leave it to applications to move them. */
void separate_bindings(struct loader *l)
{
    struct variable *first = l->program->variables.at;
    const struct variable *end = first + l->program->variables.count;
    for (struct variable *variable = first; variable < end; variable++) {
        if (!variable->binding_word)
            continue;
        spend(&l->m, l->program->variables.count);
        for (const struct variable *other = first; other < end; other++)
            if (other->binding_word && other->set == variable->set &&
                other->declared_binding == variable->declared_binding &&
                rank_of(other) < rank_of(variable))
                variable->binding = variable->declared_binding + BINDING_STEP * rank_of(variable);
    }
}
