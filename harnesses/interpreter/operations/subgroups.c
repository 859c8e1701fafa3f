/* A subgroup is a run of consecutive invocations of a compute shader. */
#include "harnesses/interpreter/operations/rules.h"

#include <math.h>

enum {
    BALLOT_WORDS = 4
};

struct subgroup {
    struct machine *m;
    const struct invocation *members;
    uint32_t count;
    uint32_t self;
};

static const struct scalar *operand_in(const struct subgroup *group, uint32_t member,
                                       uint32_t index, uint32_t size)
{
    const struct scalar *own = argument(group->m, index, size);
    const struct value *value = group->m->current->operands[index];
    return value->is_constant ? own : group->members[member].registers + value->slot;
}

/* Undefined unless it is the same in every member. */
static bool is_uniform(const struct subgroup *group, uint32_t index)
{
    for (uint32_t i = 0; i < group->count; i++)
        if (operand_in(group, i, index, 1)->bits != operand_in(group, 0, index, 1)->bits)
            return false;
    return true;
}

static void read_other(const struct subgroup *group)
{
    struct machine *m = group->m;
    uint32_t op = m->current->op;
    uint32_t size = m->current->result.size;
    uint64_t self = group->self;
    uint64_t n = op == SpvOpGroupNonUniformBroadcastFirst
                     ? 0
                     : decide(m, argument(m, 2, 1), "the invocation that it reads is in doubt");
    uint64_t cluster = op == SpvOpGroupNonUniformRotateKHR && m->current->count > 3
                           ? argument(m, 3, 1)->bits
                           : m->launch->subgroup_size;
    uint64_t other = op == SpvOpGroupNonUniformShuffleXor    ? self ^ n
                     : op == SpvOpGroupNonUniformShuffleUp   ? self - n
                     : op == SpvOpGroupNonUniformShuffleDown ? self + n
                     : op == SpvOpGroupNonUniformQuadBroadcast
                         ? (n < 4 ? self / 4 * 4 + n : UINT64_MAX)
                     : op == SpvOpGroupNonUniformQuadSwap ? self ^ (n + 1)
                     : op == SpvOpGroupNonUniformRotateKHR
                         ? (self & ~(cluster - 1)) + ((self + n) & (cluster - 1))
                         : n;
    bool must_agree = op == SpvOpGroupNonUniformBroadcast || op == SpvOpGroupNonUniformRotateKHR ||
                      op == SpvOpGroupNonUniformQuadBroadcast;
    if (other >= group->count || (must_agree && !is_uniform(group, 2)))
        fill_scalars(result(m, size), undefined(m), size);
    else
        copy_scalars(result(m, size), operand_in(group, (uint32_t)other, 1, size), size);
}

static void vote(const struct subgroup *group)
{
    struct machine *m = group->m;
    uint32_t op = m->current->op;
    const struct type *type = argument_type(m, 1);
    const struct type *answer = m->current->result.type;
    struct scalar value = exact(op != SpvOpGroupNonUniformAny);
    for (uint32_t i = 0; i < group->count * type->size; i++) {
        struct scalar holds = operand_in(group, i / type->size, 1, type->size)[i % type->size];
        if (op == SpvOpGroupNonUniformAllEqual)
            holds = combine(m, SpvOpIEqual, type, &holds,
                            &operand_in(group, 0, 1, type->size)[i % type->size]);
        value = combine(m, op == SpvOpGroupNonUniformAny ? SpvOpLogicalOr : SpvOpLogicalAnd, answer,
                        &value, &holds);
    }
    *result(m, 1) = value;
}

static void ballot(const struct subgroup *group)
{
    struct scalar *words = result(group->m, BALLOT_WORDS);
    fill_scalars(words, exact(0), BALLOT_WORDS);
    for (uint32_t i = 0; i < group->count; i++) {
        const struct scalar *holds = operand_in(group, i, 1, 1);
        words[i / 32].bits |= (holds->bits & 1) << i % 32;
        inherit_doubt(&words[i / 32], holds);
    }
}

