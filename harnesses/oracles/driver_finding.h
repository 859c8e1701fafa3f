/* From a judgement against a driver to a finding. */
#pragma once

#include "harnesses/oracles/comparison.h"

/* It points to itself and to the comparison, so it must not be moved or outlive that. */
struct driver_finding {
    struct finding finding;
    const struct comparison *comparison;
    uint32_t driver;
    struct judgement judgement;
    char signature[1200], detail[6400], on[2048];
};

void driver_finding_make(struct driver_finding *made, const struct comparison *comparison,
                         uint32_t driver, const struct judgement *judgement);
