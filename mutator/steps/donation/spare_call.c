#include "mutator/steps/donation/spare_call.h"

enum {
    MOST_INDICES = 8
};

bool pick_live_call_place(struct step_context *cx, struct inst *site, struct call_place *place)
{
    place->use = pick_operand(cx, site, type_is_scalar);
    if (place->use)
        place->b = builder_before_use(place->use);
    return place->use;
}

bool find_dead_call_place(struct inst *site, struct call_place *place)
{
    *place = (struct call_place){builder_before(site), NULL};
    return site->block->dead;
}

bool takes_any_arguments(struct function *callee)
{
    foreach_inst (parameter, &callee->signature) {
        const struct inst *type = parameter->type;
        if (parameter->op != SpvOpFunctionParameter)
            continue;
        if (type_pointee(type) && type->words[0] == SpvStorageClassFunction &&
            !(type->flags & INST_DECORATED))
            type = type_pointee(type);
        if (!type_is_plain(type) || original_of(parameter) != parameter)
            return false;
    }
    return true;
}

static struct inst *build_initialized(struct builder *b, struct inst *type, struct inst *value)
{
    struct inst *variable = build_local_variable(b, type);
    inst_rewrite(b->module, variable, SpvOpVariable,
                 ARGS(LITERAL(SpvStorageClassFunction), ID(value)));
    return variable;
}

struct inst *build_variable_holding(struct builder *b, struct inst *value)
{
    return build_initialized(b, type_pointer(b->module, SpvStorageClassFunction, value->type),
                             value);
}

/* A nearby value may be undefined, which a livesafe function bears only in a float. */
static struct inst *pick_argument(struct step_context *cx, struct builder *b, struct inst *type)
{
    if (type_pointee(type))
        return build_initialized(b, type, pick_constant(cx, type_pointee(type)));
    if (b->after->block->dead || type_is_made_of(type, SpvOpTypeFloat))
        return pick_value(cx, b, type);
    return pick_synonym(cx, b, pick_constant(cx, type));
}

/* NULL if it has none within reach. */
static struct inst *pick_scalar_of(struct step_context *cx, struct builder *b, struct inst *value)
{
    struct args path = args_new(cx->module, 1 + MOST_INDICES);
    struct inst *type = value->type;
    args_add(&path, ID(value));
    while (type_is_plain(type) && !type_is_scalar(type) && path.count <= MOST_INDICES) {
        uint32_t index = pick_below(cx, type_member_count(type));
        args_add(&path, LITERAL(index));
        type = type_member(type, index);
    }
    if (!type_is_scalar(type))
        return NULL;
    return path.count > 1 ? build_args(b, SpvOpCompositeExtract, type, path) : value;
}

/* A scalar of another type that depends on it, by operations that are defined for any value. */
static struct inst *build_dependent(struct step_context *cx, struct builder *b, struct inst *scalar,
                                    struct inst *type)
{
    if (scalar->type != type && scalar->type->op != SpvOpTypeBool) {
        struct inst *bound = pick_constant(cx, scalar->type);
        SpvOp test = scalar->type->op == SpvOpTypeInt ? SpvOpINotEqual : SpvOpFOrdLessThan;
        scalar = build(b, test, type_bool(cx->module), ID(scalar), ID(bound));
    }
    if (scalar->type == type)
        return scalar;
    struct inst *one = pick_value(cx, b, type);
    struct inst *other = pick_constant(cx, type);
    return build(b, SpvOpSelect, type, ID(scalar), ID(one), ID(other));
}

static void route_past(struct step_context *cx, struct call_place *place, struct inst *scalar)
{
    struct inst *value = place->use->value;
    struct inst *untaken = build_dependent(cx, &place->b, scalar, value->type);
    struct known_condition condition = pick_known_condition(cx, &place->b);
    route_use(cx, place->use,
              build_args(&place->b, SpvOpSelect, value->type,
                         known_branch(cx, condition, value, untaken)));
}

void build_spare_call(struct step_context *cx, struct call_place place, struct function *callee)
{
    struct builder *b = &place.b;
    struct inst *variable = place.use ? NULL : pick_local_variable(cx, b);
    struct args args = args_new(cx->module, callee->signature.size);
    args_add(&args, ID(function_definition(callee)));
    foreach_inst (parameter, &callee->signature)
        if (parameter->op == SpvOpFunctionParameter)
            args_add(&args, ID(pick_argument(cx, b, parameter->type)));
    struct inst *call = build_args(b, SpvOpFunctionCall, function_definition(callee)->type, args);
    call_tree_charge(call);

    struct inst *held = variable ? type_pointee(variable->type) : NULL;
    if (held == call->type) {
        build_store(b, variable, call);
        return;
    }
    bool is_wanted = place.use || (held && type_is_scalar(held));
    struct inst *scalar = is_wanted ? pick_scalar_of(cx, b, call) : NULL;
    if (scalar && held)
        build_store(b, variable, build_dependent(cx, b, scalar, held));
    else if (scalar)
        route_past(cx, &place, scalar);
}
