#include "mutator/steps/memory/atomics.h"

#include "mutator/ir/accesses.h"

bool atomic_suits_type(const struct inst *type)
{
    return type->op == SpvOpTypeInt && type->words[0] == 32;
}

static SpvScope scope_for(const struct module *module, const struct inst *pointer)
{
    if (type_points_into(pointer->type, SpvStorageClassWorkgroup))
        return SpvScopeWorkgroup;
    /* Under Vulkan's memory model, Device takes a capability of its own. */
    return module_has_capability(module, SpvCapabilityVulkanMemoryModel) ? SpvScopeQueueFamily
                                                                         : SpvScopeDevice;
}

static struct args relaxed_args(struct module *module, struct inst *pointer)
{
    struct args args = args_new(module, 4);
    args_add(&args, ID(pointer));
    args_add(&args, ID(constant_uint32(module, scope_for(module, pointer))));
    args_add(&args, ID(constant_uint32(module, SpvMemorySemanticsMaskNone)));
    return args;
}

struct args atomic_write_args(struct module *module, struct inst *pointer, struct inst *value)
{
    struct args args = relaxed_args(module, pointer);
    args_add(&args, ID(value));
    return args;
}

struct atomic_access atomic_pick_read(struct step_context *cx, struct inst *pointer)
{
    if (one_in(cx, 5))
        return (struct atomic_access){SpvOpAtomicLoad, relaxed_args(cx->module, pointer)};
    struct neutral_atomic atomic = pick_from(cx, neutral_atomics);
    struct inst *neutral = constant_splat(cx->module, type_pointee(pointer->type), atomic.operand);
    return (struct atomic_access){atomic.op, atomic_write_args(cx->module, pointer, neutral)};
}
