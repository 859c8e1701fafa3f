/* The options that hunt and triage share. */
#pragma once

#include "cli/hunt/campaign.h"

struct campaign_options {
    const char *target, *seconds, *folder, *jobs, *drivers, *command, *then, *suppress;
};

/* clang-format off */
#define CAMPAIGN_OPTIONS(given)                                                                    \
    {"target", 0, POPT_ARG_STRING, &(given).target, 0, "opt, val or vulkan", "TARGET"},            \
    {"time", 0, POPT_ARG_STRING, &(given).seconds, 0,                                              \
     "how long everything may take, reduction included", "SECONDS"},                               \
    {"out", 0, POPT_ARG_STRING, &(given).folder, 0, "the folder for the findings", "DIR"},         \
    {"jobs", 0, POPT_ARG_STRING, &(given).jobs, 0, "how many processes work (default 1)", "N"},    \
    {"on", 0, POPT_ARG_STRING, &(given).drivers, 0,                                                \
     "for vulkan (default: every configuration, or else every device)", "DRIVER,..."},             \
    {"command", 0, POPT_ARG_STRING, &(given).command, 0,                                           \
     "any tool as the target, such as 'tool {in} -o {out}'", "COMMAND"},                           \
    {"then", 0, POPT_ARG_STRING, &(given).then, 0,                                                 \
     "turns that tool's output back into SPIR-V", "COMMAND"},                                      \
    {"suppress", 0, POPT_ARG_STRING, &(given).suppress, 0,                                         \
     "patterns of signatures to hide, one a line", "FILE"}
/* clang-format on */

/* In the user's folder. Refuses wrong options, and sets up the harness's environment. */
struct campaign open_campaign(const struct campaign_options *given);
