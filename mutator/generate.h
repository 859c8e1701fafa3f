/* What a new module starts from, and the few features that it will be made of. */
#pragma once

#include "mutator/include/spvmut.h"
#include "mutator/scheduler.h"

enum {
    EMPTY_MODULE_WORDS = 35
};

/* An empty compute shader of some version and workgroup size that the profile allows. */
struct spvmut_bytes generate_empty_module(uint32_t room[EMPTY_MODULE_WORDS],
                                          const struct schedule *schedule);
/* Gives the parsed module some optional types, and the schedule a theme and a subset of its steps.
 */
void generate_choose_features(struct schedule *schedule, struct module *module);