/* In the order of their instructions. */
static const uint16_t reductions[] = {
    SpvOpIAdd,       SpvOpFAdd,       SpvOpIMul,       SpvOpFMul,
    GLSL(SMin),      GLSL(UMin),      GLSL(FMin),      GLSL(SMax),
    GLSL(UMax),      GLSL(FMax),      SpvOpBitwiseAnd, SpvOpBitwiseOr,
    SpvOpBitwiseXor, SpvOpLogicalAnd, SpvOpLogicalOr,  SpvOpLogicalNotEqual};

static struct scalar identity(struct machine *m, uint32_t op, const struct type *type)
{
    uint64_t ones = low_bits(type->width);
    struct scalar value =
        exact(op == SpvOpIMul                                                      ? 1
              : op == GLSL(SMin)                                                   ? ones >> 1
              : op == GLSL(SMax)                                                   ? (ones >> 1) + 1
              : op == GLSL(UMin) || op == SpvOpBitwiseAnd || op == SpvOpLogicalAnd ? ones
                                                                                   : 0);
    if (type_is_float(type))
        value.bits = float_encode(float_format(type->width), op == GLSL(FMin)   ? INFINITY
                                                             : op == GLSL(FMax) ? -INFINITY
                                                             : op == SpvOpFMul  ? 1.0
                                                                                : 0.0);
    enter_type(m, type->scalar, &value);
    return value;
}

static void reduce(const struct subgroup *group)
{
    struct machine *m = group->m;
    const struct instruction *ins = m->current;
    const struct type *type = ins->result.type;
    uint32_t op = reductions[ins->op - SpvOpGroupNonUniformIAdd];
    uint64_t first = 0;
    uint64_t end = ins->words[1] == SpvGroupOperationInclusiveScan   ? group->self + 1
                   : ins->words[1] == SpvGroupOperationExclusiveScan ? group->self
                                                                     : group->count;
    require(m, ins->words[1] <= SpvGroupOperationClusteredReduce);
    if (ins->words[1] == SpvGroupOperationClusteredReduce) {
        uint64_t cluster = argument(m, 3, 1)->bits;
        if (!cluster || cluster & (cluster - 1) || cluster > m->launch->subgroup_size)
            stop(m, STATUS_UNDEFINED_BEHAVIOUR, "its cluster does not fit a subgroup");
        first = group->self & ~(cluster - 1);
        end = first + cluster < end ? first + cluster : end;
    }
    for (uint32_t lane = 0; lane < type->size; lane++) {
        struct scalar value = first == end
                                  ? identity(m, op, type)
                                  : operand_in(group, (uint32_t)first, 2, type->size)[lane];
        /* Even a float that is alone may be flushed. */
        if (type_is_float(type) && end - first == 1)
            value = combine(m, GLSL(FMin), type, &value, &value);
        for (uint64_t i = first + 1; i < end; i++)
            value =
                combine(m, op, type, &value, &operand_in(group, (uint32_t)i, 2, type->size)[lane]);
        result(m, type->size)[lane] = value;
    }
}

static void run_member(const struct subgroup *group)
{
    uint32_t op = group->m->current->op;
    if (op == SpvOpGroupNonUniformElect)
        *result(group->m, 1) = exact(!group->self);
    else if (op <= SpvOpGroupNonUniformAllEqual)
        vote(group);
    else if (op == SpvOpGroupNonUniformBallot)
        ballot(group);
    else if (op >= SpvOpGroupNonUniformIAdd && op <= SpvOpGroupNonUniformLogicalXor)
        reduce(group);
    else
        read_other(group);
}

