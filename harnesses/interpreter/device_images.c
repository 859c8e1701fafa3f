/* A sampled image has one colour, so filters, levels and addressing cannot change a sample. A
 * storage image has real texels. */
#include "harnesses/interpreter/device.h"
#include "harnesses/interpreter/operations/pointers.h"

#include <math.h>

enum {
    LEAST_OFFSET = -8, /* every device takes these */
    MOST_OFFSET = 7,
};

struct image {
    const struct variable *variable;
    const struct type *type;
    uint32_t element;
    struct image_shape shape;
    struct texel_format format;
};

/* Where the current instruction has each; 0 if it has none. */
struct image_operands {
    uint32_t lod, offset, sample;
    bool in_doubt; /* one may be anything, such as NaN */
};

static uint32_t element_of(struct machine *m, const struct scalar *handle)
{
    decide(m, handle, "its image is in doubt");
    const struct variable *variable = variable_of(m, handle);
    require(m,
            variable->storage == SpvStorageClassUniformConstant && descriptor_type(variable)->size);
    uint32_t element = handle->pointer.element / descriptor_type(variable)->size;
    if (element >= descriptor_count(variable, m->launch->set))
        stop(m, STATUS_UNDEFINED_BEHAVIOUR, "its descriptor is out of bounds");
    return element;
}

static struct image image_from(struct machine *m, const struct scalar *handle)
{
    struct image image = {.element = element_of(m, handle), .variable = variable_of(m, handle)};
    image.type = image_of_handle(descriptor_type(image.variable));
    require(m, image.type->op == SpvOpTypeImage);
    image.shape = image_shape_of(image.type);
    image.format = texel_format(image_format_of(image.type));
    require(m, image.shape.axes && image.format.bits[0] &&
                   (image.format.kind < TEXEL_SINT) == type_is_float(image.type->element));
    return image;
}

static const struct scalar *whole_argument(struct machine *m, uint32_t index)
{
    return argument(m, index, argument_type(m, index)->size);
}

static bool is_in_doubt(struct machine *m, uint32_t index, uint32_t count)
{
    require(m, count <= argument_type(m, index)->size);
    for (uint32_t i = 0; i < count; i++)
        if (whole_argument(m, index)[i].certainty > VALUE_BOUNDED)
            return true;
    return false;
}

static int64_t integer_at(struct machine *m, uint32_t index, uint32_t scalar)
{
    const struct type *type = argument_type(m, index);
    require(m, scalar < type->size && type_at(type, scalar)->op == SpvOpTypeInt);
    return sign_extend(decide(m, &whole_argument(m, index)[scalar], "its coordinate is in doubt"),
                       type_at(type, scalar)->width);
}

static uint32_t integer_below(struct machine *m, int64_t value, uint32_t end)
{
    if (value < 0 || value >= end)
        stop(m, STATUS_UNCERTAIN, "it reaches outside its image");
    return (uint32_t)value;
}

static struct image_operands read_operands(struct machine *m, const struct image *image,
                                           uint32_t mask_index)
{
    const uint32_t offsets = SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask |
                             SpvImageOperandsConstOffsetsMask;
    uint32_t mask = mask_index < m->current->count ? m->current->words[mask_index] : 0;
    bool is_signed = mask & SpvImageOperandsSignExtendMask ||
                     (image->type->element->is_signed && !(mask & SpvImageOperandsZeroExtendMask));
    require(m, is_signed == (image->format.kind == TEXEL_SINT) && mask <= UINT16_MAX);
    struct image_operands operands = {0};
    uint32_t index = mask_index + 1;
    for (uint32_t rest = mask & UINT8_MAX; rest; rest &= rest - 1, index++) {
        uint32_t bit = rest & -rest;
        uint32_t size = argument_type(m, index)->size;
        operands.in_doubt |= is_in_doubt(m, index, size);
        if (bit == SpvImageOperandsGradMask)
            operands.in_doubt |= is_in_doubt(m, ++index, size);
        operands.lod = bit == SpvImageOperandsLodMask ? index : operands.lod;
        operands.sample = bit == SpvImageOperandsSampleMask ? index : operands.sample;
        operands.offset = bit & offsets ? index : operands.offset;
        for (uint32_t i = 0; bit & offsets && i < size; i++)
            if (integer_at(m, index, i) < LEAST_OFFSET || integer_at(m, index, i) > MOST_OFFSET)
                stop(m, STATUS_UNCERTAIN, "its offset is too large for some devices");
    }
    return operands;
}

static uint32_t size_at_level(struct image_shape shape, uint32_t axis, uint32_t level)
{
    return axis < shape.axes ? shape.size[axis] >> level : shape.size[axis];
}

