/* Lets a harness outlive a crash of a target that is linked into it. A restart of the engine's
 * worker costs as much as hundreds of runs, and old releases crash every few hundred. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The folder for inputs that crashed or were slow, as crash-*+COUNT and timeout-*+COUNT. They are
 * only suspects: the process may have been damaged, so each must be run again in a fresh one. */
#define RECOVERY_VARIABLE "SPVMUT_SUSPECTS"

/* Without that variable, or under AddressSanitizer, it only calls `run`. */
void recovery_run(int (*run)(const uint8_t *, size_t), const uint8_t *data, size_t size);
