/* Stand-ins for images and derivatives. A sample or derivative is a fixed function of its
 * operands, and a storage image is a small buffer of texels with no format. Device mode has none.
 */
#include "harnesses/interpreter/device.h"
#include "harnesses/interpreter/operations/pointers.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct digest {
    uint64_t hash;
    const struct scalar *doubt;
};

/* How many scalars of an operand count. A coordinate may have more than its image uses. */
static uint32_t used_scalars(struct machine *m, uint32_t index)
{
    uint32_t op = m->current->op;
    uint32_t size = argument_type(m, index)->size;
    const struct type *image = argument_type(m, 0);
    bool is_projected =
        op >= SpvOpImageSampleProjImplicitLod && op <= SpvOpImageSampleProjDrefExplicitLod;
    uint32_t used =
        image->dimensions + (image->is_arrayed && op != SpvOpImageQueryLod) + is_projected;
    return index == 1 && image->dimensions && used < size ? used : size;
}

/* A zero adds nothing, and a float's width does not count, so that a compiler may drop a zero
 * offset or widen a coordinate. */
static void add_operand(struct machine *m, struct digest *digest, uint32_t index, uint64_t role)
{
    const struct type *type = argument_type(m, index);
    const struct scalar *scalars = argument(m, index, type->size);
    spend(m, type->size);
    for (uint32_t i = 0; i < used_scalars(m, index); i++) {
        const struct type *scalar = type_at(type, i);
        uint64_t key[] = {role, i, scalars[i].bits};
        bool is_exact = scalars[i].certainty == VALUE_EXACT;
        if (type_is_float(scalar) && scalars[i].certainty <= VALUE_BOUNDED) {
            struct interval bounds = scalar_bounds(&scalars[i], scalar->width);
            key[2] = bounds.low == 0 ? 0 : double_bits(bounds.low);
            is_exact = bounds.low == bounds.high;
        }
        digest->hash += key[2] ? XXH3_64bits(key, sizeof key) : 0;
        digest->doubt = is_exact ? digest->doubt : &scalars[i];
    }
}

/* The operands before the first literal, and then those that this mask announces. */
static struct digest digest_operands(struct machine *m)
{
    const struct instruction *ins = m->current;
    struct digest digest = {ins->op};
    uint32_t index = 0;
    for (; index < ins->count && ins->operands[index]->source->id; index++)
        add_operand(m, &digest, index, index);
    uint32_t mask = index < ins->count ? ins->words[index++] : 0;
    const uint32_t with_operands = 0xff;
    for (uint32_t rest = mask & with_operands; rest; rest &= rest - 1) {
        uint32_t bit = rest & -rest;
        uint64_t role = bit == SpvImageOperandsConstOffsetMask ? SpvImageOperandsOffsetMask : bit;
        add_operand(m, &digest, index++, role << 8);
        if (bit == SpvImageOperandsGradMask)
            add_operand(m, &digest, index++, role << 16);
    }
    return digest;
}

/* Tame values, which any precision holds. With an operand in doubt, it is any of them. */
static void write_stand_in(struct machine *m, struct digest digest)
{
    const struct type *type = m->current->result.type;
    if (m->program->nominal)
        stop(m, STATUS_UNSUPPORTED, "the interpreter has no real images or derivatives");
    m->outcome.is_modelled = true;
    for (uint32_t i = 0; i < type->size; i++) {
        const struct type *scalar = type_at(type, i);
        require(m, scalar->width);
        struct input_place place = {(uint32_t)(digest.hash >> 32), (uint32_t)digest.hash, i};
        struct input_set set = {0, INPUTS_TAME};
        struct scalar *value = &result(m, type->size)[i];
        *value = exact(input_for_type(set, place, scalar));
        if (digest.doubt && type_is_float(scalar)) {
            struct float_mode mode = float_mode_of(m, scalar);
            *value = scalar_of(&mode, real_within(&mode, float_decode(mode.format, value->bits),
                                                  (struct interval){0, 1}));
        } else if (digest.doubt) {
            *value = doubtful(VALUE_UNKNOWN, value->bits, digest.doubt->cause);
        }
    }
}

static void stand_in_unless_on_device(struct machine *m, void (*on_device)(struct machine *m))
{
    if (m->program->on_device)
        on_device(m);
    else
        write_stand_in(m, digest_operands(m));
}

static void sample(struct machine *m, const struct instruction *ins)
{
    stand_in_unless_on_device(m, device_sample);
}

static void sample_sparse(struct machine *m, const struct instruction *ins)
{
    stand_in_unless_on_device(m, stop_malformed);
}

static void query(struct machine *m, const struct instruction *ins)
{
    stand_in_unless_on_device(m, device_query);
}

static void derivative(struct machine *m, const struct instruction *ins)
{
    stand_in_unless_on_device(m, device_derivative);
}

