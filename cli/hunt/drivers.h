/* What a hunt in Vulkan drivers has beyond the others. */
#pragma once

#include "cli/hunt/campaign.h"
#include "harnesses/drivers/panel.h"

/* Before the hunt leaves the user's folder. Refuses drivers that do not start, and sets up the
 * harness's environment. `names` may be NULL. The panel's workers are stopped again. */
struct panel *prepare_drivers(struct campaign *campaign, const char *names);

/* In the hunt's folder. */
void start_driver_statistics(const struct panel *panel);
void print_driver_statistics(const struct panel *panel);
