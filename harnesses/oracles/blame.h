/* Finds the pass of spirv-opt that is to blame, inside recipes such as -O too. */
#pragma once

#include "harnesses/targets/spirv_tools.h"

/* Flags, separated by commas. */
struct passes {
    char text[8192];
};

/* Keeps what it needs of a failure: the last one is that of the flags that remain. */
typedef bool passes_test(const char *passes, void *context);

/* For flags that fail. Cuts them after a pass that turns a good module into a bad one. A recipe
 * stays if its passes do not fail when they are named one by one. */
void passes_blame(struct passes *passes, passes_test *fails, void *context);
/* Drops those before the last that the failure does not need. */
void passes_drop_needless(struct passes *passes, passes_test *fails, void *context);

const char *passes_last(const char *passes);
/* The last one as a signature names it: without its parameter, and by one name if it has two. */
struct message passes_culprit(const char *passes);
