/* Turns a stored finding into a bug report. See docs/findings.md. */
#pragma once

#include <stdbool.h>

/* From finding.json and the modules beside it, writes assembly, repro.sh, report.md and, where one
 * can show a wrong value, an Amber script. It survives any crash or hang of the tools, and may be
 * called again. False if the folder holds no finding or cannot be written. */
bool describe_finding(const char *folder);
