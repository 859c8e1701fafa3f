/* What statements do with a place in memory, whoever declared it. */
#pragma once

#include "mutator/steps/storage/homes.h"

/* Each returns false, with nothing changed, if the place does not suit or there is no room. */

/* Copies an aggregate in it to a new variable, and uses the copy. */
bool storage_use_copy(struct writer *w, struct place place);
/* Stores and loads through several pointers into it. */
bool storage_use_aliases(struct writer *w, struct place place);
/* Loads or stores members that follow one another. */
bool storage_use_neighbours(struct writer *w, struct place place);

/* Offers it to a few of those and to other statements, and observes it. */
void storage_use(struct writer *w, struct place place);
/* Whether it is an array or struct that is small enough to move at once, with or without layout. */
bool storage_is_small_aggregate(const struct inst *type);
