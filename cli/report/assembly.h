/* A finding's modules as text. The tools run in processes of their own, since they may crash. */
#pragma once

#include "harnesses/test_case.h"

#include <jansson.h>

struct report_job {
    const json_t *finding;
    const char *folder; /* the finding's */
    const char *to;     /* the folder to write in */
};

/* Whatever becomes of `work`, the caller goes on. */
void report_apart(void (*work)(const struct report_job *), const struct report_job *job);

/* Writes module.spvasm and variant.spvasm, and for an invalid output or a wrong value output.spv
 * and output.spvasm, as far as they exist and the tools get through them. Without `runs_command`
 * it starts no program that finding.json names. */
void report_write_assembly(const struct report_job *job, bool runs_command);

/* The name of the assembly that module.spvasm is to be compared with. */
const char *report_other_assembly(const json_t *finding);

/* The lines of two files' difference, each with `text` and a `change`: added, removed, same or gap.
 * It is empty if they are equal or diff cannot run. */
json_t *report_diff(const char *before, const char *after, bool is_whole);
