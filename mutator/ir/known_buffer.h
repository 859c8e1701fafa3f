/* The one buffer whose contents the mutator knows and a compiler cannot: a uniform block that
 * holds an array of uvec4. It is a stored format; see docs/formats.md. */
#pragma once

#include <stdint.h>

enum {
    KNOWN_SET = 3,
    KNOWN_BINDING = 255,
    KNOWN_WORDS = 64,

    /* New code has two more buffers in that set. */
    RESULTS_BINDING = 254,
    INPUTS_BINDING = 253,
};

extern const uint32_t known_words[KNOWN_WORDS];
