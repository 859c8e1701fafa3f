/* How a module uses an image, a sampler or an array of descriptors, which decides what a device
 * must bind there. */
#include "harnesses/interpreter/loader.h"

enum {
    MAX_HOPS = 16
};

static const struct inst *parameter_for(const struct use *argument)
{
    const struct inst *parameter = operand(argument->user, 0);
    for (const struct use *use = argument->user->operands; use < argument; use++)
        parameter = parameter->next;
    return parameter->op == SpvOpFunctionParameter ? parameter : NULL;
}

static void follow(struct loader *l, struct variable *variable, const struct inst *handle,
                   uint32_t hops)
{
    foreach_use (use, handle) {
        const struct inst *user = use->user;
        const struct inst *next = NULL;
        spend(&l->m, 16);
        variable->compares |= is_depth_comparison(user->op);
        if (user->op == SpvOpAccessChain || user->op == SpvOpInBoundsAccessChain) {
            variable->is_indexed_dynamically |= user->word_count > 1 && operand(user, 1)->block;
            next = variable->storage == SpvStorageClassUniformConstant ? user : NULL;
        } else if (user->op == SpvOpFunctionCall) {
            next = parameter_for(use);
        } else if (user->op == SpvOpLoad || user->op == SpvOpCopyObject ||
                   user->op == SpvOpSampledImage || user->op == SpvOpImage) {
            next = user;
        }
        if (next && hops < MAX_HOPS)
            follow(l, variable, next, hops + 1);
    }
}

void read_descriptor_uses(struct loader *l, struct variable *variable, const struct inst *inst)
{
    follow(l, variable, inst, 0);
    variable->is_indexed_dynamically &= is_descriptor_array(variable);
}
