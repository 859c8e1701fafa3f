#include "mutator/steps/lowerings/helper.h"

/* Returns the product, and whether its high word is more than the low word's extension. */
static void write_multiplication(struct builder *b, struct inst *result_type,
                                 struct inst **parameters)
{
    struct inst *type = parameters[0]->type;
    bool is_signed = type_scalar(type)->words[1];
    struct inst *halves = intern(b->module, SpvOpTypeStruct, NULL, ARGS(ID(type), ID(type)));
    struct inst *wide = build(b, is_signed ? SpvOpSMulExtended : SpvOpUMulExtended, halves,
                              ID(parameters[0]), ID(parameters[1]));
    struct inst *low = build_extract(b, wide, 0);
    struct inst *high = build_extract(b, wide, 1);
    struct inst *extension = is_signed
                                 ? build(b, SpvOpShiftRightArithmetic, type, ID(low),
                                         ID(constant_splat(b->module, type, type_width(type) - 1)))
                                 : constant_splat(b->module, type, 0);
    struct inst *overflows =
        build(b, SpvOpINotEqual, type_member(result_type, 1), ID(high), ID(extension));
    build(b, SpvOpReturnValue, NULL,
          ID(build(b, SpvOpCompositeConstruct, result_type, ID(low), ID(overflows))));
}

static struct inst *call_multiplication(struct builder *b, struct inst *left, struct inst *right)
{
    static const struct helper_recipe recipe = {GENERATED_PREFIX "mul.with.overflow",
                                                write_multiplication};
    struct inst *flags = type_vector(b->module, type_bool(b->module), type_lanes(left->type));
    struct inst *pair = intern(b->module, SpvOpTypeStruct, NULL, ARGS(ID(left->type), ID(flags)));
    return helper_call(b, &recipe, pair, ARGS(ID(left), ID(right)));
}

static bool is_lowerable(const struct inst *inst)
{
    return inst->op == SpvOpIMul && can_recompute(inst) && helper_takes_integers(inst->type) &&
           operand(inst, 0)->type == inst->type && operand(inst, 1)->type == inst->type;
}

static bool lower_multiplication(struct step_context *cx, struct inst *site)
{
    const struct growth growth = {.words = 48, .ids = 8, .blocks = 1, .calls = 1};
    if (is_lowerable(site) && may_grow(cx, site->block, growth)) {
        struct builder b = builder_after(site);
        struct inst *pair = call_multiplication(&b, operand(site, 0), operand(site, 1));
        return route_all_uses(cx, site, build_extract(&b, pair, 0));
    }
    struct use *use = pick_operand(cx, site, helper_takes_integers);
    if (!use || !may_grow(cx, use_block(use), growth))
        return false;

    /* A saturating multiplication by one. */
    struct builder b = builder_before_use(use);
    struct inst *type = use->value->type;
    struct inst *one = pick_synonym(cx, &b, constant_splat(cx->module, type, 1));
    struct inst *pair = call_multiplication(&b, use->value, one);
    struct inst *product = build_extract(&b, pair, 0);
    struct inst *overflows = build_extract(&b, pair, 1);
    struct inst *most = constant_splat(cx->module, type, UINT64_MAX);
    return route_use(cx, use, build(&b, SpvOpSelect, type, ID(overflows), ID(most), ID(product)));
}

const struct step step_lower_multiplication = {
    .summary = "Computes a product, or a value times one, with a helper that reports overflow.",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_has_free_operands,
    .apply = lower_multiplication,
};
