/* What a hunt in any tool has beyond the others. */
#pragma once

#include "cli/hunt/campaign.h"

/* Before the hunt leaves the user's folder. Refuses a tool that does not start, and sets up the
 * harness's environment. `then` may be NULL. */
void prepare_tool(struct campaign *campaign, const char *command, const char *then);
