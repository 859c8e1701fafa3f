#include "mutator/edit/remove.h"
#include "mutator/steps/composites/coordinate.h"

/* UINT32_MAX if that is unclear. */
static uint32_t used_components(const struct inst *sample)
{
    static const uint32_t of_dimension[] = {
        [SpvDim1D] = 1, [SpvDim2D] = 2, [SpvDim3D] = 3, [SpvDimCube] = 3, [SpvDimRect] = 2};
    const struct inst *sampled = operand(sample, 0)->type;
    if (sampled->op != SpvOpTypeSampledImage)
        return UINT32_MAX;
    const struct inst *image = operand(sampled, 0);
    if (image->op != SpvOpTypeImage || image->words[1] >= COUNT_OF(of_dimension))
        return UINT32_MAX;
    bool is_arrayed = image->words[3];
    bool projects = sample->op >= SpvOpImageSampleProjImplicitLod &&
                    sample->op <= SpvOpImageSampleProjDrefExplicitLod;
    return of_dimension[image->words[1]] + is_arrayed + projects;
}

static bool trim_coordinate(struct step_context *cx, struct inst *site)
{
    struct use *use = long_coordinate_of(site);
    if (!use || use->value->op != SpvOpCompositeConstruct || !can_recompute(use->value) ||
        !use->value->word_count)
        return false;
    struct inst *padded = use->value;
    struct inst *front = operand(padded, 0);
    if (!type_is_made_of(front->type, SpvOpTypeFloat) ||
        type_lanes(front->type) < used_components(site))
        return false;

    use_replace(use, front);
    if (inst_is_needless(padded))
        remove_with_operands(cx->module, padded);
    return true;
}

const struct step step_trim_coordinate = {
    .summary = "Removes unused components from the coordinate of an image sample or gather.",
    .effect = EFFECT_SHRINKS,
    .weight = 1,
    .sites = site_takes_long_coordinate,
    .apply = trim_coordinate,
};
