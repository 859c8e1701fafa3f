/* Branches, calls and barriers. */
#include "harnesses/interpreter/operations/rules.h"

enum {
    MAX_CALL_DEPTH = 256
};

static void note_turn(struct invocation *self, uint32_t turn)
{
    self->path = (self->path ^ turn) * 0x9e3779b97f4a7c15U;
    self->path ^= self->path >> 32;
}

/* The running function's construct with this merge block, or NULL. */
static struct frame *find_construct(struct machine *m, uint32_t merge)
{
    struct invocation *self = m->self;
    spend(m, self->frames.count / 4);
    for (uint32_t i = self->frames.count; i-- && !self->frames.at[i].call;)
        if (self->frames.at[i].merge == merge)
            return &self->frames.at[i];
    return NULL;
}

static void leave_through(struct invocation *self, const struct frame *frame)
{
    self->path = frame->path;
    self->frames.count = (uint32_t)(frame - self->frames.at);
}

/* Invocations that entered a construct together are together again at its merge block. */
static void jump(struct machine *m, uint32_t index)
{
    struct invocation *self = m->self;
    require(m, index < m->current->count && m->current->operands[index]->source->op == SpvOpLabel);
    uint32_t label = m->current->words[index];
    self->came_from = m->current->label;
    self->next = &m->program->code.at[m->current->operands[index]->slot];
    if (!m->program->cooperates)
        return;
    note_turn(self, label);
    const struct frame *construct = find_construct(m, label);
    if (construct)
        leave_through(self, construct);
}

static void enter_construct(struct machine *m, const struct instruction *ins)
{
    struct invocation *self = m->self;
    const struct frame *earlier_trip = find_construct(m, ins->words[0]);
    if (earlier_trip)
        self->frames.count = (uint32_t)(earlier_trip + 1 - self->frames.at);
    else
        list_push(m->arena, &self->frames, ((struct frame){NULL, ins->words[0], self->path}));
}

static void branch(struct machine *m, const struct instruction *ins)
{
    jump(m, 0);
}

static void branch_conditional(struct machine *m, const struct instruction *ins)
{
    jump(m, decide(m, argument(m, 0, 1), "its condition is in doubt") ? 1 : 2);
}

static void branch_by_case(struct machine *m, const struct instruction *ins)
{
    uint32_t width = argument_type(m, 0)->width;
    uint32_t literal_words = width > 32 ? 2 : 1;
    uint64_t selector = decide(m, argument(m, 0, 1), "its selector is in doubt");
    uint32_t target = 1;
    for (uint32_t i = 2; target == 1 && i + literal_words < ins->count; i += literal_words + 1) {
        uint64_t literal = ins->words[i] | (width > 32 ? (uint64_t)ins->words[i + 1] << 32 : 0);
        if ((literal & low_bits(width)) == selector)
            target = i + literal_words;
    }
    jump(m, target);
}

static void phi(struct machine *m, const struct instruction *ins)
{
    uint32_t i = 0;
    while (i + 1 < ins->count && ins->words[i + 1] != m->self->came_from)
        i += 2;
    uint32_t size = ins->result.size;
    copy_scalars(result(m, size), argument(m, i, size), size);
}

static void call(struct machine *m, const struct instruction *ins)
{
    struct invocation *self = m->self;
    const struct value *callee = ins->operands[0];
    require(m, callee->source->op == SpvOpFunction);
    if (++self->call_depth > MAX_CALL_DEPTH)
        stop(m, STATUS_LIMIT, "its calls nest more than 256 deep");
    spend(m, self->frames.count / 4);
    for (uint32_t i = 0; i < self->frames.count; i++)
        if (self->frames.at[i].call && self->frames.at[i].call->operands[0] == callee)
            stop(m, STATUS_UNSUPPORTED, "it recurses");
    for (uint32_t i = 1; i < ins->count; i++) {
        const struct value *parameter = callee + i;
        require(m, parameter->source->op == SpvOpFunctionParameter &&
                       argument_type(m, i)->size == parameter->size);
        spend(m, parameter->size);
        copy_scalars(scalars_of(m, parameter), argument(m, i, parameter->size), parameter->size);
    }
    list_push(m->arena, &self->frames, ((struct frame){ins, 0, self->path}));
    note_turn(self, ins->cause);
    self->next = &m->program->code.at[callee->slot];
}

