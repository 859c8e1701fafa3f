#include "mutator/steps/algebra/identities.h"

enum {
    MOST_TRIES = 4
};

static bool route_through_equation(struct step_context *cx, struct inst *site)
{
    struct use *use = pick_operand(cx, site, type_is_integer_or_logical);
    for (uint32_t tries = 0; use && tries < MOST_TRIES; tries++) {
        const struct pattern *const *sides =
            algebraic_equations[pick_below(cx, algebraic_equation_count)].sides;
        struct bindings bindings = {0};
        if (!pattern_match(sides[0], use->value, &bindings) ||
            !pattern_may_rewrite(cx, use_block(use), sides[0], sides[1], &bindings))
            continue;
        /* The other variables become constants or their synonyms. Any value that happens to be
         * available might be undefined, and would spoil the result. */
        struct builder b = builder_before_use(use);
        return route_use(cx, use, pattern_build(cx, &b, sides[1], &bindings));
    }
    return false;
}

const struct step step_route_through_equation = {
    .summary = "Routes a value through operations that cancel, such as (x + y) - y.",
    .covers = "equation_instruction",
    .effect = EFFECT_GROWS,
    .weight = 5,
    .sites = site_has_free_operands,
    .apply = route_through_equation,
};
