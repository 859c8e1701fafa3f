/* A worker's side of its socket. */
#pragma once

#include "harnesses/drivers/packet.h"

/* Ties this process to its parent's life. Ends it if no parent of ours started it. */
void serve_start(void);
/* Sends the reply, clears it, and waits for a request. Ends the process when none will come. */
void serve_next(struct packet *reply, struct packet *request);