/* It depends on the input's value, and not on where that is kept. */
static void interpolate(struct machine *m, const struct instruction *ins)
{
    if (m->program->on_device) {
        device_interpolate(m);
        return;
    }
    load_through(m, 0, result(m, ins->result.size), ins->result.size);
    m->outcome.is_modelled = true;
    struct digest digest = {ins->op};
    if (ins->count > 1)
        add_operand(m, &digest, 1, 1);
    for (uint32_t i = 0; i < ins->result.size; i++) {
        const struct scalar *input = &result(m, ins->result.size)[i];
        digest.hash = digest.hash * 31 + input->bits;
        digest.doubt = input->certainty == VALUE_EXACT ? digest.doubt : input;
    }
    struct scalar doubt = digest.doubt ? *digest.doubt : exact(0);
    write_stand_in(m, (struct digest){digest.hash, digest.doubt ? &doubt : NULL});
}

static void image_of(struct machine *m, const struct instruction *ins)
{
    *result(m, 1) = *argument(m, 0, 2);
}

/* From a handle, and the coordinate and sample at two operands. */
static struct scalar texel_pointer(struct machine *m, struct scalar image, bool has_sample)
{
    const struct type *type = argument_type(m, 1);
    const uint64_t strides[] = {1, IMAGE_WIDTH, IMAGE_WIDTH * IMAGE_WIDTH};
    uint32_t count = used_scalars(m, 1);
    require(m, count <= COUNT_OF(strides) && (!has_sample || !argument(m, 2, 1)->bits));
    m->outcome.is_modelled = true;
    image.bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t at = decide(m, &argument(m, 1, type->size)[i], "its coordinate is in doubt");
        image.bits += at * strides[i] * TEXEL_BYTES;
        if (at >= (i + 1 < count ? IMAGE_WIDTH : IMAGE_TEXELS) ||
            image.bits >= IMAGE_TEXELS * TEXEL_BYTES)
            stop(m, STATUS_UNSUPPORTED, "its coordinate is outside the interpreter's images");
    }
    return image;
}

static void point_to_texel(struct machine *m, const struct instruction *ins)
{
    struct scalar image;
    load_through(m, 0, &image, 1);
    *result(m, 1) =
        m->program->on_device ? device_texel_pointer(m, image) : texel_pointer(m, image, true);
}

static void access_texel(struct machine *m, const struct instruction *ins)
{
    bool writes = ins->op == SpvOpImageWrite;
    if (!writes && !argument_type(m, 0)->is_storage_image) {
        sample(m, ins);
        return;
    }
    if (m->program->on_device) {
        device_access_texel(m);
        return;
    }
    const struct type *type = writes ? argument_type(m, 2) : ins->result.type;
    bool has_sample =
        ins->count > 2U + writes && ins->words[2 + writes] & SpvImageOperandsSampleMask;
    require(m, type->width == 32 && type->size <= MAX_LANES && !has_sample);
    struct scalar pointer = texel_pointer(m, *argument(m, 0, 1), false);
    struct place place = place_of(m, SpvStorageClassImage, &pointer);
    require(m, place.region);
    for (uint32_t i = 0; i < type->size; i++, place.offset += sizeof(uint32_t)) {
        if (writes) {
            /* The format may have no such component. */
            struct scalar value = argument(m, 2, type->size)[i];
            value.certainty =
                i && value.certainty == VALUE_UNDEFINED ? VALUE_UNKNOWN : value.certainty;
            memory_write(m, place, sizeof(uint32_t), value);
        } else {
            result(m, type->size)[i] = memory_read(m, place, sizeof(uint32_t));
            enter_type(m, type->scalar, &result(m, type->size)[i]);
        }
    }
}

const struct rule image_rules[] = {
    RULE(sample, 0, SpvOpImageSampleImplicitLod, SpvOpImageSampleExplicitLod,
         SpvOpImageSampleDrefImplicitLod, SpvOpImageSampleDrefExplicitLod,
         SpvOpImageSampleProjImplicitLod, SpvOpImageSampleProjExplicitLod,
         SpvOpImageSampleProjDrefImplicitLod, SpvOpImageSampleProjDrefExplicitLod, SpvOpImageFetch,
         SpvOpImageGather, SpvOpImageDrefGather),
    RULE(query, 0, SpvOpImageQuerySizeLod, SpvOpImageQuerySize, SpvOpImageQueryLod,
         SpvOpImageQueryLevels, SpvOpImageQuerySamples),
    RULE(sample_sparse, 0, SpvOpImageSparseSampleImplicitLod, SpvOpImageSparseSampleExplicitLod,
         SpvOpImageSparseSampleDrefImplicitLod, SpvOpImageSparseSampleDrefExplicitLod,
         SpvOpImageSparseFetch, SpvOpImageSparseGather, SpvOpImageSparseDrefGather,
         SpvOpImageSparseTexelsResident),
    RULE(derivative, RULE_COMPUTES, SpvOpDPdx, SpvOpDPdy, SpvOpFwidth, SpvOpDPdxFine, SpvOpDPdyFine,
         SpvOpFwidthFine, SpvOpDPdxCoarse, SpvOpDPdyCoarse, SpvOpFwidthCoarse),
    RULE(interpolate, 0, GLSL(InterpolateAtCentroid), GLSL(InterpolateAtSample),
         GLSL(InterpolateAtOffset)),
    RULE(image_of, 0, SpvOpImage),
    RULE(point_to_texel, 0, SpvOpImageTexelPointer),
    RULE(access_texel, 0, SpvOpImageRead, SpvOpImageWrite),
    {0},
};
