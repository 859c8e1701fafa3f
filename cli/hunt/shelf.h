/* The findings in a hunt's folder, one for each signature, and the cases that wait. One process
 * changes them, and only by steps after which every finding is whole. */
#pragma once

#include "cli/hunt/item.h"

struct shelf {
    struct item *items;
};

void shelf_read(struct shelf *shelf);
/* Also moves findings in and out of SUPPRESSED, by today's patterns. */
void shelf_open(struct shelf *shelf);
void shelf_close(struct shelf *shelf);

/* Sorts the arrivals, until the deadline. Returns how many are left. */
size_t shelf_take_arrivals(struct shelf *shelf, const struct campaign *campaign, double deadline);

/* The refined finding in `folder` takes the place of `source`. False if there is none. */
bool shelf_replace(struct shelf *shelf, struct item *source, const char *folder);
/* Counts a waiting case for the likeliest finding, and removes it. */
void shelf_dismiss(struct shelf *shelf, struct item *waiting);

/* What became of a raw signature so far. */
struct history {
    struct item *likeliest; /* NULL if the signature is new */
    uint32_t refined, causes, waiting;
    uint64_t count;
};
struct history shelf_history(const struct shelf *shelf, const char *name);

size_t shelf_count(const struct shelf *shelf, enum place place);
