/* AFL++'s custom mutator interface. `state` is what afl_custom_init returned. */
#pragma once

#include "mutator/include/spvmut.h"

SPVMUT_API void *afl_custom_init(void *afl, unsigned int seed);
SPVMUT_API unsigned int afl_custom_fuzz_count(void *state, const uint8_t *data, size_t size);
SPVMUT_API size_t afl_custom_fuzz(void *state, uint8_t *data, size_t size, uint8_t **out,
                                  uint8_t *other, size_t other_size, size_t max_size);
SPVMUT_API const char *afl_custom_describe(void *state, size_t max_length);
SPVMUT_API int32_t afl_custom_init_trim(void *state, uint8_t *data, size_t size);
SPVMUT_API size_t afl_custom_trim(void *state, uint8_t **out);
SPVMUT_API int32_t afl_custom_post_trim(void *state, unsigned char is_same);
SPVMUT_API void afl_custom_deinit(void *state);