void run_subgroup_operation(struct machine *m, struct invocation *members, uint32_t count,
                            bool converged)
{
    const struct instruction *ins = m->current;
    uint32_t sharings = converged ? UINT32_MAX : 0;
    converged &= m->program->stage == SpvExecutionModelGLCompute;
    if (!converged && m->program->nominal)
        stop(m, STATUS_UNCERTAIN, "it is not certain which invocations take part");
    for (uint32_t i = 0; i < count; i++) {
        switch_to(m, &members[i]);
        if (ins->op == SpvOpControlBarrier) {
            sharings &= barrier_sharings(m);
        } else if (converged) {
            spend(m, (uint64_t)count * ins->cost);
            run_member(&(struct subgroup){m, members, count, i});
        } else {
            fill_scalars(result(m, ins->result.size), unknown(m, 0), ins->result.size);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        members[i].progress = RUNNING;
        for (enum sharing s = 0; ins->op == SpvOpControlBarrier && s < SHARINGS; s++)
            members[i].subgroup_epochs[s] += sharings >> s & 1;
    }
}

static void wait_for_subgroup(struct machine *m, const struct instruction *ins)
{
    require(m, argument(m, 0, 1)->bits == SpvScopeSubgroup);
    m->self->progress = AT_SUBGROUP_OPERATION;
}

/* These need no other invocation. */
static void read_ballot(struct machine *m, const struct instruction *ins)
{
    bool counts = ins->op == SpvOpGroupNonUniformBallotBitCount;
    const struct scalar *words = argument(m, 1 + counts, BALLOT_WORDS);
    uint32_t self = m->self->index % m->launch->subgroup_size;
    uint64_t first = 0;
    uint64_t end = m->launch->subgroup_size;
    if (counts && ins->words[1] != SpvGroupOperationReduce)
        end = self + (ins->words[1] == SpvGroupOperationInclusiveScan);
    if (ins->op == SpvOpGroupNonUniformInverseBallot ||
        ins->op == SpvOpGroupNonUniformBallotBitExtract) {
        first = ins->count > 2 ? decide(m, argument(m, 2, 1), "its index is in doubt") : self;
        end = first < end ? first + 1 : 0;
        counts = end;
    }
    struct scalar value = exact(0);
    uint64_t found = UINT64_MAX;
    for (uint64_t i = first; i < end; i++) {
        bool is_set = words[i / 32].bits >> i % 32 & 1;
        value.bits += is_set;
        if (is_set && (found == UINT64_MAX || ins->op == SpvOpGroupNonUniformBallotFindMSB))
            found = i;
        inherit_doubt(&value, &words[i / 32]);
    }
    if (!counts)
        value = found == UINT64_MAX && !value.certainty
                    ? undefined(m)
                    : doubtful(value.certainty, found & 127, value.cause);
    *result(m, 1) = m->program->stage == SpvExecutionModelGLCompute ? value : unknown(m, 0);
}

const struct rule subgroup_rules[] = {
    RULE(wait_for_subgroup, RULE_SUBGROUP, SpvOpGroupNonUniformElect, SpvOpGroupNonUniformAll,
         SpvOpGroupNonUniformAny, SpvOpGroupNonUniformAllEqual, SpvOpGroupNonUniformBallot,
         SpvOpGroupNonUniformBroadcast, SpvOpGroupNonUniformBroadcastFirst,
         SpvOpGroupNonUniformShuffle, SpvOpGroupNonUniformShuffleXor, SpvOpGroupNonUniformShuffleUp,
         SpvOpGroupNonUniformShuffleDown, SpvOpGroupNonUniformQuadBroadcast,
         SpvOpGroupNonUniformQuadSwap, SpvOpGroupNonUniformRotateKHR),
    RULE(wait_for_subgroup, RULE_SUBGROUP | RULE_COMPUTES, SpvOpGroupNonUniformIAdd,
         SpvOpGroupNonUniformFAdd, SpvOpGroupNonUniformIMul, SpvOpGroupNonUniformFMul,
         SpvOpGroupNonUniformSMin, SpvOpGroupNonUniformUMin, SpvOpGroupNonUniformFMin,
         SpvOpGroupNonUniformSMax, SpvOpGroupNonUniformUMax, SpvOpGroupNonUniformFMax,
         SpvOpGroupNonUniformBitwiseAnd, SpvOpGroupNonUniformBitwiseOr,
         SpvOpGroupNonUniformBitwiseXor, SpvOpGroupNonUniformLogicalAnd,
         SpvOpGroupNonUniformLogicalOr, SpvOpGroupNonUniformLogicalXor),
    RULE(read_ballot, RULE_SUBGROUP, SpvOpGroupNonUniformInverseBallot,
         SpvOpGroupNonUniformBallotBitExtract, SpvOpGroupNonUniformBallotBitCount,
         SpvOpGroupNonUniformBallotFindLSB, SpvOpGroupNonUniformBallotFindMSB),
    {0},
};
