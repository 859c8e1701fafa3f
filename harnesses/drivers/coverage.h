/* Coverage from drivers that were compiled with -fsanitize-coverage=inline-8bit-counters, as
 * scripts/build-mesa does. A program that links this cannot also link libFuzzer, and needs
 * -Wl,--export-dynamic-symbol=__sanitizer_cov_8bit_counters_init. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Adds the counters of each such library in this process to the map, and clears them. Sums stop
 * at 255. A counter has the same place in every process that loads the same libraries. */
void driver_coverage_collect(uint8_t *map, size_t size);
