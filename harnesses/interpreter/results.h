/* What a run leaves, and whether another's is among the results that it permits. */
#pragma once

#include "harnesses/interpreter/interpreter.h"

/* The bytes must be in the buffer. */
struct scalar outcome_read(const struct outcome *outcome, uint32_t buffer, uint32_t offset,
                           uint32_t bytes);
/* Nominal bits, as certain as the least certain scalar in them, and with no range. */
struct scalar outcome_word(const struct outcome *outcome, uint32_t buffer, uint32_t word);
/* The width in bytes of the scalar that the run last stored at an offset, or 0. */
uint32_t outcome_stored_bytes(const struct outcome *outcome, uint32_t buffer, uint32_t offset);

enum difference_kind {
    DIFFERENCE_NONE,
    DIFFERENCE_VALUE,
    DIFFERENCE_UNDEFINED_VALUE,
    DIFFERENCE_UNDEFINED_BEHAVIOUR,
    DIFFERENCE_DISCARD,
};

struct difference {
    enum difference_kind kind;
    struct problem how;
    uint32_t writer; /* of the expected scalar, as region_writer gives it */
};

/* Both ran the same launch, and `expected` is defined. Finds a certain difference. */
struct difference compare_outcomes(const struct outcome *expected, const struct outcome *actual);
/* Likewise with the buffers that a device left, in the order of the launch. */
struct difference compare_with_buffers(const struct outcome *expected,
                                       const struct buffer *buffers);
/* With one of them, which is at least as large as the launch's. */
struct difference compare_with_buffer(const struct outcome *expected, uint32_t index,
                                      const struct buffer *buffer);
/* Whether a device may leave one scalar of a buffer as `contents` has it. */
bool outcome_permits(const struct outcome *outcome, uint32_t buffer, uint32_t offset,
                     uint32_t bytes, const uint8_t *contents);

/* Two that devices left, word by word. */
struct difference compare_buffers(const struct buffer *expected, const struct buffer *actual);

/* Such as "0:1", "0:1[2]" or "push-constants". */
struct problem buffer_name(const struct buffer *buffer);
/* Such as "buffer 0:1, word 7". */
struct problem place_name(const struct buffer *buffer, uint32_t offset, uint32_t bytes);
/* Such as "0x3f800000", or "a float from 0.5 to 0.75". */
struct problem describe_scalar(const struct program *program, const struct scalar *scalar,
                               uint32_t width);
