#include "mutator/steps/step.h"

static struct inst *build_overwritten_and_restored(struct step_context *cx, struct builder *b,
                                                   struct inst *composite)
{
    uint32_t index = pick_below(cx, type_member_count(composite->type));
    struct inst *member = build_extract(b, composite, index);
    struct inst *overwritten = build_insert(b, composite, index, pick_value(cx, b, member->type));
    return build_insert(b, overwritten, index, member);
}

static bool composite_insert(struct step_context *cx, struct inst *site)
{
    struct use *use = pick_operand(cx, site, NULL);
    if (!use)
        return false;

    struct builder b = builder_before_use(use);
    if (type_member_count(use->value->type) && one_in(cx, 2))
        return route_use(cx, use, build_overwritten_and_restored(cx, &b, use->value));

    uint32_t index;
    struct inst *type = pick_composite_type(cx, use->value->type, &index);
    if (!type)
        return false;
    struct inst *composite = build_insert(&b, pick_value(cx, &b, type), index, use->value);
    uint32_t other = pick_below(cx, type_member_count(type));
    if (other != index)
        composite =
            build_insert(&b, composite, other, pick_value(cx, &b, type_member(type, other)));
    return route_use(cx, use, build_extract(&b, composite, index));
}

const struct step step_composite_insert = {
    .summary = "Routes a value through an insertion, or overwrites a member and puts it back.",
    .covers = "composite_insert",
    .effect = EFFECT_GROWS,
    .weight = 7,
    .sites = site_has_free_operands,
    .apply = composite_insert,
};
