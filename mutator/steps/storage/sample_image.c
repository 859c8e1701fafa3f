#include "mutator/steps/storage/images.h"

enum {
    LANES = 4,
    MOST_OPERANDS = 8,
    LEAST_OFFSET = -8, /* every device allows from here to 7 */
    WORDS = 200,
};

struct sampling {
    struct inst *variable, *sampler; /* no sampler if the image is combined with one */
    struct inst *type;               /* of the image */
};

static bool is_sampled_image(const struct inst *variable)
{
    const struct inst *type = image_type_in(variable);
    return type && type->words[IMAGE_WORD_SAMPLED] == 1;
}

static struct inst *combined_type(struct writer *w, struct inst *image_type)
{
    return intern(w->module, SpvOpTypeSampledImage, NULL, ARGS(ID(image_type)));
}

static bool find_or_declare(struct writer *w, struct sampling *s)
{
    s->variable = one_in(w->cx, 4) ? NULL : resource_pick(w, is_sampled_image);
    bool is_combined = s->variable
                           ? type_pointee(s->variable->type)->op == SpvOpTypeSampledImage
                           : one_in(w->cx, 2) && resource_may_add(w, RESOURCE_COMBINED_SAMPLER, 1);
    s->sampler = is_combined ? NULL : resource_pick(w, image_is_own_sampler);
    if (!is_combined && ((!s->variable && !resource_may_add(w, RESOURCE_SAMPLED_IMAGE, 1)) ||
                         (!s->sampler && !resource_may_add(w, RESOURCE_SAMPLER, 1))))
        return false;
    if (!storage_may_write(w, WORDS))
        return false;
    if (!is_combined && !s->sampler)
        s->sampler = image_declare(w, intern(w->module, SpvOpTypeSampler, NULL, NO_ARGS));
    if (!s->variable) {
        struct inst *type = image_pick_type(w, KIND_F32, SpvImageFormatUnknown, true);
        s->variable = image_declare(w, is_combined ? combined_type(w, type) : type);
    }
    s->type = image_type_in(s->variable);
    return true;
}

/* The instruction that takes it must come next: it may not be used in another block. */
static struct inst *load_combined(struct writer *w, struct sampling s)
{
    struct inst *image = image_load(w, s.variable);
    if (!s.sampler)
        return image;
    struct inst *sampler = image_load(w, s.sampler);
    return build(&w->b, SpvOpSampledImage, combined_type(w, s.type), ID(image), ID(sampler));
}

static struct inst *load_alone(struct writer *w, struct sampling s)
{
    return s.sampler ? image_load(w, s.variable)
                     : build(&w->b, SpvOpImage, s.type, ID(load_combined(w, s)));
}

/* Above zero, since a cube has no face in that direction. */
static struct inst *write_fraction(struct writer *w, uint32_t lanes)
{
    struct demand demand = any_value(true);
    demand.is_bounded = true;
    demand.top = demand.grain = 4;
    demand.low = 0.25F;
    demand.high = 1;
    struct inst *type = type_of_shape(w, KIND_F32, lanes, 1);
    return write_value(w, type, demand, pick_below(w->cx, DEPTH_OPERATION + 1));
}

static SpvOp pick_op(struct writer *w, uint32_t dim)
{
    if (one_in(w->cx, 2) && image_may_take_derivatives(w))
        return SpvOpImageSampleImplicitLod;
    if (dim != SpvDimCube && one_in(w->cx, 3))
        return SpvOpImageFetch;
    return (dim == SpvDim2D || dim == SpvDimCube) && one_in(w->cx, 3) ? SpvOpImageGather
                                                                      : SpvOpImageSampleExplicitLod;
}

static void add_image_operands(struct writer *w, SpvOp op, const struct inst *type,
                               struct args *args)
{
    uint32_t axes = image_axes(type);
    uint32_t *mask = &args->at[args->count].literal;
    args_add(args, LITERAL(0));
    if (op == SpvOpImageFetch) {
        *mask = SpvImageOperandsLodMask;
        args_add(args, ID(constant_uint32(w->module, 0)));
        return;
    }
    if (op == SpvOpImageSampleExplicitLod && one_in(w->cx, 3)) {
        *mask = SpvImageOperandsGradMask;
        args_add(args, ID(write_fraction(w, axes)));
        args_add(args, ID(write_fraction(w, axes)));
    } else if (op == SpvOpImageSampleExplicitLod ||
               (op == SpvOpImageSampleImplicitLod && one_in(w->cx, 2))) {
        *mask =
            op == SpvOpImageSampleExplicitLod ? SpvImageOperandsLodMask : SpvImageOperandsBiasMask;
        args_add(args, ID(write_fraction(w, 1)));
    }
    if (type->words[IMAGE_WORD_DIM] != SpvDimCube && one_in(w->cx, 3)) {
        struct demand within = integer_within((uint64_t)LEAST_OFFSET, -2 * LEAST_OFFSET - 1);
        *mask |= SpvImageOperandsConstOffsetMask;
        args_add(args, ID(pick_literal(w, type_of_shape(w, KIND_S32, axes, 1), within)));
    }
    args->count -= !*mask;
}

static bool sample_image(struct writer *w)
{
    struct sampling s;
    if (!find_or_declare(w, &s))
        return false;
    SpvOp op = pick_op(w, s.type->words[IMAGE_WORD_DIM]);
    uint32_t lanes = image_axes(s.type) + (s.type->words[IMAGE_WORD_ARRAYED] != 0);
    struct args args = args_new(w->module, MOST_OPERANDS);
    args.count = 1;
    /* Only the first texel is sure to exist. A sampler brings any coordinate within bounds. */
    args_add(&args, ID(op == SpvOpImageFetch ? write_value(w, type_of_shape(w, KIND_S32, lanes, 1),
                                                           integer_within(0, 0), one_in(w->cx, 2))
                                             : write_fraction(w, lanes)));
    if (op == SpvOpImageGather)
        args_add(&args, ID(constant_uint32(w->module, pick_below(w->cx, LANES))));
    add_image_operands(w, op, s.type, &args);
    args.at[0] = ID(op == SpvOpImageFetch ? load_alone(w, s) : load_combined(w, s));
    struct inst *texel = build_args(&w->b, op, type_of_shape(w, KIND_F32, LANES, 1), args);
    observe(w, writer_remember(w, texel, any_value(false)));
    if (one_in(w->cx, 6))
        image_observe_size(w, load_alone(w, s));
    return true;
}

const struct step step_sample_image = {
    .summary = "Samples, gathers from or fetches from an image, with some image operands.",
    .weight = 1,
    STATEMENT(sample_image),
};
