/* What a hunt or a triage prints at its end. */
#pragma once

#include "cli/hunt/shelf.h"

struct summary {
    size_t unexamined;
    bool has_report;
};

void print_summary(const struct campaign *campaign, const struct shelf *shelf,
                   struct summary summary);
