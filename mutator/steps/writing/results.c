#include "mutator/steps/writing/results.h"

#include "mutator/steps/writing/expressions.h"
#include "mutator/steps/writing/result_buffer.h"
#include "mutator/steps/writing/result_outputs.h"

enum {
    MOST_PARTS = 12,
    LEAST_PARTS = 3, /* once the step has had its share */
};

bool writer_find_results(struct writer *w)
{
    return writer_is_in_compute(w) ? result_buffer_find(w) : result_outputs_find(w);
}

/* Doubles lose their low bits: as two words, an imprecise one would have no bounds. */
static struct inst *write_as_words(struct writer *w, struct inst *value)
{
    struct inst *type = value->type;
    struct inst *words = type_of_shape(w, KIND_U32, type_lanes(type), 1);
    if (type_is_made_of(type, SpvOpTypeBool)) {
        struct inst *one = constant_splat(w->module, words, 1);
        struct inst *zero = constant_splat(w->module, words, 0);
        return build(&w->b, SpvOpSelect, words, ID(value), ID(one), ID(zero));
    }
    if (type_width(type) == 32)
        return value;
    if (type_is_made_of(type, SpvOpTypeFloat))
        return build(&w->b, SpvOpFConvert, type_of_shape(w, KIND_F32, type_lanes(type), 1),
                     ID(value));
    if (type_width(type) < 32)
        return build(&w->b, SpvOpUConvert, words, ID(value));
    return build(&w->b, SpvOpBitcast, type_of_shape(w, KIND_U32, 2 * type_lanes(type), 1),
                 ID(value));
}

static bool fits_a_row(struct inst *type)
{
    return type_is_scalar(type_scalar(type)) &&
           !(type_is_made_of(type, SpvOpTypeInt) && type_width(type) * type_lanes(type) > 128);
}

static void observe_parts(struct writer *w, struct inst *value, uint32_t *parts)
{
    if (fits_a_row(value->type)) {
        ++*parts;
        value = write_as_words(w, value);
        if (writer_is_in_compute(w))
            result_buffer_store(w, value);
        else
            result_outputs_mix(w, value);
        return;
    }
    uint32_t count = type_member_count(value->type);
    uint32_t first = pick_below(w->cx, count);
    for (uint32_t i = 0; i < count && *parts < (writer_has_room(w) ? MOST_PARTS : LEAST_PARTS); i++)
        observe_parts(w, build_extract(&w->b, value, (first + i) % count), parts);
}

void observe(struct writer *w, struct inst *value)
{
    observe_parts(w, value, &(uint32_t){0});
}

struct inst *build_four_lanes(struct builder *b, struct inst *vector)
{
    uint32_t lanes = type_lanes(vector->type);
    if (lanes == 4)
        return vector;
    return build(b, SpvOpVectorShuffle, type_vector(b->module, type_scalar(vector->type), 4),
                 ID(vector), ID(vector), LITERAL(0), LITERAL(1), LITERAL(2), LITERAL(3));
}

struct inst *build_mixed(struct builder *b, struct inst *old, struct inst *value)
{
    const uint32_t odd = 31;
    struct inst *type = old->type;
    if (type_is_made_of(type, SpvOpTypeFloat))
        return build(b, SpvOpFAdd, type, ID(old), ID(value));
    struct inst *spread =
        build(b, SpvOpIMul, type, ID(old), ID(constant_splat(b->module, type, odd)));
    return build(b, SpvOpIAdd, type, ID(spread), ID(value));
}
