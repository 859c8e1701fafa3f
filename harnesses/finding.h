/* A fault of a target, and its folder. See docs/formats.md. */
#pragma once

#include "harnesses/test_case.h"

#include <jansson.h>

/* With this set to a folder, harnesses store what their oracles find there, and carry on. */
#define FINDINGS_VARIABLE "SPVMUT_FINDINGS"
/* The target of fuzz-command. */
#define COMMAND_VARIABLE "SPVMUT_COMMAND"
#define THEN_VARIABLE "SPVMUT_THEN"

struct finding {
    const char *kind, *target;
    const char *signature; /* the same for cases that seem to have one cause */
    const char *detail;    /* what the oracle or the crash said */
    const char *flags;     /* separated by commas */
    const struct test_case *test;
    struct words variant; /* the module that it was compared with, if any */
    const char *rule;     /* the step that broke the module, if any */

    const char *command, *then; /* NULL unless the target is a command; see targets/tool.h */

    const char *driver, *driver_version; /* NULL unless a driver is to blame */
    const char *on;                      /* the drivers that `check` needs to show it */
    /* Writes more files in its folder, and returns whether it could. May be NULL. */
    bool (*attach)(const char *folder, const struct finding *finding);
};

/* Its folder's, from the target, kind and signature. The caller frees it. */
char *finding_name(const struct finding *finding);

/* Whether the folder lacks this signature, or has it only with a larger module. */
bool finding_is_news(const char *folder, const struct finding *finding);
/* Stores it if it is news. A reader never sees half a finding. */
bool finding_store(const char *folder, const struct finding *finding);
/* Stores it beside other cases of its signature, for a hunt to sort. It stands for `count` cases.
 */
bool finding_store_case(const char *folder, const struct finding *finding, uint64_t count);

/* For a harness, before a costly confirmation: if finding_report would not store it, this counts
 * it in that function's place and returns true. */
bool finding_pass_over(const char *folder, const struct finding *finding);
/* For a harness: stores it if it can, and otherwise prints it and aborts, which any engine sees.
 * A suppressed finding is dropped. */
void finding_report(const struct finding *finding);

/* The first line of a message, with N for each id or other number, so that it suits a signature. */
void strip_numbers(char *message);
/* Messages quote strings from modules, which need not be UTF-8. */
json_t *json_ascii(const char *text);
