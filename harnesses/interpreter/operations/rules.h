/* Which function runs each instruction, and what families of them share. */
#pragma once

#include "harnesses/interpreter/machine.h"

enum rule_trait {
    RULE_COMPUTES = 1 << 0, /* under RelaxedPrecision, its operands may be narrowed too */
    RULE_WAITS = 1 << 1,
    RULE_SUBGROUP = 1 << 2,
    RULE_ATOMIC = 1 << 3,
};

struct rule {
    operation *execute;
    uint32_t traits;
    const uint16_t *ops; /* up to a 0 */
};

#define RULE(execute, traits, ...)                                                                 \
    {                                                                                              \
        execute, traits, (const uint16_t[])                                                        \
        {                                                                                          \
            __VA_ARGS__, 0                                                                         \
        }                                                                                          \
    }

/* Each ends with an empty rule. */
extern const struct rule atomic_rules[], composite_rules[], control_rules[], conversion_rules[],
    float_rules[], geometry_rules[], image_rules[], integer_rules[], load_and_store_rules[],
    pointer_rules[], wide_integer_rules[], subgroup_rules[];

/* For an op below ALL_OPS. The rule of one that has none stops the run as unsupported. */
const struct rule *rule_of(uint32_t op);
/* Whether OpSpecConstantOp may name it, in a shader. */
bool is_constant_operation(uint32_t op);

__extension__ typedef __int128 wide;
__extension__ typedef unsigned __int128 unsigned_wide;

enum {
    MAX_LANES = 4,
    FLOAT_COST = 3, /* the extra fuel for one operation on floats */
};

/* The operands of an instruction that works on each lane alike. A scalar serves every lane. */
struct lanes {
    const struct scalar *operands[4];
    bool is_scalar[4];
    uint32_t count, operand_count;
    const struct type *type; /* the first operand's */
    struct scalar *results;
};

static inline struct lanes lanes_of(struct machine *m)
{
    const struct instruction *ins = m->current;
    struct lanes lanes = {.count = ins->result.size,
                          .operand_count = ins->count,
                          .type = argument_type(m, 0),
                          .results = scalars_of(m, &ins->result)};
    require(m,
            ins->count <= COUNT_OF(lanes.operands) && lanes.type->width && ins->result.type->width);
    for (uint32_t i = 0; i < ins->count; i++) {
        lanes.is_scalar[i] = ins->operands[i]->size == 1;
        lanes.operands[i] = argument(m, i, lanes.is_scalar[i] ? 1 : lanes.count);
    }
    return lanes;
}

static inline const struct scalar *lane_operand(const struct lanes *lanes, uint32_t index,
                                                uint32_t lane)
{
    return &lanes->operands[index][lanes->is_scalar[index] ? 0 : lane];
}

/* One lane of an op, from up to three operands. */
struct real real_operation(const struct float_mode *f, uint32_t op, const struct real *x);
/* An integer, logical or float operation of two operands, named by its op. */
struct scalar combine(struct machine *m, uint32_t op, const struct type *type,
                      const struct scalar *a, const struct scalar *b);
struct scalar combine_floats(struct machine *m, uint32_t op, const struct type *type,
                             const struct scalar *a, const struct scalar *b);
/* One of two scalars of a type, by a bool that may be in doubt. */
struct scalar choose(struct machine *m, const struct type *type, const struct scalar *condition,
                     const struct scalar *a, const struct scalar *b);

/* These move a value of `size` scalars where an operand of the current instruction points. */
void load_through(struct machine *m, uint32_t index, struct scalar *scalars, uint32_t size);
void store_through(struct machine *m, uint32_t index, const struct scalar *scalars, uint32_t size);
/* Gives a shared variable its initializer. */
void initialize_shared(struct machine *m, const struct variable *variable);
/* Runs the instruction at which these invocations wait. Unless they are `converged`, which is the
 * whole subgroup on one path, nobody can say who takes part. */
void run_subgroup_operation(struct machine *m, struct invocation *members, uint32_t count,
                            bool converged);
/* The sharings that the current barrier orders, for the running invocation. */
uint32_t barrier_sharings(struct machine *m);
