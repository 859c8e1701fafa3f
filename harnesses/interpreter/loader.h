/* What the parts of program_load share. */
#pragma once

#include "harnesses/interpreter/machine.h"

struct decorations {
    uint64_t present; /* a bit for each of the decorations below 64 */
    uint32_t set, binding, location, component, index, built_in, spec_id, attachment;
    uint32_t binding_word; /* where the module has `binding`, if no group gives it */
    uint32_t offset, array_stride, matrix_stride, rounding;
    bool no_signed_wrap, no_unsigned_wrap, per_vertex;
    struct decorations *members;
};

/* Constants are computed by the same operations as any value, so the loader is a machine. */
struct loader {
    struct machine m;
    struct program *program;
    const struct program_options *options;
    struct module *module;
    const uint32_t *parsed_words;
    const struct inst *entry_point;
    struct instruction declaration; /* the current one, outside functions */

    /* Indexed by an instruction's `order`. The first stand for whatever has no result. */
    struct value *values;
    struct type **types;
    struct decorations **decorations;
};

static inline bool is_decorated(const struct decorations *decorations, SpvDecoration decoration)
{
    return decorations->present >> decoration & 1;
}

static inline struct stage_place stage_place_of(const struct decorations *decorations)
{
    return (struct stage_place){decorations->location, decorations->component,
                                decorations->built_in,
                                is_decorated(decorations, SpvDecorationLocation),
                                is_decorated(decorations, SpvDecorationBuiltIn)};
}

static inline uint32_t cause_of(const struct loader *l, const struct inst *inst)
{
    return (uint32_t)(inst->words - inst->lead - l->parsed_words);
}

static inline struct value *value_of(const struct loader *l, const struct inst *inst)
{
    return &l->values[inst ? inst->order : 0];
}

void read_decorations(struct loader *l, const struct inst *annotation);
const struct decorations *decorations_of(const struct loader *l, const struct inst *inst);
const struct decorations *member_decorations(const struct loader *l, const struct inst *type,
                                             uint32_t member);

void declare_type(struct loader *l, const struct inst *inst);
const struct type *type_of(struct loader *l, const struct inst *inst);

/* Gives a result its type, and no place yet. */
struct value *declare_value(struct loader *l, const struct inst *inst);
uint32_t allocate_registers(struct loader *l, uint32_t count);
/* False if it is no constant or variable. */
bool declare_constant(struct loader *l, const struct inst *inst);
/* Whether an image or sampler reaches a depth comparison. */
bool is_compared(struct loader *l, const struct inst *handle, uint32_t hops);
/* Once all variables are declared. */
void separate_bindings(struct loader *l);
/* An integer constant's value, or 0. */
uint64_t constant_bits(const struct loader *l, const struct inst *inst);

/* Its operands start at word `first`. */
struct instruction decode_instruction(struct loader *l, const struct inst *inst, uint32_t op,
                                      uint32_t first);
void decode_functions(struct loader *l);
