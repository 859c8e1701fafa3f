/* A worker's last words. */
#pragma once

/* Makes a fatal signal print the stack, for crash_from_log, before it ends the process. */
void crash_report_install(void);
