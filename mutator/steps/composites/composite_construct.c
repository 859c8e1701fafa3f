#include "mutator/steps/step.h"

enum {
    MOST_REBUILT_MEMBERS = 8
};

static struct inst *build_again(struct step_context *cx, struct builder *b, struct inst *composite)
{
    uint32_t count = type_member_count(composite->type);
    struct args members = args_new(cx->module, count);
    for (uint32_t i = 0; i < count; i++)
        args_add(&members, ID(build_extract(b, pick_synonym(cx, b, composite), i)));
    return build_args(b, SpvOpCompositeConstruct, composite->type, members);
}

static bool composite_construct(struct step_context *cx, struct inst *site)
{
    struct use *use = pick_operand(cx, site, NULL);
    if (!use)
        return false;

    struct builder b = builder_before_use(use);
    uint32_t count = type_member_count(use->value->type);
    if (count && count <= MOST_REBUILT_MEMBERS && one_in(cx, 2))
        return route_use(cx, use, build_again(cx, &b, use->value));

    uint32_t index;
    struct inst *type = pick_composite_type(cx, use->value->type, &index);
    if (!type)
        return false;
    struct inst *composite = pick_composite_holding(cx, &b, type, index, use->value);
    return route_use(cx, use, build_extract(&b, composite, index));
}

const struct step step_composite_construct = {
    .summary =
        "Routes a value through a new composite, or takes a composite apart and builds it again.",
    .covers = "composite_construct composite_extract",
    .effect = EFFECT_GROWS,
    .weight = 10,
    .sites = site_has_free_operands,
    .apply = composite_construct,
};
