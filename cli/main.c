#include "cli/command.h"

#include "cli/scratch.h"
#include "mutator/ir/arena.h"

#include <stdio.h>
#include <stdlib.h>

static const struct command {
    const char *name, *summary;
    int (*run)(int argc, const char **argv);
} commands[] = {
    {"hunt", "fuzz spirv-opt, spirv-val or a Vulkan driver, and collect findings", command_hunt},
    {"check", "optimize one module, and compare what it computes before and after", command_check},
    {"reduce", "shrink a module while it shows the same finding", command_reduce},
    {"run", "run a module or an Amber script", command_run},
    {"compare", "judge results that were recorded on other machines", command_compare},
    {"report", "write a folder's findings as one HTML page", command_report},
    {"drivers", "list the Vulkan drivers, or print one's profile", command_drivers},
    {"mutate", "write a mutant of a module", command_mutate},
    {"generate", "write a new compute module", command_generate},
    {"replay", "make a mutant again, from the log of its steps", command_replay},
    {"mark", "set how the harnesses test a module", command_mark},
    {"triage", "turn another campaign's crash files into reduced findings", command_triage},
    {"steps", "list the steps", command_steps},
};

static void print_usage(FILE *stream)
{
    fputs("Usage: spirv-mutate COMMAND [--help]\n\n", stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-10s%s\n", commands[i].name, commands[i].summary);
    fputs("\nExit status: 0 nothing found, 1 a finding, 2 bad input or usage, 3 inconclusive.\n",
          stream);
}

int main(int argc, const char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h")) {
        print_usage(stdout);
        return EXIT_CLEAN;
    }
    if (!strcmp(argv[1], "--version")) {
        printf("spirv-mutate %s\n", SPVMUT_VERSION);
        return EXIT_CLEAN;
    }
    atexit(scratch_remove);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (!strcmp(argv[1], commands[i].name))
            return commands[i].run(argc - 1, argv + 1);
    refuse("there is no command '%s' (see spirv-mutate --help)", argv[1]);
}
