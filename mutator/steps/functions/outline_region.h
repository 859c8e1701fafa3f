/* A stretch of code that can become a function, and the values that cross its border. */
#pragma once

#include "mutator/steps/step.h"

struct outline_region {
    struct inst *start, *end; /* it lies between the insertion points before these two */
    block_list blocks;        /* those whose terminator it holds, in the order of the binary */
    inst_list inputs, outputs, calls;
    uint32_t ids;
};

/* Picks an end for it. False if what lies between cannot move. It edits nothing. */
bool pick_outline_region(struct step_context *cx, struct inst *start,
                         struct outline_region *region);
