#include "mutator/analysis/uniformity.h"
#include "mutator/steps/memory/workgroup.h"

enum {
    DIVERGENT_ONE_IN = 32
};

/* Each gives its operand back, whichever invocations are active. */
enum form {
    FROM_OWN_ID,
    FROM_ZERO_AWAY,
    FIRST_OF_UNIFORM,
    REDUCE_UNIFORM,
};

#define ROW(op, capability, form, made_of)                                                         \
    {                                                                                              \
        SpvOpGroupNonUniform##op, SpvCapabilityGroupNonUniform##capability, form, SpvOp##made_of   \
    }

static const struct identity {
    SpvOp op;
    SpvCapability capability;
    enum form form;
    SpvOp made_of; /* OpNop for any */
} identities[] = {
    ROW(Shuffle, Shuffle, FROM_OWN_ID, Nop),
    ROW(ShuffleXor, Shuffle, FROM_ZERO_AWAY, Nop),
    ROW(ShuffleUp, ShuffleRelative, FROM_ZERO_AWAY, Nop),
    ROW(ShuffleDown, ShuffleRelative, FROM_ZERO_AWAY, Nop),
    ROW(BroadcastFirst, Ballot, FIRST_OF_UNIFORM, Nop),
    ROW(SMin, Arithmetic, REDUCE_UNIFORM, TypeInt),
    ROW(SMax, Arithmetic, REDUCE_UNIFORM, TypeInt),
    ROW(UMin, Arithmetic, REDUCE_UNIFORM, TypeInt),
    ROW(UMax, Arithmetic, REDUCE_UNIFORM, TypeInt),
    ROW(BitwiseAnd, Arithmetic, REDUCE_UNIFORM, TypeInt),
    ROW(BitwiseOr, Arithmetic, REDUCE_UNIFORM, TypeInt),
    ROW(LogicalAnd, Arithmetic, REDUCE_UNIFORM, TypeBool),
    ROW(LogicalOr, Arithmetic, REDUCE_UNIFORM, TypeBool),
};

/* Other widths take a device feature that no capability stands for. */
static bool suits_subgroups(const struct inst *type)
{
    const struct inst *scalar = type_is_vector(type) ? operand(type, 0) : type;
    return type_is_scalar(scalar) && (scalar->op == SpvOpTypeBool || scalar->words[0] == 32);
}

static bool holds_for(const struct identity *identity, struct inst *value)
{
    /* Unlike their plain counterparts, these two take only unsigned types. */
    bool is_unsigned_op =
        identity->op == SpvOpGroupNonUniformUMin || identity->op == SpvOpGroupNonUniformUMax;
    const struct inst *scalar = type_scalar(value->type);
    if (identity->made_of &&
        (scalar->op != identity->made_of || (is_unsigned_op && scalar->words[1])))
        return false;
    return identity->form < FIRST_OF_UNIFORM || value_is_uniform(value);
}

static bool route_through_subgroup(struct step_context *cx, struct inst *site)
{
    struct module *module = cx->module;
    const struct inst *entry = workgroup_entry_point(module);
    struct use *use = entry ? pick_operand(cx, site, suits_subgroups) : NULL;
    if (!use)
        return false;
    /* Where invocations may have parted, an oracle cannot tell what the result is. */
    const struct block *block = use_block(use);
    bool is_converged = function_definition(block->function) == operand(entry, 1) &&
                        !nest_of(block)->depth && !block_is_loop_header(block);
    const struct identity *identity = &pick_from(cx, identities);
    struct requirement needed = {identity->capability, SPIRV_VERSION(1, 3)};
    if ((!is_converged && !one_in(cx, DIVERGENT_ONE_IN)) || !may_require(cx, needed) ||
        !holds_for(identity, use->value))
        return false;
    struct builder b = builder_before_use(use);
    struct inst *own_id = NULL;
    if (identity->form == FROM_OWN_ID &&
        !(own_id = workgroup_try_built_in(cx, &b, SpvBuiltInSubgroupLocalInvocationId)))
        return false;

    require(module, needed);
    struct args args = args_new(module, 3);
    args_add(&args, ID(constant_uint32(module, SpvScopeSubgroup)));
    if (identity->form == REDUCE_UNIFORM)
        args_add(&args,
                 LITERAL(one_in(cx, 2) ? SpvGroupOperationReduce : SpvGroupOperationInclusiveScan));
    args_add(&args, ID(use->value));
    if (identity->form == FROM_ZERO_AWAY)
        args_add(&args, ID(constant_uint32(module, 0)));
    else if (own_id) /* the input may be signed, and the id must not be */
        args_add(&args, ID(own_id->type == type_uint32(module)
                               ? own_id
                               : build(&b, SpvOpBitcast, type_uint32(module), ID(own_id))));
    return route_use(cx, use, build_args(&b, identity->op, use->value->type, args));
}

const struct step step_route_through_subgroup = {
    .summary = "Routes a value through a subgroup operation that leaves it as it is.",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_has_free_operands,
    .apply = route_through_subgroup,
};
