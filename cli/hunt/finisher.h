/* Refines and describes the shelf's findings, in child processes. */
#pragma once

#include "cli/hunt/shelf.h"

struct refinement {
    struct item *item; /* NULL if the slot is free */
    pid_t process;
    double start, deadline;
};

struct finisher {
    const struct campaign *campaign;
    struct shelf shelf;
    struct refinement slots[MAX_JOBS];
    double spent; /* by refinements that have ended, in seconds */
};

/* Takes the arrivals, collects what has been refined, and starts on more, which ends by the
 * deadline. Returns whether anything is being refined. */
bool finisher_work(struct finisher *finisher, double deadline);

/* Collects the best results so far, examines what is left, writes the report and prints the
 * summary, by the deadline. Returns the exit status. */
enum exit_status finisher_close(struct finisher *finisher, double deadline, bool was_cut_short,
                                void (*print_totals)(size_t findings));
