/* Writes a wrong value as a script for Amber, with the interpreter's inputs and results. */
#pragma once

#include "cli/report/assembly.h"

#define AMBER_SCRIPT "repro.amber"

/* After report_write_assembly, and through report_apart. It writes nothing unless Amber can set up
 * a run that goes wrong: one of a compute shader, with no images or physical pointers. */
void amber_write_script(const struct report_job *job);
