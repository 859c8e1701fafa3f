/* Runs workgroups one after another, and in each the invocations, until they must wait. */
#include "harnesses/interpreter/device.h"
#include "harnesses/interpreter/operations/rules.h"
#include "harnesses/interpreter/stage.h"

static void run_until_waiting(struct machine *m, struct invocation *invocation)
{
    switch_to(m, invocation);
    while (invocation->progress == RUNNING) {
        const struct instruction *ins = m->current = invocation->next++;
        spend(m, ins->cost);
        ins->execute(m, ins);
    }
}

static void start(struct machine *m, struct invocation *invocation, uint32_t index)
{
    *invocation = (struct invocation){.registers = invocation->registers,
                                      .frames = invocation->frames,
                                      .next = &m->program->code.at[m->program->entry],
                                      .index = index};
    invocation->frames.count = 0;
    switch_to(m, invocation);
    initialize_variables(m);
}

static bool are_converged(const struct invocation *invocations, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++)
        if (invocations[i].progress != invocations->progress ||
            invocations[i].next != invocations->next || invocations[i].path != invocations->path)
            return false;
    return true;
}

/* Those that are deepest in branches go on first, since the others may be waiting for them. */
static struct invocation *most_nested_waiter(struct invocation *members, uint32_t count)
{
    struct invocation *chosen = NULL;
    for (struct invocation *member = members; member < members + count; member++)
        if (member->progress == AT_SUBGROUP_OPERATION &&
            (!chosen || member->frames.count > chosen->frames.count))
            chosen = member;
    return chosen;
}

static void run_subgroup(struct machine *m, struct invocation *members, uint32_t count)
{
    for (;;) {
        for (uint32_t i = 0; i < count; i++)
            run_until_waiting(m, &members[i]);
        struct invocation *waiter = most_nested_waiter(members, count);
        if (!waiter)
            return;
        m->current = waiter->next - 1;
        spend(m, count);
        bool converged = are_converged(members, count);
        run_subgroup_operation(m, converged ? members : waiter, converged ? count : 1, converged);
    }
}

/* False once all have finished. */
static bool pass_barrier(struct machine *m, struct invocation *invocations, uint32_t count)
{
    uint32_t sharings = UINT32_MAX;
    uint32_t waiting = 0;
    bool is_one_barrier = true;
    for (uint32_t i = 0; i < count; i++) {
        if (invocations[i].progress != AT_BARRIER)
            continue;
        is_one_barrier &= !waiting++ || m->current == invocations[i].next - 1;
        m->current = invocations[i].next - 1;
        switch_to(m, &invocations[i]);
        sharings &= barrier_sharings(m);
    }
    if (!waiting)
        return false;
    if (waiting < count || !is_one_barrier)
        stop(m, m->launch->lenient ? STATUS_UNCERTAIN : STATUS_UNDEFINED_BEHAVIOUR,
             "not all invocations reach its barrier");
    if (!are_converged(invocations, count) && !m->launch->lenient && !m->program->nominal)
        stop(m, STATUS_UNCERTAIN, "invocations reach its barrier on different paths");
    for (enum sharing sharing = 0; sharing < SHARINGS; sharing++)
        m->epochs[sharing] += sharings >> sharing & 1;
    for (uint32_t i = 0; i < count; i++)
        invocations[i].progress = RUNNING;
    return true;
}

static void reset_shared_memory(struct machine *m)
{
    region_clear(m, m->shared);
    for (uint32_t i = 0; m->shared->size && i < m->program->variables.count; i++) {
        const struct variable *variable = &m->program->variables.at[i];
        if (variable->storage == SpvStorageClassWorkgroup && variable->initializer &&
            variable->is_used)
            initialize_shared(m, variable);
    }
}

/* Invocations that never wait share one set of registers. */
static void run_workgroup(struct machine *m, struct invocation *invocations)
{
    uint32_t count = (uint32_t)workgroup_invocations(m->program);
    uint32_t subgroup_size = m->launch->subgroup_size;
    reset_shared_memory(m);
    for (uint32_t i = 0; i < count; i++) {
        start(m, &invocations[m->program->cooperates ? i : 0], i);
        if (!m->program->cooperates)
            run_until_waiting(m, invocations);
    }
    if (!m->program->cooperates)
        return;
    do {
        for (uint32_t first = 0; first < count; first += subgroup_size)
            run_subgroup(m, invocations + first,
                         count - first < subgroup_size ? count - first : subgroup_size);
    } while (pass_barrier(m, invocations, count));
}

static void run_workgroups(struct machine *m, struct invocation *invocations)
{
    const uint32_t *counts = m->launch->workgroups;
    uint32_t *id = m->workgroup_id;
    m->workgroup = 0;
    if (!counts[0] || !counts[1])
        return;
    for (id[2] = 0; id[2] < counts[2]; id[2]++)
        for (id[1] = 0; id[1] < counts[1]; id[1]++)
            for (id[0] = 0; id[0] < counts[0]; id[0]++, m->workgroup++)
                run_workgroup(m, invocations);
}

