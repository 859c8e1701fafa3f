#include "mutator/steps/step.h"

static struct inst *build_round_trip(struct step_context *cx, struct builder *b,
                                     struct inst *aggregate)
{
    struct inst *twin =
        build(b, SpvOpCopyLogical, pick_twin_type(cx, aggregate->type), ID(aggregate));
    return build(b, SpvOpCopyLogical, aggregate->type, ID(twin));
}

static bool copy_logical(struct step_context *cx, struct inst *site)
{
    if (cx->module->version < SPIRV_VERSION(1, 4))
        return false;
    struct use *use = pick_operand(cx, site, one_in(cx, 4) ? NULL : type_is_aggregate);
    if (!use)
        return false;
    struct inst *type = use->value->type;
    struct growth twins = {.words = 4U * type->plain_size, .ids = type->plain_size};
    if (!may_grow(cx, use_block(use), twins))
        return false;

    struct builder b = builder_before_use(use);
    if (type_is_aggregate(type))
        return route_use(cx, use, build_round_trip(cx, &b, use->value));
    struct inst *box = intern(cx->module, SpvOpTypeStruct, NULL, ARGS(ID(type)));
    struct inst *boxed = build(&b, SpvOpCompositeConstruct, box, ID(use->value));
    struct inst *twin = build(&b, SpvOpCopyLogical, pick_twin_type(cx, box), ID(boxed));
    return route_use(cx, use, build_extract(&b, twin, 0));
}

const struct step step_copy_logical = {
    .summary = "Routes a value through OpCopyLogical to a twin of an array or struct type.",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = site_has_free_operands,
    .apply = copy_logical,
};
