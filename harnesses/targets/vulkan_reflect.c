/* Decides whether a module is legal work for a driver, and finds its buffers. The limits are
 * those that every Vulkan device has. */
#include "harnesses/targets/vulkan.h"
#include "mutator/ir/binary.h"
#include "mutator/ir/constants.h"
#include "mutator/ir/types.h"

#include <stdio.h>

enum {
    MAX_INVOCATIONS = 64,
    MAX_SHARED_SCALARS = 512,
    MAX_BINDING = 63
};

struct reflection {
    const struct driver *driver;
    struct compute_interface *interface;
    uint32_t entry_points, shared_scalars;
};

static const struct inst *find_decoration(const struct inst *target, SpvDecoration decoration)
{
    foreach_annotation (use, target)
        if (use->user->op == SpvOpDecorate && use->user->words[1] == decoration)
            return use->user;
    return NULL;
}

static bool add_buffer(struct compute_interface *interface, const struct inst *variable)
{
    const struct inst *block = type_pointee(variable->type);
    const struct inst *set = find_decoration(variable, SpvDecorationDescriptorSet);
    const struct inst *binding = find_decoration(variable, SpvDecorationBinding);
    if (!block || block->op != SpvOpTypeStruct || block->flags & INST_PINNED || !set || !binding ||
        set->words[2] >= MAX_SETS || binding->words[2] > MAX_BINDING ||
        interface->buffer_count == MAX_BUFFERS)
        return false;
    for (uint32_t i = 0; i < interface->buffer_count; i++)
        if (interface->buffers[i].set == set->words[2] &&
            interface->buffers[i].binding == binding->words[2])
            return false;
    interface->buffers[interface->buffer_count++] = (struct buffer_binding){
        set->words[2], binding->words[2],
        variable->words[0] == SpvStorageClassUniform && find_decoration(block, SpvDecorationBlock)};
    return true;
}

static bool accept_variable(struct reflection *reflection, const struct inst *variable)
{
    const struct inst *type = type_pointee(variable->type);
    switch (variable->words[0]) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassInput:
        return true;
    case SpvStorageClassWorkgroup:
        reflection->shared_scalars += type->plain_size;
        return type_is_plain(type) && variable->word_count == 1 &&
               reflection->shared_scalars <= MAX_SHARED_SCALARS;
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
        return add_buffer(reflection->interface, variable);
    default:
        return false;
    }
}

/* Three literals from `first`, or three constants. */
static bool is_small_workgroup(const struct inst *inst, uint32_t first, bool are_ids)
{
    uint64_t invocations = 1;
    for (uint32_t i = first; i < first + 3; i++) {
        uint64_t size = i < inst->word_count ? inst->words[i] : 0;
        if (!size || (are_ids && !constant_integer(operand(inst, i), &size)) ||
            size > MAX_INVOCATIONS)
            return false;
        invocations *= size;
    }
    return invocations && invocations <= MAX_INVOCATIONS;
}

static bool is_core_extension(const struct inst *extension)
{
    return inst_string_starts(extension, "SPV_KHR_storage_buffer_storage_class") ||
           inst_string_starts(extension, "SPV_KHR_variable_pointers");
}

static bool accept(struct reflection *reflection, const struct inst *inst)
{
    struct compute_interface *interface = reflection->interface;
    switch (inst->op) {
    case SpvOpCapability:
        return driver_has_capability(reflection->driver, inst->words[0]);
    case SpvOpExtension:
        return is_core_extension(inst);
    case SpvOpEntryPoint:
        return inst->words[0] == SpvExecutionModelGLCompute && ++reflection->entry_points == 1 &&
               (size_t)snprintf(interface->entry_point, sizeof interface->entry_point, "%s",
                                (const char *)&inst->words[2]) < sizeof interface->entry_point;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        return (inst->words[1] == SpvExecutionModeLocalSize ||
                inst->words[1] == SpvExecutionModeLocalSizeId) &&
               is_small_workgroup(inst, 2, inst->op == SpvOpExecutionModeId);
    case SpvOpDecorate:
        return inst->words[1] != SpvDecorationBuiltIn ||
               inst->words[2] != SpvBuiltInWorkgroupSize ||
               (operand(inst, 0)->op == SpvOpConstantComposite &&
                is_small_workgroup(operand(inst, 0), 0, true));
    case SpvOpVariable:
        return accept_variable(reflection, inst);
    default:
        return true;
    }
}

static bool reflect_in(struct arena *arena, struct words words, struct reflection *reflection)
{
    if (setjmp(*arena->out_of_memory))
        return false;
    struct binary binary;
    struct id_table ids;
    struct problem problem;
    if (!binary_read(arena, words.at, words.count * sizeof *words.at, &binary, &problem))
        return false;
    struct module *module = module_parse(arena, arena, binary, &ids, &problem);
    if (!module || module->opaque)
        return false;
    foreach_inst_in_module (inst, module)
        if (!accept(reflection, inst))
            return false;
    return reflection->entry_points == 1;
}

bool reflect_compute(struct words module, const struct driver *driver,
                     struct compute_interface *interface)
{
    jmp_buf out_of_memory;
    struct arena arena = {.out_of_memory = &out_of_memory};
    *interface = (struct compute_interface){0};
    bool is_legal = reflect_in(&arena, module, &(struct reflection){driver, interface, 0, 0});
    arena_release(&arena);
    return is_legal;
}
