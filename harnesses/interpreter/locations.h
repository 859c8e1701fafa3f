/* Where the scalars of a stage's inputs and outputs lie, in a block of 16 bytes for each location.
 * A pipeline's attributes, attachments and partner stages all use such blocks. */
#pragma once

#include "harnesses/interpreter/program.h"

enum {
    MAX_LOCATIONS = 32,
    POSITION_LOCATION = MAX_LOCATIONS,
    LOCATION_BYTES = 16,
    LOCATION_BLOCK_BYTES = (MAX_LOCATIONS + 1) * LOCATION_BYTES,
    UNWRITTEN_BYTE = 0x4d, /* outputs start with it; it makes an ordinary float of any width */
};

struct stage_scalar {
    const struct type *type;
    uint32_t index; /* in its variable */
    uint32_t location, component;
    uint32_t offset; /* in the block; beyond it if the location is too high */
};

/* Visits the scalars that have a location, and Position's. Of a variable with an element for each
 * vertex, it visits one element. */
void visit_locations(const struct program *program, const struct variable *variable,
                     void (*visit)(void *context, struct stage_scalar scalar), void *context);
bool is_per_vertex(const struct program *program, const struct variable *variable);

/* What a set gives an input variable's scalar. */
uint64_t stage_input_bits(struct input_set set, const struct variable *variable, uint32_t index);
/* A small number, for a built-in that the draw decides. */
uint32_t drawn_built_in(struct input_set set, SpvBuiltIn built_in);
