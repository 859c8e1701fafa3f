/* Runs saved inputs again, each in a fresh process. */
#pragma once

#include "cli/hunt/campaign.h"

/* Turns the saved inputs that fail again into arrivals, until the deadline. Returns how many are
 * still waiting. While an engine runs, suspected hangs get only a share of the time. */
size_t examine_crashes(const struct campaign *campaign, double deadline);

enum confirmation {
    CONFIRMED,
    NOT_CONFIRMED,
    OUT_OF_TIME
};

/* Whether the harness goes wrong on this finding's module. */
enum confirmation confirm_finding(const struct campaign *campaign, const char *folder,
                                  double deadline);
