#include "mutator/steps/step.h"

#define STEP(family, name, definition) extern const struct step definition;
#include "mutator/steps/list.h"
#undef STEP

const struct listed_step step_list[] = {
#define STEP(family, name, definition) {family, name, &(definition)},
#include "mutator/steps/list.h"
#undef STEP
};

const uint32_t step_count = COUNT_OF(step_list);
