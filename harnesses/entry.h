/* What the engines call, and what each fuzz_TARGET.c gives it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int harness_run(const uint8_t *data, size_t size);
