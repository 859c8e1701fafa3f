#include "harnesses/interpreter/stage.h"

#include "harnesses/interpreter/device.h"
#include "harnesses/interpreter/locations.h"

#include <stdio.h>

/* The bits of one word of a ballot that are below a lane. */
static uint64_t lanes_below(uint32_t lane, uint32_t word)
{
    return lane <= word * 32 ? 0 : low_bits(lane - word * 32) & UINT32_MAX;
}

static struct scalar subgroup_built_in(struct machine *m, uint32_t built_in, uint32_t word)
{
    uint32_t size = m->launch->subgroup_size;
    uint32_t lane = m->self->index % size;
    if (m->program->stage != SpvExecutionModelGLCompute)
        return unknown(m, 0);
    if (workgroup_invocations(m->program) != m->program->workgroup_size[0]) {
        if (m->program->on_device)
            return unknown(m, 0);
        m->outcome.is_modelled = true;
    }
    switch (built_in) {
    case SpvBuiltInSubgroupSize:
        return exact(size);
    case SpvBuiltInNumSubgroups:
        return exact((workgroup_invocations(m->program) + size - 1) / size);
    case SpvBuiltInSubgroupId:
        return exact(m->self->index / size);
    case SpvBuiltInSubgroupLocalInvocationId:
        return exact(lane);
    case SpvBuiltInSubgroupEqMask:
        return exact(lanes_below(lane + 1, word) ^ lanes_below(lane, word));
    case SpvBuiltInSubgroupGeMask:
    case SpvBuiltInSubgroupGtMask:
        return exact(lanes_below(size, word) ^
                     lanes_below(lane + (built_in == SpvBuiltInSubgroupGtMask), word));
    case SpvBuiltInSubgroupLeMask:
    case SpvBuiltInSubgroupLtMask:
        return exact(lanes_below(lane + (built_in == SpvBuiltInSubgroupLeMask), word));
    default:
        return unknown(m, 0);
    }
}

static struct scalar compute_built_in(struct machine *m, uint32_t built_in, uint32_t scalar)
{
    const uint32_t *size = m->program->workgroup_size;
    uint32_t index = m->self->index;
    uint32_t axis = scalar % 3;
    const uint32_t local[] = {index % size[0], index / size[0] % size[1],
                              index / size[0] / size[1]};
    switch (built_in) {
    case SpvBuiltInNumWorkgroups:
        return exact(m->launch->workgroups[axis]);
    case SpvBuiltInWorkgroupSize:
        return exact(size[axis]);
    case SpvBuiltInWorkgroupId:
        return exact(m->workgroup_id[axis]);
    case SpvBuiltInLocalInvocationId:
        return exact(local[axis]);
    case SpvBuiltInGlobalInvocationId:
        return exact(m->workgroup_id[axis] * size[axis] + local[axis]);
    case SpvBuiltInLocalInvocationIndex:
        return exact(index);
    case SpvBuiltInDeviceIndex:
        return exact(0);
    default:
        return subgroup_built_in(m, built_in, scalar);
    }
}

static struct scalar stage_input(struct machine *m, const struct variable *variable, uint32_t index)
{
    bool is_built_in = variable->set == SET_BUILT_INS;
    if (is_built_in &&
        (m->program->stage == SpvExecutionModelGLCompute || is_about_subgroups(variable->binding)))
        return compute_built_in(m, variable->binding, index);
    if (m->program->on_device)
        return device_input(m, variable, index);
    if (is_built_in && variable->binding == SpvBuiltInHelperInvocation)
        return exact(0);
    const struct type *type = type_at(variable->type, index);
    require(m, type->width);
    struct scalar value = exact(stage_input_bits(m->launch->set, variable, index));
    enter_type(m, type, &value);
    return value;
}

void initialize_variables(struct machine *m)
{
    struct instruction declaration = {0};
    m->current = &declaration;
    spend(m, 1 + m->program->variables.count / 4);
    for (uint32_t i = 0; i < m->program->variables.count; i++) {
        const struct variable *variable = &m->program->variables.at[i];
        if (!is_own_storage(variable->storage) || !variable->is_used)
            continue;
        uint32_t size = variable->type->size;
        struct scalar *scalars = m->self->registers + variable->slot;
        declaration.cause = variable->cause;
        spend(m, size);
        if (variable->storage == SpvStorageClassInput) {
            for (uint32_t scalar = 0; scalar < size; scalar++)
                scalars[scalar] = stage_input(m, variable, scalar);
        } else if (variable->initializer) {
            require(m, variable->initializer->size == size);
            copy_scalars(scalars, scalars_of(m, variable->initializer), size);
        } else {
            fill_scalars(scalars, undefined(m), size);
        }
    }
    m->current = NULL;
}

static void name_output(struct output *output, const struct variable *variable)
{
    uint32_t binding = variable->binding;
    if (variable->set == SET_BUILT_INS)
        snprintf(output->name, sizeof output->name, "built-in %u", binding);
    else if (binding % 4 || binding >> 16)
        snprintf(output->name, sizeof output->name, "location %u.%u.%u", (binding & 0xffff) / 4,
                 binding % 4, binding >> 16);
    else
        snprintf(output->name, sizeof output->name, "location %u", binding / 4);
}

static bool is_as_initialized(struct machine *m, const struct variable *variable)
{
    if (!variable->initializer)
        return false;
    const struct scalar *first = scalars_of(m, variable->initializer);
    const struct scalar *last = m->self->registers + variable->slot;
    for (uint32_t i = 0; i < variable->type->size; i++)
        if (first[i].bits != last[i].bits || first[i].certainty != last[i].certainty)
            return false;
    return true;
}

void collect_outputs(struct machine *m)
{
    struct instruction declaration = {0};
    m->current = &declaration;
    for (uint32_t i = 0; i < m->program->variables.count && !m->outcome.discarded; i++) {
        const struct variable *variable = &m->program->variables.at[i];
        if (variable->storage != SpvStorageClassOutput || !variable->is_used)
            continue;
        struct scalar *scalars = m->self->registers + variable->slot;
        declaration.cause = variable->cause;
        struct output output = {.type = variable->type,
                                .scalars = scalars,
                                .count = variable->type->size,
                                .cause = variable->cause,
                                .is_as_initialized = is_as_initialized(m, variable)};
        relax(m, variable->type, scalars, variable->is_relaxed);
        name_output(&output, variable);
        list_push(m->arena, &m->outcome.outputs, output);
    }
    m->current = NULL;
}
