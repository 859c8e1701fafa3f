/* A selection whose arms are single blocks that rejoin, and how it becomes straight code. */
#pragma once

#include "mutator/steps/step.h"

struct diamond {
    struct block *header, *merge;
    struct inst *condition;
    struct block *arms[2]; /* for true and false; NULL where the header branches to the merge */
    uint32_t splats;       /* phis whose selects need the condition in every lane */
};

/* False unless the header starts one, and selects can stand for all the phis that end it. */
bool diamond_find(struct block *header, struct diamond *diamond);

/* Moves the code of both arms to the end of the header, and turns the phis into selects. */
void diamond_flatten(const struct diamond *diamond);
