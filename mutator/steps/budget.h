/* The bounds that keep a module from spiralling out of control. See docs/budget.md. */
#pragma once

#include "mutator/ir/module.h"

struct budget {
    uint32_t bytes, ids, blocks, nesting, calls, cost, fuel;
};

/* What a step is about to add. `nesting` and `calls` count from its site. */
struct growth {
    uint32_t words, ids, blocks, nesting, calls;
};

/* What any growing step may add without asking: a few instructions, types and constants. */
enum {
    FREE_WORDS = 112,
    FREE_IDS = 28
};

extern const struct budget default_budget;

/* Sets the bounds that text such as "bytes=16384,nesting=4" names. */
bool budget_parse(struct budget *budget, const char *text, struct problem *problem);

/* All its bounds, as budget_parse reads them. */
struct problem budget_text(const struct budget *budget);

/* How close the nearest bound on size is: 0 is empty, 1 is full. */
double budget_pressure(const struct budget *budget, const struct module *module);

/* Whether the module may grow by this on top of the free amount. */
bool budget_has_room(const struct budget *budget, struct module *module, struct growth growth);
/* The same for the bounds that depend on where it grows, given how often the new code runs. */
bool budget_has_room_at(const struct budget *budget, const struct block *site, double runs,
                        struct growth growth);
