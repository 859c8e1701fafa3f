#include "cli/hunt/options.h"

#include "cli/hunt/drivers.h"
#include "cli/hunt/tool.h"
#include "harnesses/suppression.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const char *choose_target(const struct campaign_options *given)
{
    const char *target = given->target;
    if (given->command && target)
        refuse("--command is a target of its own, so leave out --target");
    if (given->then && !given->command)
        refuse("--then needs --command");
    if (target && strcmp(target, "opt") != 0 && strcmp(target, "val") != 0 &&
        strcmp(target, "vulkan") != 0)
        refuse("--target takes opt, val or vulkan, not '%s'", target);
    target = given->command ? "command" : target ? target : "opt";
    if (given->drivers && strcmp(target, "vulkan") != 0)
        refuse("--on needs --target vulkan");
    return target;
}

struct campaign open_campaign(const struct campaign_options *given)
{
    struct campaign campaign = {
        .start = now(),
        .timeout = (uint32_t)strtoul(TIMEOUT_SECONDS, NULL, 10),
        .target = choose_target(given),
        .folder = given->folder,
        .jobs = (uint32_t)parse_number("--jobs", given->jobs ? given->jobs : "1", 1, MAX_JOBS),
    };
    /* Only this process hides findings, so that it can show them again. */
    suppression_load(given->suppress ? given->suppress : getenv(SUPPRESS_VARIABLE));
    unsetenv(SUPPRESS_VARIABLE);
    signal(SIGXFSZ, SIG_IGN); /* a write then fails, as on a full disk */
    if (!strcmp(campaign.target, "vulkan"))
        campaign.panel = prepare_drivers(&campaign, given->drivers);
    if (given->command)
        prepare_tool(&campaign, given->command, given->then);
    return campaign;
}
