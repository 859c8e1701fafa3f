/* The EXPECT lines of an Amber script whose buffers all hold uint32. */
#pragma once

#include "harnesses/trial.h"

#include <jansson.h>

/* An array of {offset, comparator, values, note} that holds for all that the trial's run permits in
 * one of its buffers. `seen` is a wrong run's contents of that buffer, or NULL. */
json_t *amber_expectations(const struct trial *trial, uint32_t buffer, const uint8_t *seen);

/* Such as "0x00000001 0xffffffff". */
json_t *amber_words(const uint32_t *words, size_t count);

enum {
    AMBER_LINE_WORDS = 8
};
