#include "mutator/steps/constants/expressions.h"

enum {
    MOST_ELEMENTS = 6,
    MOST_OPERATIONS = 2
};

static bool route_through_spec_array(struct step_context *cx, struct inst *site)
{
    struct module *module = cx->module;
    struct use *use = pick_operand(cx, site, NULL);
    struct disguise disguise = {pick_below(cx, MOST_OPERATIONS + 1), DISGUISE_SPEC_CONSTANTS};
    if (!use || !may_grow(cx, use_block(use), disguise_growth(disguise, 1)))
        return false;

    struct builder b = builder_before_use(use);
    struct inst *type = use->value->type;
    uint32_t count = 1 + pick_below(cx, MOST_ELEMENTS);
    struct inst *length = build_disguised(cx, &b, disguise, constant_uint32(module, count));
    struct inst *array = intern(module, SpvOpTypeArray, NULL, ARGS(ID(type), ID(length)));
    struct inst *variable =
        build_local_variable(&b, type_pointer(module, SpvStorageClassFunction, array));
    struct inst *index = constant_uint32(module, pick_below(cx, count));
    struct inst *element =
        build(&b, SpvOpAccessChain, type_pointer(module, SpvStorageClassFunction, type),
              ID(variable), ID(index));
    build_store(&b, element, use->value);
    return route_use(cx, use, build_load(&b, element));
}

const struct step step_route_through_spec_array = {
    .summary = "Routes a value through a new array whose length is a specialization constant.",
    .effect = EFFECT_GROWS,
    .weight = 1,
    .sites = site_has_free_operands,
    .apply = route_through_spec_array,
};
