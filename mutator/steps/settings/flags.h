/* What the settings steps share. */
#pragma once

#include "mutator/ir/marker.h"
#include "mutator/steps/step.h"

/* The defaults, if the marker is malformed. */
struct spvmut_settings current_settings(const struct module *module);

/* Changes a short list of flags: `flag` replaces it, joins it, or takes another's place. */
void edit_flags(struct step_context *cx, char *list, size_t size, const char *flag);
