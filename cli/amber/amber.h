/* Amber scripts with compute pipelines. */
#pragma once

#include "harnesses/drivers/panel.h"

bool is_amber(const char *path, const char *text);
/* On the driver if there is one. Returns an exit status, or refuses the script. */
int run_amber(const char *path, const char *text, struct panel *driver, bool as_json);
