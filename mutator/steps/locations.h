/* Where a stage may get another input or output. */
#pragma once

#include "mutator/steps/profile.h"

struct location_range {
    uint32_t first, count;
};

/* The Input or Output locations after all that the entry point takes, up to the profile's limit.
 * There are none under `original`, if its layout is unclear, or in stages other than vertex and
 * fragment. It reads the entry point's whole list. */
struct location_range locations_free(const struct profile *profile, const struct inst *entry,
                                     SpvStorageClass storage);
