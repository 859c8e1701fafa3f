/* Runs the passes that each module's settings name, one at a time, and prints for each whether it
 * changed the module. Usage: bench-passes FILE... | sort | uniq -c
 * Each module runs in a child, since a pass may crash. */
#include "cli/command.h"
#include "harnesses/test_case.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_SECONDS = 10
};

/* Writing a module back may change it by itself, so the first pass is compared with none. */
static void print_changes(struct test_case *test)
{
    struct words module;
    if (!test_case_validate(test) || !optimize(test->module, test->settings.env, "", &module))
        return;
    char *passes = format("%s", test_case_passes(test));
    for (char *pass = strtok(passes, ","); pass; pass = strtok(NULL, ",")) {
        struct words output;
        if (!optimize(module, test->settings.env, pass, &output))
            return;
        printf("%s %s\n", pass, words_are_equal(module, output) ? "kept" : "changed");
        fflush(stdout);
        module = output;
    }
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (fork()) {
            wait(NULL);
            continue;
        }
        alarm(MOST_SECONDS);
        size_t size;
        char *data = read_file(argv[i], SPVMUT_MAX_MODULE_BYTES, &size);
        struct test_case test = test_case_read((uint8_t *)data, data ? size : 0);
        print_changes(&test);
        exit(0);
    }
    return 0;
}
