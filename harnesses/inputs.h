/* What buffers start with. It is a stored format; see docs/formats.md. */
#pragma once

#include "harnesses/targets/vulkan.h"

uint32_t input_word(uint32_t input_seed, uint32_t set, uint32_t binding, uint32_t index);
struct buffer_contents input_contents(const struct compute_interface *interface,
                                      uint32_t input_seed);