static struct region region_for(const struct machine *m, const struct buffer *buffer)
{
    return (struct region){.buffer = buffer,
                           .size = buffer->size,
                           .granule_shift = m->program->granule_shift,
                           .sharing = buffer->kind == BUFFER_IMAGE ? SHARED_IMAGE : SHARED_BUFFER};
}

static void bind_variable(struct machine *m, uint32_t index)
{
    const struct variable *variable = &m->program->variables.at[index];
    LIST(struct region *) regions = {0};
    for (const struct buffer *buffer; !regions.count || is_descriptor_array(variable);) {
        spend(m, m->launch->buffers.count / 8);
        if (!(buffer = launch_buffer(m->launch, variable->set, variable->binding, regions.count)))
            break;
        buffer = launch_first_alias(m->launch, buffer);
        list_push(m->arena, &regions, &m->outcome.regions[buffer - m->launch->buffers.at]);
    }
    if (!regions.count && variable->set == KNOWN_SET && variable->binding == KNOWN_BINDING) {
        struct region *region = machine_alloc(m, 1, sizeof *region);
        *region = region_for(m, &known_buffer);
        list_push(m->arena, &regions, region);
    }
    m->bindings[index] = (struct binding){regions.at, regions.count};
}

static void bind_memory(struct machine *m)
{
    const struct program *program = m->program;
    uint32_t count = m->launch->buffers.count;
    m->outcome.regions = machine_alloc(m, count + 1, sizeof *m->outcome.regions);
    for (uint32_t i = 0; i < count; i++)
        m->outcome.regions[i] = region_for(m, &m->launch->buffers.at[i]);
    m->outcome.region_count = count;
    m->shared = &m->outcome.regions[count];
    *m->shared = (struct region){
        .size = (uint32_t)program->shared_bytes,
        .granule_shift = program->lays_out_workgroup ? program->granule_shift : SHARED_SLOT_SHIFT};
    m->bindings = machine_zeroed(m, program->variables.count, sizeof *m->bindings);
    for (uint32_t i = VARIABLE_OWN + 1; i < program->variables.count; i++)
        if (program->variables.at[i].is_used && has_buffers(&program->variables.at[i]))
            bind_variable(m, i);
}

/* They leave nothing, but they too must end, with no undefined behaviour. */
static void run_helpers(struct machine *m, struct invocation *invocations)
{
    bool discarded = m->outcome.discarded;
    m->outcome.discarded = true;
    for (m->helper = 1; m->helper < QUAD_PIXELS; m->helper++)
        run_workgroups(m, invocations);
    m->outcome.discarded = discarded;
}

static void run(struct machine *m)
{
    const struct program *program = m->program;
    const uint32_t *workgroups = m->launch->workgroups;
    if (!m->launch->fuel)
        stop(m, STATUS_LIMIT, "its buffers are too large");
    bind_memory(m);
    uint64_t count = workgroup_invocations(program);
    m->is_parallel = count > 1 || workgroups[0] > 1 || workgroups[1] > 1 || workgroups[2] > 1;
    m->may_repeat = program->on_device && program->stage == SpvExecutionModelVertex;
    m->is_parallel |= m->may_repeat;
    if (program->uses_subgroups && count != program->workgroup_size[0])
        depend_on_model(m, "a device may form other subgroups from a workgroup of this shape");

    count = program->cooperates ? count : 1;
    spend(m, count * program->register_count / 16);
    struct invocation *invocations = machine_zeroed(m, count, sizeof *invocations);
    for (uint32_t i = 0; i < count; i++)
        invocations[i].registers = machine_alloc(m, program->register_count, sizeof(struct scalar));
    run_workgroups(m, invocations);

    /* The first atomic to reach a word could not know that it had rivals. Now it does. */
    if (m->found_contention && program->reads_atomics) {
        for (uint32_t i = 0; i < m->outcome.region_count; i++)
            region_clear(m, &m->outcome.regions[i]);
        run_workgroups(m, invocations);
    }
    if (m->self)
        (program->on_device ? device_store_outputs : collect_outputs)(m);
    if (program->on_device && program->stage == SpvExecutionModelFragment &&
        device_helpers_differ(m))
        run_helpers(m, invocations);
}

struct outcome program_run(struct arena *arena, const struct program *program,
                           const struct launch *launch)
{
    struct machine m = {.values[1] = program->constants.at,
                        .fuel = (int64_t)launch->fuel,
                        .program = program,
                        .launch = launch,
                        .outcome = {.ending = program->ending, .program = program},
                        .arena = arena};
    if (program->ending.status == STATUS_DEFINED)
        machine_guard(&m, run);
    /* Undefined behaviour in one order of atomics may not be there in another. */
    if (m.found_contention && program->reads_atomics &&
        m.outcome.ending.status == STATUS_UNDEFINED_BEHAVIOUR)
        m.outcome.ending.status = STATUS_UNCERTAIN;
    m.outcome.fuel_used = launch->fuel - (uint64_t)(m.fuel > 0 ? m.fuel : 0);
    return m.outcome;
}
