#include "harnesses/interpreter/texels.h"

#include "harnesses/interpreter/machine.h"

#include <math.h>

enum {
    SAMPLED_LEVELS = 4,
    MULTISAMPLES = 4,
};

struct image_shape image_shape_of(const struct type *image)
{
    static const struct image_shape shapes[][2] = {
        [SpvDim1D] = {{{IMAGE_TEXELS, 1, 1}, 1}, {{256, 4, 1}, 1}},
        [SpvDim2D] = {{{32, 32, 1}, 2}, {{16, 16, 4}, 2}},
        [SpvDim3D] = {{{16, 8, 8}, 3}},
        [SpvDimCube] = {{{8, 8, 6}, 2}, {{8, 8, 12}, 2}},
        [SpvDimBuffer] = {{{IMAGE_TEXELS, 1, 1}, 1}},
        [SpvDimSubpassData] = {{{1, 1, 1}, 2}},
    };
    if (image->dim >= COUNT_OF(shapes))
        return (struct image_shape){0};
    struct image_shape shape = shapes[image->dim][image->is_arrayed];
    bool has_levels =
        !image->is_storage_image && !image->is_multisampled && image->dim <= SpvDimCube;
    shape.levels = has_levels ? SAMPLED_LEVELS : 1;
    shape.samples = image->is_multisampled ? MULTISAMPLES : 1;
    return shape;
}

SpvImageFormat image_format_of(const struct type *image)
{
    if (image->element->width != 32)
        return SpvImageFormatUnknown;
    if (image->format != SpvImageFormatUnknown)
        return image->format;
    return type_is_float(image->element) ? SpvImageFormatRgba32f
           : image->element->is_signed   ? SpvImageFormatRgba32i
                                         : SpvImageFormatRgba32ui;
}

struct texel_format texel_format(SpvImageFormat format)
{
#define FAMILY(bits, suffix, kind)                                                                 \
    [SpvImageFormatR##bits##suffix] = {kind, {bits}},                                              \
    [SpvImageFormatRg##bits##suffix] = {kind, {bits, bits}},                                       \
    [SpvImageFormatRgba##bits##suffix] = {                                                         \
        kind,                                                                                      \
        {bits, bits, bits, bits}                                                                   \
    }
    static const struct texel_format formats[] = {
        FAMILY(32, f, TEXEL_FLOAT),
        FAMILY(16, f, TEXEL_FLOAT),
        FAMILY(16, , TEXEL_UNORM),
        FAMILY(8, , TEXEL_UNORM),
        FAMILY(16, Snorm, TEXEL_SNORM),
        FAMILY(8, Snorm, TEXEL_SNORM),
        FAMILY(32, i, TEXEL_SINT),
        FAMILY(16, i, TEXEL_SINT),
        FAMILY(8, i, TEXEL_SINT),
        FAMILY(32, ui, TEXEL_UINT),
        FAMILY(16, ui, TEXEL_UINT),
        FAMILY(8, ui, TEXEL_UINT),
        [SpvImageFormatR11fG11fB10f] = {TEXEL_FLOAT, {11, 11, 10}},
        [SpvImageFormatRgb10A2] = {TEXEL_UNORM, {10, 10, 10, 2}},
        [SpvImageFormatRgb10a2ui] = {TEXEL_UINT, {10, 10, 10, 2}},
    };
#undef FAMILY
    return formats[format < COUNT_OF(formats) ? format : SpvImageFormatUnknown];
}

uint32_t texel_packed_bytes(struct texel_format format)
{
    return (0U + format.bits[0] + format.bits[1] + format.bits[2] + format.bits[3]) / 8;
}

static double normalized_one(uint8_t kind, uint32_t bits)
{
    return (double)low_bits(bits - (kind == TEXEL_SNORM));
}

/* Floats of fewer than 16 bits are halves without their sign and last bits. */
static uint64_t pack_small_float(double value, uint32_t bits)
{
    const struct float_format *half = float_format(16);
    bool is_plain = fabs(value) >= half->min_normal && fabs(value) <= half->max;
    double rounded = float_round(half, (struct unrounded){is_plain ? value : 0, 0}, ROUND_NEAREST);
    return float_encode(half, rounded) >> (bits < 16 ? 15 - bits : 0);
}

static uint64_t pack_component(uint8_t kind, uint32_t bits, uint32_t word)
{
    if (bits == 32 || kind >= TEXEL_SINT)
        return word;
    double value = float_decode(float_format(32), word);
    if (kind == TEXEL_FLOAT)
        return pack_small_float(value, bits);
    double clamped = fmin(fmax(value, kind == TEXEL_SNORM ? -1 : 0), 1);
    return (uint64_t)lround(clamped * normalized_one(kind, bits));
}

static uint32_t unpack_component(uint8_t kind, uint32_t bits, uint64_t field)
{
    int64_t number =
        kind == TEXEL_SINT || kind == TEXEL_SNORM ? sign_extend(field, bits) : (int64_t)field;
    if (bits == 32 || kind >= TEXEL_SINT)
        return (uint32_t)number;
    double value = kind == TEXEL_FLOAT
                       ? float_decode(float_format(16), field << (bits < 16 ? 15 - bits : 0))
                       : fmax((double)number / normalized_one(kind, bits), -1);
    return (uint32_t)float_encode(float_format(32), (float)value);
}

/* No component lies across two words. */
void texel_pack(struct texel_format format, const uint8_t *words, uint8_t *packed)
{
    uint32_t fields[4] = {0};
    for (uint32_t i = 0, at = 0, word; i < 4 && format.bits[i]; at += format.bits[i++]) {
        memcpy(&word, words + i * sizeof word, sizeof word);
        uint64_t field = pack_component(format.kind, format.bits[i], word);
        fields[at / 32] |= (uint32_t)((field & low_bits(format.bits[i])) << at % 32);
    }
    memcpy(packed, fields, texel_packed_bytes(format));
}

void texel_unpack(struct texel_format format, const uint8_t *packed, uint8_t *words)
{
    uint32_t fields[4] = {0};
    memcpy(fields, packed, texel_packed_bytes(format));
    for (uint32_t i = 0, at = 0; i < 4 && format.bits[i]; at += format.bits[i++]) {
        uint64_t field = fields[at / 32] >> at % 32 & low_bits(format.bits[i]);
        uint32_t word = unpack_component(format.kind, format.bits[i], field);
        memcpy(words + i * sizeof word, &word, sizeof word);
    }
}

uint32_t image_colour(struct input_set set, const struct variable *variable, uint32_t element,
                      uint32_t component)
{
    struct input_place place = {variable->set, variable->declared_binding + (element << 16),
                                set.number * 4 + component};
    return (uint32_t)input_for_type((struct input_set){set.seed, INPUTS_TAME}, place,
                                    image_of_handle(descriptor_type(variable))->element);
}
