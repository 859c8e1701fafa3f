/* What instructions mean. One that has no row has no traits, so steps leave it alone. */
#pragma once

#include "mutator/ir/module.h"
#include "mutator/ir/type_rule.h"

#include <spirv/unified1/GLSL.std.450.h>

#define GLSL_SET_NAME "GLSL.std.450"

enum trait {
    TRAIT_PURE = 1 << 0,     /* its result depends on its operands alone, and it has no effect */
    TRAIT_LANEWISE = 1 << 1, /* works on each lane alike, and is defined for any operands */
    TRAIT_CONTRACTIBLE = 1 << 2, /* may be decorated NoContraction */
    TRAIT_BY_LANE = 1 << 3,      /* works on each lane alike, but may be undefined or imprecise */
};

enum {
    ALL_OPERANDS = 0xff
};

/* Newer than some of the headers that we build with. */
enum {
    OP_UNTYPED_VARIABLE = 4418
};

struct operation {
    uint8_t traits;
    uint8_t free_operands; /* a bit for each that may be any equal value; the last bit repeats */
    uint16_t swapped;      /* gives the same result with the two operands exchanged */
    uint16_t negated;      /* gives the opposite result */
    struct type_rule rule;
};

/* The table has a row for each core opcode, and then for each instruction of GLSL.std.450. */
enum {
    GLSL_OPERATIONS = SpvOpCopyLogical + 1,
    OPERATION_COUNT = GLSL_OPERATIONS + GLSLstd450NClamp + 1
};

extern const struct operation operation_table[OPERATION_COUNT];

static inline bool inst_is_glsl(const struct inst *inst)
{
    return inst->op == SpvOpExtInst && inst_string_starts(operand(inst, 0), GLSL_SET_NAME);
}

static inline const struct operation *operation_of(const struct inst *inst)
{
    if (!inst_is_glsl(inst))
        return &operation_table[inst->op < GLSL_OPERATIONS ? inst->op : SpvOpNop];
    return &operation_table[inst->words[1] <= GLSLstd450NClamp ? GLSL_OPERATIONS + inst->words[1]
                                                               : SpvOpNop];
}

/* The index of the operand that a rule lists first. */
static inline uint32_t first_rule_operand(const struct inst *inst)
{
    return inst->op == SpvOpExtInst ? 2 : 0;
}

static inline bool inst_has_trait(const struct inst *inst, enum trait trait)
{
    return operation_of(inst)->traits & trait;
}

/* Whether each lane of the result comes from the same lane of the operands. */
static inline bool inst_works_by_lane(const struct inst *inst)
{
    return operation_of(inst)->traits & (TRAIT_LANEWISE | TRAIT_BY_LANE);
}

static inline bool inst_is_line(const struct inst *inst)
{
    return inst->op == SpvOpLine || inst->op == SpvOpNoLine;
}

static inline bool inst_is_access_chain(const struct inst *inst)
{
    return inst->op == SpvOpAccessChain || inst->op == SpvOpInBoundsAccessChain;
}

static inline bool inst_is_memory_write(const struct inst *inst)
{
    return inst->op == SpvOpStore || inst->op == SpvOpCopyMemory;
}

/* Phis, variables, and whatever may stand among them. No code goes before one of these. */
static inline bool inst_is_prologue(const struct inst *inst)
{
    if (inst->op == SpvOpPhi || inst->op == SpvOpVariable || inst_is_line(inst))
        return true;
    if (inst->op == SpvOpExtInst)
        return !inst_is_glsl(inst);
    return !op_has(inst->op, OP_KNOWN) || op_shape(inst->op)->tail == TAIL_EXTENDED ||
           inst->op == OP_UNTYPED_VARIABLE;
}
