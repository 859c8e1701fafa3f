/* One scalar of a running module, and how much is known of it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* From best to worst. */
enum certainty {
    VALUE_EXACT,
    VALUE_BOUNDED,   /* as a float of its width, it is one of a range of values */
    VALUE_UNKNOWN,   /* devices differ, and we cannot say by how much */
    VALUE_UNDEFINED, /* the specification allows any value */
};

/* A float as a sum of products, which a compiler may rearrange. See real.h. */
struct range {
    double low, high;   /* in exact arithmetic */
    double magnitude;   /* the same sum, with every factor made positive */
    uint16_t roundings; /* how many there are, in any order of evaluation */
    int16_t grain;      /* every term is a multiple of 2 to this power */
    int16_t rise, fall; /* bound the exponents of the products of any of a term's factors */
};

/* The offset is in the scalar's bits: in bytes where memory has a layout, otherwise in scalars. */
struct pointer {
    uint32_t variable, element; /* a descriptor array has elements */
    uint32_t begin, end;        /* of the array that OpPtrAccessChain may move in */
    uint32_t matrix_stride;
    uint8_t row_major, relaxed, coherent, out_of_bounds;
};

/* An invalid module may read any bytes as a scalar, so no field is a bool. */
struct scalar {
    uint64_t bits;  /* zero-extended. Unless exact, what IEEE arithmetic gives, with 0 for undef */
    uint32_t cause; /* unless exact, the word at which the instruction to blame starts */
    uint8_t certainty;
    uint8_t working_width; /* of the arithmetic that `range` is about; 0 if there is no range */
    uint8_t widened;       /* from a float of that width */
    union {
        struct range range;
        struct pointer pointer;
    };
};

static inline struct scalar exact(uint64_t bits)
{
    return (struct scalar){.bits = bits};
}

static inline struct scalar doubtful(enum certainty certainty, uint64_t bits, uint32_t cause)
{
    return (struct scalar){.bits = bits, .cause = cause, .certainty = (uint8_t)certainty};
}

/* For a result that depends on the bits of `operand`. */
static inline void inherit_doubt(struct scalar *result, const struct scalar *operand)
{
    uint8_t certainty = operand->certainty == VALUE_BOUNDED ? VALUE_UNKNOWN : operand->certainty;
    if (certainty > result->certainty)
        *result = doubtful(certainty, result->bits, operand->cause);
}

static inline int64_t sign_extend(uint64_t bits, uint32_t width)
{
    uint32_t spare = (64 - width) % 64;
    return (int64_t)(bits << spare) >> spare;
}