static uint32_t level_at(struct machine *m, const struct image *image, uint32_t index)
{
    return index ? integer_below(m, integer_at(m, index, 0), image->shape.levels) : 0;
}

/* The number of the texel at the integer coordinate in operand 1. */
static uint32_t texel_at(struct machine *m, const struct image *image,
                         struct image_operands operands)
{
    uint32_t level = level_at(m, image, operands.lod);
    if (operands.sample)
        integer_below(m, integer_at(m, operands.sample, 0), image->shape.samples);
    uint32_t texel = 0;
    for (uint32_t axis = 3; axis--;) {
        if (axis >= image->shape.axes && image->shape.size[axis] == 1)
            continue;
        int64_t at = integer_below(m, integer_at(m, 1, axis), INT32_MAX);
        if (operands.offset && axis < image->shape.axes)
            at += integer_at(m, operands.offset, axis);
        texel = texel * image->shape.size[axis] +
                integer_below(m, at, size_at_level(image->shape, axis, level));
    }
    return texel;
}

static struct scalar through_float_format(struct machine *m, const struct image *image,
                                          uint32_t bits, struct scalar value)
{
    const struct type *type = image->type->element;
    const struct float_format *half = float_format(16);
    struct interval bounds = scalar_bounds(&value, 32);
    double nominal = float_decode(float_format(32), value.bits);
    if (image->format.kind != TEXEL_FLOAT) {
        double least = image->format.kind == TEXEL_SNORM ? -1 : 0;
        bounds =
            (struct interval){fmin(fmax(bounds.low, least), 1), fmin(fmax(bounds.high, least), 1)};
        return device_float(m, type, fmin(fmax(nominal, least), 1), bounds, 0x1p-20,
                            1 / (double)low_bits(bits - (image->format.kind == TEXEL_SNORM)));
    }
    if (bounds.high > half->max / 2 || bounds.low < (bits < 16 ? 0 : -half->max / 2))
        return unknown(m, value.bits);
    double rounded = float_round(half, (struct unrounded){nominal, 0}, ROUND_NEAREST);
    if (bits == 16 && bounds.low == rounded && bounds.high == rounded &&
        fabs(rounded) >= half->min_normal)
        return value;
    return device_float(m, type, nominal, bounds, bits == 16 ? half->epsilon : 0x1p-5,
                        half->min_normal);
}

/* What a component may be once it has gone into the image's format, or has come out of it. */
static struct scalar through_format(struct machine *m, const struct image *image,
                                    uint32_t component, struct scalar value)
{
    const struct type *type = image->type->element;
    uint32_t bits = image->format.bits[component];
    if (!bits)
        value = exact(component < 3         ? 0
                      : type_is_float(type) ? float_encode(float_format(32), 1)
                                            : 1);
    value = device_moved(m, type, value);
    relax(m, type, &value, image->variable->is_relaxed);
    if (!bits || bits == 32 || value.certainty > VALUE_BOUNDED)
        return value;
    if (type_is_float(type))
        return through_float_format(m, image, bits, value);
    bool fits = image->format.kind == TEXEL_SINT
                    ? sign_extend(value.bits, bits) == sign_extend(value.bits, 32)
                    : value.bits <= low_bits(bits);
    return fits && value.certainty == VALUE_EXACT ? value : unknown(m, value.bits);
}

static struct scalar colour_of(struct machine *m, const struct image *image, uint32_t component)
{
    struct scalar value =
        exact(image_colour(m->launch->set, image->variable, image->element, component));
    if (image->variable->compares)
        return component ? unknown(m, 0) : value;
    return through_format(m, image, component, value);
}

static struct scalar *texel_result(struct machine *m, const struct image *image)
{
    const struct type *type = m->current->result.type;
    require(m, type->scalar == image->type->element && type->size <= MAX_LANES);
    return result(m, type->size);
}

static bool is_far_from_zero(struct machine *m, uint32_t scalar)
{
    struct interval bounds =
        scalar_bounds(&whole_argument(m, 1)[scalar], argument_type(m, 1)->width);
    return bounds.low > 0x1p-10 || bounds.high < -0x1p-10;
}

/* Whether the float coordinate is sure to pick some texel. */
static bool picks_texel(struct machine *m, const struct image *image, bool is_projected)
{
    uint32_t count = image->type->dimensions + image->type->is_arrayed + is_projected;
    require(m, type_is_float(argument_type(m, 1)));
    if (is_in_doubt(m, 1, count))
        return false;
    if (image->type->dim == SpvDimCube)
        return is_far_from_zero(m, 0) || is_far_from_zero(m, 1) || is_far_from_zero(m, 2);
    return !is_projected || is_far_from_zero(m, count - 1);
}

