#include "harnesses/interpreter/inputs.h"

#include "harnesses/interpreter/float_format.h"
#include "mutator/ir/constants.h"

#include <math.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

static uint64_t hash_of(struct input_set set, struct input_place place)
{
    /* Set 1 is seeded by the input seed alone. */
    uint64_t seed = set.seed | (uint64_t)(set.number ^ 1) << 32;
    return XXH3_64bits_withSeed(&place, sizeof place, seed);
}

static uint64_t edge_integer(uint64_t hash, uint32_t width)
{
    uint64_t ones = low_bits(width);
    const uint64_t edges[] = {0, 1, ones, ones >> 1, (ones >> 1) + 1, 0xff, 0x8000, 0xffff};
    return edges[hash % COUNT_OF(edges)];
}

static uint64_t mixed_integer(uint64_t hash, uint32_t width)
{
    return hash >> 62 == 0 ? hash % 16 : hash >> 62 == 1 ? edge_integer(hash, width) : hash;
}

uint32_t input_word(uint32_t seed, uint32_t set, uint32_t binding, uint32_t index)
{
    return (uint32_t)input_integer((struct input_set){seed, INPUTS_MIXED},
                                   (struct input_place){set, binding, index}, 32);
}

static double edge_float(uint64_t hash, const struct float_format *format)
{
    const double edges[] = {0,           1,        0.5, 1 / format->epsilon, format->min_normal / 2,
                            format->max, INFINITY, NAN};
    return edges[hash % COUNT_OF(edges)];
}

uint64_t input_float(struct input_set set, struct input_place place, uint32_t width)
{
    const struct float_format *format = float_format(width);
    uint64_t hash = hash_of(set, place);
    double sign = hash >> 63 && input_style(set) != INPUTS_TAME ? -1 : 1;
    int scale = (int)(hash >> 56 & 15);
    double size;
    switch (input_style(set)) {
    case INPUTS_TAME:
        size = (double)(1 + hash % 15) / 16;
        break;
    case INPUTS_SMALL:
        size = (double)(hash % 33) / 4;
        break;
    case INPUTS_EDGES:
        size = edge_float(hash, format);
        break;
    case INPUTS_FLOAT_BITS:
        size = ldexp((double)(1 + hash % 15), scale - 3);
        break;
    default:
        size = ldexp(1 + (double)(hash & low_bits(52)) * 0x1p-52,
                     input_style(set) == INPUTS_MIXED ? scale - 8 : -1 - scale % 4);
    }
    return float_encode(format,
                        float_round(format, (struct unrounded){sign * size, 0}, ROUND_NEAREST));
}

uint64_t input_integer(struct input_set set, struct input_place place, uint32_t width)
{
    uint64_t hash = hash_of(set, place);
    switch (input_style(set)) {
    case INPUTS_TAME:
        return 1 + hash % 3;
    case INPUTS_SMALL:
        return hash % 16;
    case INPUTS_EDGES:
        return edge_integer(hash, width) & low_bits(width);
    case INPUTS_BINARY:
        return hash % 2;
    case INPUTS_FLOAT_BITS:
        return width >= 16 ? input_float(set, place, width) : hash & low_bits(width);
    default:
        return mixed_integer(hash, width) & low_bits(width);
    }
}
