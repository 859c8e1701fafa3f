#include "mutator/steps/storage/images.h"
#include "mutator/steps/writing/inputs.h"

/* See "Stand-ins" in docs/interpreter.md. */
enum {
    WIDTH = 16,
    LAYERS = 4,
    LANES = 4,
    WORDS = 160,
};

static bool is_storage_image(const struct inst *variable)
{
    const struct inst *type = image_type_in(variable);
    return type && type->words[IMAGE_WORD_SAMPLED] == 2;
}

static struct inst *declare_image(struct writer *w)
{
    /* Every device can store to these. */
    static const struct format {
        enum scalar_kind kind;
        SpvImageFormat format;
    } formats[] = {
        {KIND_U32, SpvImageFormatR32ui},   {KIND_U32, SpvImageFormatRgba32ui},
        {KIND_U32, SpvImageFormatRgba8ui}, {KIND_S32, SpvImageFormatR32i},
        {KIND_S32, SpvImageFormatRgba32i}, {KIND_S32, SpvImageFormatRgba16i},
        {KIND_F32, SpvImageFormatR32f},    {KIND_F32, SpvImageFormatRgba32f},
        {KIND_F32, SpvImageFormatRgba16f}, {KIND_F32, SpvImageFormatRgba8},
    };
    struct format row = pick_from(w->cx, formats);
    return image_declare(w, image_pick_type(w, row.kind, row.format, w->invocations <= WIDTH));
}

/* Each invocation has one column of texels, the same in every step. */
static struct inst *write_coordinate(struct writer *w, const struct inst *image_type)
{
    uint32_t count = image_axes(image_type) + (image_type->words[IMAGE_WORD_ARRAYED] != 0);
    struct inst *type = type_of_kind(w, KIND_S32);
    struct args axes = args_new(w->module, count);
    for (uint32_t i = 0; i < count; i++) {
        struct inst *axis;
        if (w->invocations > 1 && i < 2) {
            struct inst *index = write_invocation_index(w);
            axis = build(&w->b, i ? SpvOpSDiv : SpvOpSMod, type, ID(index),
                         ID(constant_splat(w->module, type, WIDTH)));
        } else {
            axis =
                write_value(w, type, integer_within(0, i < 2 ? 1 : LAYERS - 1), one_in(w->cx, 2));
        }
        args_add(&axes, ID(axis));
    }
    return count == 1 ? axes.at[0].value
                      : build_args(&w->b, SpvOpCompositeConstruct,
                                   type_vector(w->module, type, count), axes);
}

static bool access_storage_image(struct writer *w)
{
    if (!writer_is_in_compute(w))
        return false;
    struct inst *variable = one_in(w->cx, 4) ? NULL : resource_pick(w, is_storage_image);
    if ((!variable && !resource_may_add(w, RESOURCE_STORAGE_IMAGE, 1)) ||
        !storage_may_write(w, WORDS))
        return false;
    variable = variable ? variable : declare_image(w);
    struct inst *type = image_type_in(variable);
    struct inst *texel = type_vector(w->module, operand(type, 0), LANES);
    struct inst *coordinate = write_coordinate(w, type);
    for (uint32_t count = 1 + pick_below(w->cx, 3); count--;) {
        if (one_in(w->cx, 2)) {
            /* Even the narrowest format holds these. */
            struct demand demand = integer_within(0, UINT8_MAX);
            struct inst *value = write_value(
                w, texel, type_is_made_of(texel, SpvOpTypeInt) ? demand : any_value(true),
                pick_below(w->cx, DEPTH_OPERATION + 1));
            build(&w->b, SpvOpImageWrite, NULL, ID(image_load(w, variable)), ID(coordinate),
                  ID(value));
        } else {
            struct inst *value =
                build(&w->b, SpvOpImageRead, texel, ID(image_load(w, variable)), ID(coordinate));
            observe(w, writer_remember(w, value, any_value(false)));
        }
        if (count && one_in(w->cx, 3))
            coordinate = write_coordinate(w, type);
    }
    if (one_in(w->cx, 6))
        image_observe_size(w, image_load(w, variable));
    return true;
}

const struct step step_access_storage_image = {
    .summary = "Writes and reads the invocation's own texels of a storage image.",
    .weight = 1,
    STATEMENT(access_storage_image),
};
