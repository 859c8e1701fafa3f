/* A harness's entries in a hunt's ledger. */
#pragma once

#include "mutator/engines/ledger.h"

#include <stdbool.h>

/* NULL outside a hunt. */
struct ledger *tally_ledger(void);

/* Counts one more case of the fault with this key.
 * Returns 0 if the case need not be saved, or else how many cases it stands for: itself and those
 * left out since the last. Each of the first 16 is saved, and then 8 whenever the count doubles. */
uint64_t tally_sighting(uint64_t key);
/* Counts the case and returns true, unless tally_sighting would have it saved. */
bool tally_pass_over(uint64_t key);

/* Marks the run as one that went wrong, as those two do. */
void tally_note_fault(void);
/* Whether that happened since the last call. */
bool tally_take_fault(void);
