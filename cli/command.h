/* What the commands share. */
#pragma once

#include "harnesses/support/files.h"
#include "harnesses/targets/spirv_tools.h"
#include "mutator/include/spvmut.h"

#include <jansson.h>
#include <popt.h>

enum exit_status {
    EXIT_CLEAN,
    EXIT_FINDING,
    EXIT_BAD_INPUT,
    EXIT_INCONCLUSIVE
};

/* Each gets its own name as argv[0]. */
int command_check(int argc, const char **argv);
int command_generate(int argc, const char **argv);
int command_compare(int argc, const char **argv);
int command_drivers(int argc, const char **argv);
int command_hunt(int argc, const char **argv);
int command_mark(int argc, const char **argv);
int command_mutate(int argc, const char **argv);
int command_reduce(int argc, const char **argv);
int command_replay(int argc, const char **argv);
int command_report(int argc, const char **argv);
int command_run(int argc, const char **argv);
int command_steps(int argc, const char **argv);
int command_triage(int argc, const char **argv);

__attribute__((noreturn)) void end_command(enum exit_status status);
/* Prints the message, and exits with EXIT_BAD_INPUT. */
__attribute__((format(printf, 1, 2), noreturn)) void refuse(const char *pattern, ...);

/* Fills in the table's variables. Returns the input file, if `usage` is given to describe one. */
char *parse_arguments(int argc, const char **argv, const struct poptOption *table,
                      const char *usage);
/* Likewise for one input file or more, as an array. */
json_t *parse_arguments_with_files(int argc, const char **argv, const struct poptOption *table,
                                   const char *usage);
/* Users separate flags with spaces, as on a command line; a setting, with commas. */
void set_flags(char *setting, size_t size, const char *option, const char *flags);
/* Refuses the flags of --opt unless the linked optimizer knows them. */
void check_passes(const char *setting);
uint64_t parse_number(const char *option, const char *text, uint64_t least, uint64_t most);

/* A mutator whose reports go to `report`. Refuses wrong options. */
struct spvmut *open_mutator(struct spvmut_options options, struct message *report);

void write_output(const char *path, struct spvmut_bytes bytes);
