/* Known findings, as shell-style patterns on signatures. See docs/hunting.md. */
#pragma once

#include <stdbool.h>

#define SUPPRESS_VARIABLE "SPVMUT_SUPPRESS"

/* Takes the patterns of this file from now on. Ends the program if it cannot read it. */
void suppression_load(const char *path);
/* Unless a file was loaded, loads the one that the variable names. */
void suppression_prepare(void);

bool suppression_hides(const char *signature);
