/* Modules that must compute what a test case does. They depend on it alone, so that a stored case
 * reproduces. */
#pragma once

#include "harnesses/drivers/examination.h"

const char *derivation_name(enum derivation derivation);
/* A valid module other than the test's own, or else one with no words. */
struct test_case derive_module(struct panel *panel, const struct test_case *test,
                               enum derivation derivation);
