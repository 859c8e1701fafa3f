/* What a driver's run leaves, as one block of little-endian words with no pointers, so that it can
 * cross to another process or machine. See docs/pipelines.md. It needs no Vulkan library. */
#pragma once

#include "harnesses/interpreter/interpreter.h"

struct driver_results {
    uint8_t *bytes;
    size_t size;
};

/* For whoever writes them. All zero is ready, and the memory is reused. */
struct results_writer {
    struct driver_results results;
    size_t capacity;
};

void results_start(struct results_writer *writer, const struct launch *launch);
/* Returns the room for the buffer's contents, which lasts until the next call. */
uint8_t *results_add(struct results_writer *writer, const struct buffer *buffer);

/* Reading is safe for any bytes. This is 0 if they are not results. */
uint32_t results_subgroup_size(struct driver_results results);
/* What the run left in `like`'s place, pointing into the results. It has no bytes if the run had no
 * such buffer, and it may have another kind or size if the run was of another module. */
struct buffer results_find(struct driver_results results, const struct buffer *like);
/* One for each of the launch's buffers, in its order, in an array from malloc. One that the device
 * could not show is as the launch has it. NULL if they are not results of this launch. */
struct buffer *results_buffers(struct driver_results results, const struct launch *launch);
