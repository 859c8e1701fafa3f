#include "mutator/steps/cooperation/cooperation.h"
#include "mutator/steps/memory/workgroup.h"
#include "mutator/steps/writing/results.h"

enum {
    QUAD = 4,                  /* the smallest subgroup that these assume */
    NEW_CAPABILITY_ONE_IN = 16 /* sites */
};

enum form {
    COMBINES,   /* a reduction or scan */
    CLUSTERS,   /* the same over a few neighbours */
    MOVES,      /* takes just a value */
    MOVES_FROM, /* and a lane, a distance or a direction below `limit` */
    MOVES_BY_OWN_ID,
    VOTES,
    COUNTS_BALLOT,
};

#define ROW(op, capability, form, kinds, limit)                                                    \
    {                                                                                              \
        SpvOpGroupNonUniform##op, SpvCapabilityGroupNonUniform##capability, form, kinds, limit     \
    }

static const struct row {
    SpvOp op;
    SpvCapability capability;
    enum form form;
    uint16_t kinds, limit;
} rows[] = {
    ROW(IAdd, Arithmetic, COMBINES, KINDS_INT, 0),
    ROW(IMul, Arithmetic, COMBINES, KINDS_INT, 0),
    ROW(SMin, Arithmetic, COMBINES, KINDS_INT, 0),
    ROW(SMax, Arithmetic, COMBINES, KINDS_INT, 0),
    ROW(UMin, Arithmetic, COMBINES, KINDS_UNSIGNED, 0),
    ROW(UMax, Arithmetic, COMBINES, KINDS_UNSIGNED, 0),
    ROW(BitwiseAnd, Arithmetic, COMBINES, KINDS_INT, 0),
    ROW(BitwiseOr, Arithmetic, COMBINES, KINDS_INT, 0),
    ROW(BitwiseXor, Arithmetic, COMBINES, KINDS_INT, 0),
    ROW(FAdd, Arithmetic, COMBINES, KINDS_FLOAT, 0),
    ROW(FMin, Arithmetic, COMBINES, KINDS_FLOAT, 0),
    ROW(FMax, Arithmetic, COMBINES, KINDS_FLOAT, 0),
    ROW(LogicalAnd, Arithmetic, COMBINES, KINDS_BOOL, 0),
    ROW(LogicalOr, Arithmetic, COMBINES, KINDS_BOOL, 0),
    ROW(LogicalXor, Arithmetic, COMBINES, KINDS_BOOL, 0),
    ROW(IAdd, Clustered, CLUSTERS, KINDS_INT, 0),
    ROW(BitwiseXor, Clustered, CLUSTERS, KINDS_INT, 0),
    ROW(BroadcastFirst, Ballot, MOVES, KINDS_ALL, 0),
    ROW(Broadcast, Ballot, MOVES_FROM, KINDS_ALL, QUAD),
    ROW(Shuffle, Shuffle, MOVES_FROM, KINDS_ALL, QUAD),
    ROW(Shuffle, Shuffle, MOVES_BY_OWN_ID, KINDS_ALL, QUAD),
    ROW(ShuffleXor, Shuffle, MOVES_FROM, KINDS_ALL, QUAD),
    ROW(QuadBroadcast, Quad, MOVES_FROM, KINDS_ALL, QUAD),
    ROW(QuadSwap, Quad, MOVES_FROM, KINDS_ALL, 3),
    ROW(All, Vote, VOTES, KINDS_BOOL, 0),
    ROW(Any, Vote, VOTES, KINDS_BOOL, 0),
    ROW(AllEqual, Vote, VOTES, KINDS_INT, 0),
    ROW(Ballot, Ballot, COUNTS_BALLOT, KINDS_BOOL, 0),
    ROW(Ballot, Ballot, COUNTS_BALLOT, KINDS_BOOL, 0),
};

static struct inst *write_partner(struct writer *w, const struct row *row)
{
    struct inst *lane = constant_uint32(w->module, pick_below(w->cx, row->limit));
    if (row->form != MOVES_BY_OWN_ID)
        return lane;
    struct inst *own = workgroup_try_built_in(w->cx, &w->b, SpvBuiltInSubgroupLocalInvocationId);
    return own ? build(&w->b, SpvOpBitwiseXor, lane->type, ID(own), ID(lane)) : lane;
}

static struct inst *write_row(struct writer *w, const struct row *row, struct inst *value)
{
    struct module *module = w->module;
    struct builder *b = &w->b;
    struct arg scope = ID(constant_uint32(module, SpvScopeSubgroup));
    /* An exclusive scan of floats may start at an infinity. */
    struct arg group = LITERAL(pick_below(w->cx, row->kinds == KINDS_FLOAT ? 2 : 3));
    switch (row->form) {
    case COMBINES:
        return build(b, row->op, value->type, scope, group, ID(value));
    case CLUSTERS:
        return build(b, row->op, value->type, scope, LITERAL(SpvGroupOperationClusteredReduce),
                     ID(value), ID(constant_uint32(module, 1U << pick_below(w->cx, 3))));
    case MOVES:
        return build(b, row->op, value->type, scope, ID(value));
    case VOTES:
        return build(b, row->op, type_bool(module), scope, ID(value));
    case COUNTS_BALLOT: {
        struct inst *ballot = build(b, row->op, type_of_shape(w, KIND_U32, 4, 1), scope, ID(value));
        return one_in(w->cx, 2) ? ballot
                                : build(b, SpvOpGroupNonUniformBallotBitCount, type_uint32(module),
                                        scope, group, ID(ballot));
    }
    default:
        return build(b, row->op, value->type, scope, ID(value), ID(write_partner(w, row)));
    }
}

static bool add_subgroup_operation(struct writer *w)
{
    const struct row *row = &pick_from(w->cx, rows);
    struct requirement needed = {row->capability, SPIRV_VERSION(1, 3)};
    bool needs_quads = row->limit || row->form == CLUSTERS;
    if (!may_require(w->cx, needed) || (needs_quads && w->invocations % QUAD) ||
        (!module_has_capability(w->module, row->capability) && !w->cx->theme &&
         !one_in(w->cx, NEW_CAPABILITY_ONE_IN)) ||
        (w->invocations == 1 && !one_in(w->cx, 8)) || !writer_is_converged(w))
        return false;
    require(w->module, needed);
    uint32_t kinds = row->kinds;
    if (profile_lacks(w->cx->profile, LACKS_SUBGROUP_EXTENDED_TYPES) || !one_in(w->cx, 4))
        kinds &= KINDS_BOOL | KINDS_WORD | KINDS_SINGLE;
    struct inst *type =
        row->form >= VOTES ? type_of_kind(w, pick_kind(w, kinds)) : pick_numeric_type(w, kinds);
    struct inst *value = write_value(w, type, any_value(true), DEPTH_OPAQUE + one_in(w->cx, 2));
    /* It depends on the size of a subgroup, so it is never sure. */
    observe(w, writer_remember(w, write_row(w, row, value), any_value(false)));
    return true;
}

const struct step step_add_subgroup_operation = {
    .summary =
        "Reduces, scans, shuffles or votes across a subgroup, where all of it has converged.",
    .weight = 12,
    STATEMENT(add_subgroup_operation),
};