static void return_from_call(struct machine *m, const struct instruction *ins)
{
    struct invocation *self = m->self;
    if (!self->call_depth--) {
        self->progress = FINISHED;
        return;
    }
    const struct frame *frame = &self->frames.at[self->frames.count - 1];
    while (!frame->call)
        frame--;
    const struct value *value = &frame->call->result;
    if (value->size || ins->count) {
        spend(m, value->size);
        copy_scalars(scalars_of(m, value), argument(m, 0, value->size), value->size);
    }
    self->next = frame->call + 1;
    leave_through(self, frame);
}

static void unreachable(struct machine *m, const struct instruction *ins)
{
    stop(m, STATUS_UNDEFINED_BEHAVIOUR, "it reaches what must be unreachable");
}

static void assume(struct machine *m, const struct instruction *ins)
{
    if (!decide(m, argument(m, 0, 1), "its assumption is in doubt"))
        stop(m, STATUS_UNDEFINED_BEHAVIOUR, "its assumption is false");
}

static void discard(struct machine *m, const struct instruction *ins)
{
    m->outcome.discarded = true;
    if (ins->op != SpvOpDemoteToHelperInvocation)
        m->self->progress = FINISHED;
    for (uint32_t i = 0; i < m->program->variables.count; i++) {
        const struct variable *variable = &m->program->variables.at[i];
        if (variable->set == SET_BUILT_INS && variable->binding == SpvBuiltInHelperInvocation &&
            variable->is_used)
            fill_scalars(m->self->registers + variable->slot, unknown(m, 1), variable->type->size);
    }
    spend(m, m->program->variables.count / 4);
}

static void is_helper(struct machine *m, const struct instruction *ins)
{
    *result(m, 1) = exact(m->outcome.discarded);
}

/* For the semantics at an operand. */
static uint32_t sharings_of(struct machine *m, uint32_t index)
{
    uint64_t semantics = decide(m, argument(m, index, 1), "its semantics are in doubt");
    if (!(semantics &
          (SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsSequentiallyConsistentMask)))
        return 0;
    return (semantics & SpvMemorySemanticsWorkgroupMemoryMask ? 1U << SHARED_WORKGROUP : 0) |
           (semantics & SpvMemorySemanticsUniformMemoryMask ? 1U << SHARED_BUFFER : 0) |
           (semantics & SpvMemorySemanticsImageMemoryMask ? 1U << SHARED_IMAGE : 0);
}

static bool is_wider_than_subgroup(struct machine *m, uint32_t index)
{
    uint64_t scope = decide(m, argument(m, index, 1), "its scope is in doubt");
    return scope != SpvScopeSubgroup && scope != SpvScopeInvocation;
}

uint32_t barrier_sharings(struct machine *m)
{
    if (m->program->nominal)
        return UINT32_MAX;
    bool reaches_all = is_wider_than_subgroup(m, 1) || !is_wider_than_subgroup(m, 0);
    return m->self->fenced | (reaches_all ? sharings_of(m, 2) : 0);
}

static void memory_barrier(struct machine *m, const struct instruction *ins)
{
    if (is_wider_than_subgroup(m, 0))
        m->self->fenced |= sharings_of(m, 1);
}

static void control_barrier(struct machine *m, const struct instruction *ins)
{
    m->self->progress = is_wider_than_subgroup(m, 0) ? AT_BARRIER : AT_SUBGROUP_OPERATION;
}

const struct rule control_rules[] = {
    RULE(enter_construct, 0, SpvOpSelectionMerge, SpvOpLoopMerge),
    RULE(branch, 0, SpvOpBranch),
    RULE(branch_conditional, 0, SpvOpBranchConditional),
    RULE(branch_by_case, 0, SpvOpSwitch),
    RULE(phi, 0, SpvOpPhi),
    RULE(call, 0, SpvOpFunctionCall),
    RULE(return_from_call, 0, SpvOpReturn, SpvOpReturnValue),
    RULE(unreachable, 0, SpvOpUnreachable),
    RULE(assume, 0, SpvOpAssumeTrueKHR),
    RULE(discard, 0, SpvOpKill, SpvOpTerminateInvocation, SpvOpDemoteToHelperInvocation),
    RULE(is_helper, 0, SpvOpIsHelperInvocationEXT),
    RULE(memory_barrier, 0, SpvOpMemoryBarrier),
    RULE(control_barrier, RULE_WAITS, SpvOpControlBarrier),
    {0},
};
