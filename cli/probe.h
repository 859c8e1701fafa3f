/* Asks a target in a forked process, so that its crash or hang is a verdict. The process serves one
 * question after another, and is forked again only after it has died. */
#pragma once

#include "cli/target.h"

#include <sys/types.h>

/* Set the first two. After a change of the target, call probe_restart. */
struct probe {
    struct target target;
    double deadline; /* 0 for none. After it or an interrupt, every answer is inconclusive. */

    struct words output; /* what the target wrote for the last question, if anything */
    uint64_t questions;

    struct exchange *exchange;
    pid_t process;
    int socket;
    bool is_used;
};

struct sighting probe_ask(struct probe *probe, const struct question *question);
bool probe_is_over(const struct probe *probe);
void probe_restart(struct probe *probe);
void probe_close(struct probe *probe);
