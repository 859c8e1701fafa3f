/* What the two engines' entry points share. Unlike the library, they may print and end the run. */
#pragma once

#include "mutator/include/spvmut.h"

struct engine {
    struct spvmut *mutator;
    struct ledger *ledger; /* NULL outside a hunt */
    char last_report[256];
};

/* Takes the options from the environment; prints the cause and exits if they are wrong. */
void engine_start(struct engine *engine);

/* Whether a call gave an output. Aborts, saying why, if the mutator itself failed. */
bool engine_succeeded(const struct engine *engine, enum spvmut_status status);

/* As spvmut_fuzz with a donor. Returns whether there is a mutant. */
bool engine_mutate(struct engine *engine, struct spvmut_bytes input, struct spvmut_bytes donor,
                   size_t max_size, uint64_t seed, struct spvmut_bytes *mutant);
