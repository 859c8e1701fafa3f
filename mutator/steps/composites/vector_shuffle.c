#include "mutator/steps/step.h"

static bool vector_shuffle(struct step_context *cx, struct inst *site)
{
    struct use *use = pick_operand(cx, site, type_is_vector);
    if (!use)
        return false;

    struct builder b = builder_before_use(use);
    struct inst *vector = use->value;
    uint32_t lanes = type_lanes(vector->type);
    struct inst *other = pick_value(cx, &b, vector->type);

    /* Lanes 0 to n-1 are the other vector's, and the rest are ours. */
    struct args mix = args_new(cx->module, 2 + lanes);
    args_add(&mix, ID(other));
    args_add(&mix, ID(vector));
    for (uint32_t i = 0; i < lanes; i++)
        args_add(&mix, LITERAL(pick_below(cx, 2 * lanes)));
    struct inst *mixed = build_args(&b, SpvOpVectorShuffle, vector->type, mix);

    /* Each lane comes back from the mix if it got there, and otherwise from the vector. */
    struct args unmix = args_new(cx->module, 2 + lanes);
    args_add(&unmix, ID(mixed));
    args_add(&unmix, ID(vector));
    for (uint32_t lane = lanes; lane < 2 * lanes; lane++) {
        uint32_t source = lane;
        for (uint32_t i = 0; i < lanes; i++)
            source = mix.at[2 + i].literal == lane ? i : source;
        args_add(&unmix, LITERAL(source));
    }
    return route_use(cx, use, build_args(&b, SpvOpVectorShuffle, vector->type, unmix));
}

const struct step step_vector_shuffle = {
    .summary = "Routes a vector through two shuffles that undo each other.",
    .covers = "vector_shuffle",
    .effect = EFFECT_GROWS,
    .weight = 5,
    .sites = site_has_free_operands,
    .apply = vector_shuffle,
};
