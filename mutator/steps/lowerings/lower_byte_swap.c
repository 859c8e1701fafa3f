#include "mutator/steps/lowerings/helper.h"

static void write_byte_swap(struct builder *b, struct inst *type, struct inst **parameters)
{
    struct inst *swapped = NULL;
    for (uint32_t from = 0; from < type_width(type); from += 8) {
        uint32_t to = type_width(type) - 8 - from;
        struct inst *distance = constant_splat(b->module, type, to > from ? to - from : from - to);
        struct inst *byte = build(b, to > from ? SpvOpShiftLeftLogical : SpvOpShiftRightLogical,
                                  type, ID(parameters[0]), ID(distance));
        if (from && to) /* the shift alone clears what surrounds an outer byte */
            byte = build(b, SpvOpBitwiseAnd, type, ID(byte),
                         ID(constant_splat(b->module, type, (uint64_t)UINT8_MAX << to)));
        swapped = swapped ? build(b, SpvOpBitwiseOr, type, ID(swapped), ID(byte)) : byte;
    }
    build(b, SpvOpReturnValue, NULL, ID(swapped));
}

static bool lower_byte_swap(struct step_context *cx, struct inst *site)
{
    static const struct helper_recipe recipe = {GENERATED_PREFIX "bswap", write_byte_swap};
    struct use *use = pick_operand(cx, site, helper_takes_integers);
    if (!use)
        return false;
    struct inst *type = use->value->type;
    uint32_t bytes = type_width(type) / 8;
    struct growth growth = {.words = bytes * 32, .ids = bytes * 8, .blocks = 1, .calls = 1};
    if (bytes < 2 || !may_grow(cx, use_block(use), growth))
        return false;

    struct builder b = builder_before_use(use);
    struct inst *swapped = helper_call(&b, &recipe, type, ARGS(ID(use->value)));
    return route_use(cx, use, helper_call(&b, &recipe, type, ARGS(ID(swapped))));
}

const struct step step_lower_byte_swap = {
    .summary = "Routes an integer twice through a helper that swaps its bytes.",
    .effect = EFFECT_GROWS,
    .weight = 1,
    .sites = site_has_free_operands,
    .apply = lower_byte_swap,
};
