/* A hunt's ledger, as a live line and as the tables that a report draws. */
#pragma once

#include "cli/hunt/campaign.h"

/* Makes the ledger, and continues from the tables of earlier runs. */
void progress_open(const struct campaign *campaign, double end);
/* Call it often: it decides what is due. */
void progress_update(size_t findings);
/* The last line. */
void progress_close(size_t findings);
/* Clears the live line, so that something else can be printed. */
void progress_make_room(void);
