#include "mutator/steps/step.h"

static bool is_extract_or_insert(const struct inst *inst)
{
    return inst->op == SpvOpCompositeExtract || inst->op == SpvOpCompositeInsert;
}

static bool make_lane_dynamic(struct step_context *cx, struct inst *site)
{
    uint32_t lane_index = site->op == SpvOpCompositeExtract ? 1 : 2;
    struct inst *vector = operand(site, lane_index - 1);
    if (site->word_count != lane_index + 1 || !type_is_vector(vector->type) || !can_recompute(site))
        return false;

    struct builder b = builder_after(site);
    struct inst *lane = pick_synonym(cx, &b, constant_uint32(cx->module, site->words[lane_index]));
    return route_all_uses(
        cx, site,
        site->op == SpvOpCompositeExtract
            ? build(&b, SpvOpVectorExtractDynamic, site->type, ID(vector), ID(lane))
            : build(&b, SpvOpVectorInsertDynamic, site->type, ID(vector), ID(operand(site, 0)),
                    ID(lane)));
}

const struct step step_make_lane_dynamic = {
    .summary = "Extracts or inserts a vector's lane by a value instead of a literal.",
    .covers = "make_vector_operation_dynamic",
    .effect = EFFECT_GROWS,
    .weight = 4,
    .sites = is_extract_or_insert,
    .apply = make_lane_dynamic,
};
