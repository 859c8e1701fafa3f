/* What `check` and `reduce` are asked: a target and a question, from options, a file or a finding.
 */
#pragma once

#include "cli/probe.h"
#include "cli/subject.h"

extern struct poptOption inquiry_options[];

#define INQUIRY_OPTIONS                                                                            \
    {NULL, 0, POPT_ARG_INCLUDE_TABLE, inquiry_options, 0, "Target:", NULL}, SUBJECT_OPTIONS

struct inquiry {
    struct target target;
    struct question question; /* its module is the subject's */
    struct subject subject;
    bool also_optimizer; /* beside drivers */
    char *drivers;
    json_t *finding; /* NULL unless it came from one */
};

/* `path` is a module or a finding's folder; `script` may be NULL. Refuses what does not fit. */
struct inquiry inquiry_read(const char *path, const char *script);
/* As the finding says, whatever the options. Returns false with the cause. */
bool inquiry_of_finding(const char *folder, struct inquiry *inquiry, struct message *why);
void inquiry_free(struct inquiry *inquiry);

/* NULL if the finding has no such text. */
const char *inquiry_text(const struct inquiry *inquiry, const char *key);
/* Prints the line that repeats it with the stock spirv-opt. */
void print_flags(const struct question *question);
