#include "mutator/steps/composites/coordinate.h"

enum {
    MOST_LANES = 4
};

static bool pad_coordinate(struct step_context *cx, struct inst *site)
{
    struct use *use = long_coordinate_of(site);
    if (!use || type_lanes(use->value->type) == MOST_LANES)
        return false;

    struct builder b = builder_before_use(use);
    struct inst *scalar = type_scalar(use->value->type);
    uint32_t lanes = type_lanes(use->value->type);
    uint32_t extra = 1 + pick_below(cx, MOST_LANES - lanes);
    struct args parts = args_new(cx->module, 1 + extra);
    args_add(&parts, ID(use->value));
    for (uint32_t i = 0; i < extra; i++)
        args_add(&parts, ID(pick_value(cx, &b, scalar)));
    struct inst *type = type_vector(cx->module, scalar, lanes + extra);
    use_replace(use, build_args(&b, SpvOpCompositeConstruct, type, parts));
    return true;
}

const struct step step_pad_coordinate = {
    .summary = "Adds unused components to the coordinate of an image sample or gather.",
    .covers = "add_image_sample_unused_components",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_takes_long_coordinate,
    .apply = pad_coordinate,
};
