/* What a hunt or a triage prints at its end. */
#pragma once

#include "cli/hunt/shelf.h"

struct summary {
    size_t unexamined;
    bool has_report;
};

/* Prints each finding in the current folder, which the user calls `folder`. */
void list_findings(const char *folder);

void print_summary(const struct campaign *campaign, const struct shelf *shelf,
                   struct summary summary);
