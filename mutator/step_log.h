/* A call's attempts as text, and back. It is a stored format; see docs/formats.md. */
#pragma once

#include "mutator/scheduler.h"

const char *step_log_write(struct arena *arena, const struct schedule *schedule);
/* Fills in the script, the menu, the budget, the profile and max_size. */
bool step_log_read(struct arena *arena, const char *text, struct schedule *schedule,
                   struct problem *problem);
