#include "mutator/steps/step.h"

static bool route_through_variable(struct step_context *cx, struct inst *site)
{
    struct use *use = pick_operand(cx, site, NULL);
    if (!use)
        return false;

    struct builder b = builder_before_use(use);
    struct inst *type = use->value->type;
    uint32_t index;
    struct inst *outer = one_in(cx, 2) ? pick_composite_type(cx, type, &index) : NULL;
    struct inst *pointer = pick_new_variable(cx, &b, outer ? outer : type);
    if (outer) {
        struct inst *member = constant_uint32(cx->module, index);
        struct inst *pointer_type = type_pointer(cx->module, pointer->type->words[0], type);
        pointer = build(&b, SpvOpAccessChain, pointer_type, ID(pointer), ID(member));
    }
    build_store(&b, pointer, use->value);
    return route_use(cx, use, build_load(&b, pointer));
}

const struct step step_route_through_variable = {
    .summary = "Routes a value through a new variable, or through a member of one.",
    .covers = "access_chain load push_id_through_variable",
    .effect = EFFECT_GROWS,
    .weight = 10,
    .sites = site_has_free_operands,
    .apply = route_through_variable,
};
