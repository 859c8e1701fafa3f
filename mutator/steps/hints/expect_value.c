#include "mutator/steps/hints/expect_assume.h"

static bool expect_value(struct step_context *cx, struct inst *site)
{
    struct use *use = pick_operand(cx, site, type_is_integer_or_logical);
    if (!use || !may_require(cx, EXPECT_ASSUME))
        return false;

    /* A wrong guess may cost time, but does not change the result. */
    require(cx->module, EXPECT_ASSUME);
    struct builder b = builder_before_use(use);
    struct inst *value = use->value;
    struct inst *expected = original_of(value);
    if (expected->block || !value_is_available(expected, &b))
        expected = pick_constant(cx, value->type);
    return route_use(cx, use, build(&b, SpvOpExpectKHR, value->type, ID(value), ID(expected)));
}

const struct step step_expect_value = {
    .summary = "Routes an integer or boolean through OpExpectKHR.",
    .effect = EFFECT_GROWS,
    .weight = 1,
    .sites = site_has_free_operands,
    .apply = expect_value,
};
