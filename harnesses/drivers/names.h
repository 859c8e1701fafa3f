/* Which drivers there are to choose from. Lists are JSON arrays of names, as `--on` takes them. */
#pragma once

#include "harnesses/drivers/worker.h"

#define DRIVERS_VARIABLE "SPVMUT_DRIVER"

/* Commas part them, except in parentheses, where devices' names have some. None comes twice. */
json_t *driver_names_split(const char *text);
/* The reverse, from malloc. */
char *driver_names_join(const json_t *names);
/* Those that the loader finds as the environment is. With none, there is a message. */
json_t *driver_names_of_devices(struct message *why);

/* For a worker that has been started and awaited: whether it can serve. If not, it is stopped. */
bool driver_greeting_is_good(struct worker *worker, struct message *why);
