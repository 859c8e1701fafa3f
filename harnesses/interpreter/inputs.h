/* What buffers and stage inputs start with. It is a stored format; see docs/formats.md. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum input_style {
    INPUTS_TAME,
    INPUTS_MIXED,
    INPUTS_SMALL,
    INPUTS_EDGES,
    INPUTS_BINARY,
    INPUTS_FLOAT_BITS,
    INPUT_STYLES
};

struct input_set {
    uint32_t seed, number;
};

enum buffer_kind {
    BUFFER_STORAGE,
    BUFFER_UNIFORM,
    BUFFER_PUSH_CONSTANTS,
    BUFFER_ADDRESSED, /* a physical pointer points to it; `binding` counts them */
    BUFFER_IMAGE,
    BUFFER_OUTPUTS, /* of a vertex or fragment on a device; see locations.h */
};

struct buffer {
    enum buffer_kind kind;
    uint32_t set, binding, element;
    uint8_t *bytes;
    uint32_t size;   /* a multiple of 4 */
    bool *undefined; /* if set, for each byte */
};

/* Stand-ins for a descriptor set, for inputs that are in none. */
enum {
    SET_PUSH_CONSTANTS = 0x7fff0000,
    SET_ADDRESSED,
    SET_LOCATIONS,
    SET_BUILT_INS,
    SET_SPECIALIZATIONS,
};

struct input_place {
    uint32_t set, binding, index;
};

static inline enum input_style input_style(struct input_set set)
{
    return set.number % INPUT_STYLES;
}

/* Every other round of styles also gives specialization constants new values. */
static inline bool input_set_specializes(struct input_set set)
{
    return set.number / INPUT_STYLES % 2;
}

uint32_t input_word(uint32_t seed, uint32_t set, uint32_t binding, uint32_t index);
uint64_t input_integer(struct input_set set, struct input_place place, uint32_t width);
uint64_t input_float(struct input_set set, struct input_place place, uint32_t width);
