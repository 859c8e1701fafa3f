/* What an invocation starts with, and the outputs that it leaves. */
#pragma once

#include "harnesses/interpreter/machine.h"

/* For the running invocation. */
void initialize_variables(struct machine *m);
void collect_outputs(struct machine *m);
