#include "mutator/analysis/uniformity.h"
#include "mutator/steps/guards.h"

static bool is_sum_or_product(const struct inst *inst)
{
    return inst->op == SpvOpIAdd || inst->op == SpvOpIMul;
}

static bool forbid_wrapping(struct step_context *cx, struct inst *site)
{
    if (!type_is_made_of(site->type, SpvOpTypeInt) ||
        site->flags & (INST_DECORATED | INST_PINNED) || !module_is_shader(cx->module))
        return false;
    bool is_signed = one_in(cx, 2);
    uint32_t width = type_width(site->type);
    uint64_t limit = low_bits(width - is_signed);
    uint64_t most[2];
    for (uint32_t i = 0; i < 2; i++) {
        struct range_of_integers range = value_range(operand(site, i), (inst_list){0});
        if (range.span >= limit ||
            !range_contains((struct range_of_integers){0, limit - 1}, range, width) ||
            !value_may_decide_branch(operand(site, i), site->block))
            return false;
        most[i] = (range.first + range.span) & low_bits(width);
    }
    const struct requirement decorations = {0, SPIRV_VERSION(1, 4),
                                            "SPV_KHR_no_integer_wrap_decoration"};
    if (most[0] > (site->op == SpvOpIAdd ? limit - most[1] : limit / (most[1] | 1)) ||
        !may_require(cx, decorations))
        return false;
    require(cx->module, decorations);
    add_decoration(cx->module, site,
                   is_signed ? SpvDecorationNoSignedWrap : SpvDecorationNoUnsignedWrap);
    return true;
}

const struct step step_forbid_wrapping = {
    .summary = "Promises that a sum or product does not wrap, where its operands are small.",
    .level = LEVEL_VALID,
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = is_sum_or_product,
    .apply = forbid_wrapping,
};