/* The sampler passes a reference that is at most the depth. */
static struct scalar compared(struct machine *m, const struct image *image, bool is_projected)
{
    const struct type *type = image->type->element;
    require(m, argument_type(m, 2) == type);
    struct interval bounds = scalar_bounds(argument(m, 2, 1), 32);
    struct scalar texel = colour_of(m, image, 0);
    double depth = scalar_bounds(&texel, 32).low;
    bool passes = !is_projected && bounds.high < depth - 0x1p-10;
    bool fails = !is_projected && bounds.low > depth + 0x1p-10;
    return device_float(m, type, !fails, (struct interval){passes, !fails}, 0, 0);
}

void device_sample(struct machine *m)
{
    uint32_t op = m->current->op;
    bool compares = is_depth_comparison(op);
    bool is_projected =
        op >= SpvOpImageSampleProjImplicitLod && op <= SpvOpImageSampleProjDrefExplicitLod;
    bool fetches = op == SpvOpImageFetch || op == SpvOpImageRead;
    const struct scalar *handles = argument(m, 0, fetches ? 1 : 2);
    struct image image = image_from(m, handles);
    struct image_operands operands =
        read_operands(m, &image, compares || op == SpvOpImageGather ? 3 : 2);
    if (fetches) {
        texel_at(m, &image, operands);
    } else {
        element_of(m, &handles[1]);
        if (variable_of(m, &handles[1])->compares != compares ||
            image.variable->compares < compares)
            stop(m, STATUS_UNCERTAIN, "its sampler is used both to compare and not to");
        operands.in_doubt |= !picks_texel(m, &image, is_projected);
        operands.in_doubt |= compares && is_in_doubt(m, 2, 1);
    }
    struct scalar *texel = texel_result(m, &image);
    for (uint32_t i = 0; i < m->current->result.size; i++) {
        uint32_t component = op == SpvOpImageGather ? integer_below(m, integer_at(m, 2, 0), 4) : i;
        texel[i] = operands.in_doubt ? unknown(m, 0)
                   : compares        ? compared(m, &image, is_projected)
                                     : colour_of(m, &image, component);
    }
}

void device_query(struct machine *m)
{
    uint32_t op = m->current->op;
    uint32_t size = m->current->result.size;
    const struct scalar *handles = whole_argument(m, 0);
    struct image image = image_from(m, handles);
    uint32_t level = level_at(m, &image, op == SpvOpImageQuerySizeLod);
    require(m, size <= 3);
    if (op == SpvOpImageQueryLod)
        element_of(m, argument(m, 0, 2) + 1);
    for (uint32_t i = 0; i < size; i++) {
        uint32_t faces = image.type->dim == SpvDimCube && i == 2 ? 6 : 1;
        uint32_t value = op == SpvOpImageQueryLevels ? image.shape.levels
                         : op == SpvOpImageQuerySamples
                             ? image.shape.samples
                             : size_at_level(image.shape, i, level) / faces;
        result(m, size)[i] = op == SpvOpImageQueryLod
                                 ? unknown(m, 0)
                                 : exact(value & low_bits(m->current->result.type->width));
    }
}

static struct scalar pointer_to_texel(struct machine *m, const struct image *image,
                                      struct scalar handle, struct image_operands operands)
{
    require(m, image->type->is_storage_image && !image->type->is_multisampled);
    handle.bits = (uint64_t)texel_at(m, image, operands) * TEXEL_BYTES;
    return handle;
}

struct scalar device_texel_pointer(struct machine *m, struct scalar handle)
{
    struct image image = image_from(m, &handle);
    require(m, image.format.bits[0] == 32 && !image.format.bits[1]);
    return pointer_to_texel(m, &image, handle, (struct image_operands){.sample = 2});
}

void device_access_texel(struct machine *m)
{
    bool writes = m->current->op == SpvOpImageWrite;
    if (writes && m->helper)
        return;
    struct image image = image_from(m, argument(m, 0, 1));
    struct scalar pointer =
        pointer_to_texel(m, &image, *argument(m, 0, 1), read_operands(m, &image, 2U + writes));
    struct place place = place_of(m, SpvStorageClassImage, &pointer);
    require(m, place.region);
    uint32_t count = writes ? MAX_LANES : m->current->result.size;
    for (uint32_t i = 0; i < count; i++, place.offset += sizeof(uint32_t)) {
        if (!writes) {
            struct scalar *texel = texel_result(m, &image);
            texel[i] = image.format.bits[i] ? memory_read(m, place, sizeof(uint32_t)) : exact(0);
            texel[i] = through_format(m, &image, i, texel[i]);
        } else if (image.format.bits[i]) {
            const struct type *type = argument_type(m, 2);
            require(m, type->scalar == image.type->element && i < type->size);
            memory_write(m, place, sizeof(uint32_t),
                         through_format(m, &image, i, whole_argument(m, 2)[i]));
        }
    }
}
