/* Offers a step random sites of the kind that it asks for, at a cost that does not grow with the
 * module: each kind has an index, made on first use, that catches up with new instructions. */
#pragma once

#include "mutator/steps/step.h"

struct site_index {
    inst_test *test;
    const inst_list *source;
    uint32_t scanned;
    inst_list sites;
};

typedef LIST(struct site_index) site_indexes;

/* Tries the step at a few sites, until it applies. Counts each in *tries. */
bool apply_somewhere(struct step_context *cx, site_indexes *indexes, const struct step *step,
                     uint64_t *tries);
