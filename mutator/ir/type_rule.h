/* The types that an operation takes and gives, and what keeps it well defined. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Each signed kind follows its unsigned one. */
enum scalar_kind {
    KIND_BOOL,
    KIND_U8,
    KIND_S8,
    KIND_U16,
    KIND_S16,
    KIND_U32,
    KIND_S32,
    KIND_U64,
    KIND_S64,
    KIND_F16,
    KIND_F32,
    KIND_F64,
    KIND_COUNT
};

/* Sets of kinds. */
enum {
    KINDS_BOOL = 1 << KIND_BOOL,
    KINDS_UNSIGNED = 1 << KIND_U8 | 1 << KIND_U16 | 1 << KIND_U32 | 1 << KIND_U64,
    KINDS_INT = KINDS_UNSIGNED | KINDS_UNSIGNED << 1,
    KINDS_WORD = 1 << KIND_U32 | 1 << KIND_S32,
    KINDS_SINGLE = 1 << KIND_F32,
    KINDS_HALF_OR_SINGLE = 1 << KIND_F16 | KINDS_SINGLE,
    KINDS_FLOAT = KINDS_HALF_OR_SINGLE | 1 << KIND_F64,
    KINDS_ALL = KINDS_BOOL | KINDS_INT | KINDS_FLOAT,
};

/* A number of rows or columns: 1 to 4, or one of these. */
enum dimension {
    DIMENSION_ROWS = 5,     /* the result's */
    DIMENSION_SEVERAL_ROWS, /* the same, and not 1 */
    DIMENSION_COLUMNS,      /* the result's, and not 1 */
    DIMENSION_FREE,         /* 2 to 4, and the same throughout an instruction */
    DIMENSION_COUNT
};

/* A scalar is 1 by 1, and a vector has one column. */
struct shape {
    uint8_t rows, columns;
};

/* What an operand must be. */
enum operand_guard {
    GUARD_NONE,

    /* Integers, for the result to be defined. A pair shares a pivot that lies between them. */
    GUARD_NONZERO,
    GUARD_SIGNED_DIVISOR, /* neither 0 nor -1 */
    GUARD_NON_NEGATIVE,
    GUARD_POSITIVE,
    GUARD_SHIFT,
    GUARD_FIELD_OFFSET,
    GUARD_FIELD_COUNT,
    GUARD_UNSIGNED_LOW,
    GUARD_UNSIGNED_HIGH,
    GUARD_SIGNED_LOW,
    GUARD_SIGNED_HIGH,
    GUARD_EXPONENT,
    /* Integers, for a float to hold them exactly. */
    GUARD_SMALL_UNSIGNED,
    GUARD_SMALL_SIGNED,

    /* Floats, for the result to stay exact. */
    GUARD_TERM,
    GUARD_FACTOR,
    GUARD_FACTOR_OF_TERM,
    /* Floats, for the behaviour to be defined. */
    GUARD_FITS_UNSIGNED,
    GUARD_FITS_SIGNED,
    /* Floats, for the result to be defined and to have a bound on its error. */
    GUARD_DIVISOR,
    GUARD_ABOVE_ZERO,
    GUARD_ABOVE_ONE,
    GUARD_FRACTION,
    GUARD_WITHIN_ONE,
    GUARD_WITHIN_PI,
    GUARD_LOW,
    GUARD_HIGH,
    GUARD_KINDS
};

/* Whether an operand that breaks it gives undefined behaviour, and not just an undefined value. */
static inline bool guard_protects_behaviour(enum operand_guard guard)
{
    return guard == GUARD_NONZERO || guard == GUARD_SIGNED_DIVISOR || guard == GUARD_POSITIVE ||
           guard == GUARD_FITS_UNSIGNED || guard == GUARD_FITS_SIGNED;
}

static inline bool guard_keeps_integer_defined(enum operand_guard guard)
{
    return guard >= GUARD_NONZERO && guard <= GUARD_SIGNED_HIGH;
}

struct operand_rule {
    bool is_second;   /* its scalar is the instruction's second kind, and not the result's */
    bool is_any_sign; /* only the width of that kind counts */
    struct shape shape;
    uint8_t guard;
};

enum type_rule_flag {
    RULE_IS_INEXACT = 1 << 0, /* devices may differ on it, even with exact operands */
    RULE_CONVERTS = 1 << 1,   /* the second kind has another width than the result */
    RULE_PAIRS = 1 << 2,      /* the result is the first member of a struct of two */
};

enum {
    MOST_RULE_OPERANDS = 4,
    MOST_RULE_WEIGHT = 16
};

struct type_rule {
    uint8_t weight; /* how often new code has it; 0 if the operation has no rule */
    uint8_t flags;
    uint16_t result_kinds, second_kinds;
    struct shape result;
    struct operand_rule operands[MOST_RULE_OPERANDS]; /* they end at one with no rows */
};

static inline uint32_t rule_operand_count(const struct type_rule *rule)
{
    uint32_t count = 0;
    while (count < MOST_RULE_OPERANDS && rule->operands[count].shape.rows)
        count++;
    return count;
}
