/* What an Amber script must ask of a device. */
#pragma once

#include "harnesses/trial.h"

#include <jansson.h>

/* Adds the arrays `features` and `extensions`, in Amber's names. */
void amber_add_needs(json_t *script, struct words module, bool fixes_subgroup_size);
