#include "mutator/steps/step.h"

static bool is_aggregate(const struct inst *type)
{
    return type->op == SpvOpTypeStruct || type->op == SpvOpTypeArray;
}

/* Another type of the same shape. Some of its members may be twins too. */
static struct inst *add_twin(struct step_context *cx, const struct inst *type)
{
    struct args members = args_of(cx->module, type, 0);
    foreach_operand (use, type)
        if (is_aggregate(use->value) && type_is_plain(use->value) && one_in(cx, 2))
            members.at[use_index(use)] = ID(add_twin(cx, use->value));
    struct inst *twin = inst_create(cx->module, type->op, NULL, members);
    inst_place_in_section(cx->module, twin, SECTION_DECLARATIONS);
    type_measure(cx->module, twin);
    return twin;
}

static struct inst *build_round_trip(struct step_context *cx, struct builder *b,
                                     struct inst *aggregate)
{
    struct inst *twin = build(b, SpvOpCopyLogical, add_twin(cx, aggregate->type), ID(aggregate));
    return build(b, SpvOpCopyLogical, aggregate->type, ID(twin));
}

static bool copy_logical(struct step_context *cx, struct inst *site)
{
    if (cx->module->version < SPIRV_VERSION(1, 4))
        return false;
    struct use *use = pick_operand(cx, site, one_in(cx, 4) ? NULL : is_aggregate);
    if (!use)
        return false;
    struct inst *type = use->value->type;
    struct growth twins = {.words = 4U * type->plain_size, .ids = type->plain_size};
    if (!may_grow(cx, use_block(use), twins))
        return false;

    struct builder b = builder_before_use(use);
    if (is_aggregate(type))
        return route_use(cx, use, build_round_trip(cx, &b, use->value));
    struct inst *box = intern(cx->module, SpvOpTypeStruct, NULL, ARGS(ID(type)));
    struct inst *boxed = build(&b, SpvOpCompositeConstruct, box, ID(use->value));
    struct inst *twin = build(&b, SpvOpCopyLogical, add_twin(cx, box), ID(boxed));
    return route_use(cx, use, build_extract(&b, twin, 0));
}

const struct step step_copy_logical = {
    .summary = "Routes a value through OpCopyLogical to a twin of an array or struct type.",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = site_has_free_operands,
    .apply = copy_logical,
};
