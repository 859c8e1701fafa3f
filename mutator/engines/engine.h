/* What the two engines' entry points share. Unlike the library, they may print and end the run. */
#pragma once

#include "mutator/include/spvmut.h"

struct engine {
    struct spvmut *mutator;
    char last_report[256];
};

/* Takes the options from the environment; prints the cause and exits if they are wrong. */
void engine_start(struct engine *engine);

/* Whether a call gave an output. Aborts, saying why, if the mutator itself failed. */
bool engine_succeeded(const struct engine *engine, enum spvmut_status status);
