#include "cli/optimize.h"

#include "cli/command.h"
#include "cli/process.h"
#include "cli/scratch.h"
#include "harnesses/crash_log.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static pid_t start_linked(const struct test_case *test, const char *output_path, const char *log)
{
    pid_t process = process_fork(log);
    if (process)
        return process;
    struct words output;
    _Exit(!optimize(test->module, test->settings.env, test_case_passes(test), &output) ||
          !write_file(output_path, output.at, output.count * sizeof *output.at));
}

static pid_t start_program(const struct test_case *test, const char *program,
                           const char *output_path, const char *log)
{
    struct path input = scratch_path("input.spv");
    write_output(input.text, (struct spvmut_bytes){(uint8_t *)test->module.at,
                                                   test->module.count * sizeof *test->module.at});
    char *flags = format("--target-env=%s,%s", test->settings.env, test_case_passes(test));
    const char *argv[sizeof test->settings.opt + 8] = {program};
    size_t count = 1;
    for (char *rest = flags, *flag; (flag = strtok_r(rest, ",", &rest));)
        argv[count++] = flag;
    argv[count++] = input.text;
    argv[count++] = "-o";
    argv[count++] = output_path;
    pid_t process = process_start(argv, (const char *[]){NULL}, log);
    free(flags);
    return process;
}

static double seconds_for(const struct test_case *test)
{
    return seconds_before_hang(strtod(TIMEOUT_SECONDS, NULL), test->module.count);
}

static struct verdict failure(const struct test_case *test, int status, const char *log)
{
    struct crash crash = crash_from_log(log);
    int length = (int)strcspn(log, "\n");
    if (status == PROCESS_NOT_STARTED || strstr(log, "Unknown flag") ||
        strstr(log, "not a valid flag"))
        refuse("--spirv-opt: %.*s", length, log);
    struct verdict verdict =
        status == PROCESS_RUNNING ? inconclusive("it ran for %.0f seconds", seconds_for(test))
        : crash.kind              ? inconclusive("%s", crash.signature)
        : status > 128
            ? inconclusive("%s", strsignal(status - 128))
            : inconclusive("the optimizer wrote no module%s%.*s", length ? ": " : "", length, log);
    verdict.kind = status == PROCESS_RUNNING ? "hang"
                   : crash.kind              ? crash.kind
                   : status > 128            ? "crash"
                                             : NULL;
    return verdict;
}

/* The flags in a module's marker are someone else's, and must not name files or other options. */
static void check_flags(const char *flags)
{
    for (const char *flag = flags; *flag; flag += *flag == ',') {
        size_t length = strcspn(flag, ",");
        bool is_recipe = (length == 2 || length == 3) && !strncmp(flag, "-Os", length);
        if (!is_recipe && (length < 3 || strncmp(flag, "--", 2) != 0))
            refuse("'%.*s' is no pass of spirv-opt", (int)length, flag);
        flag += length;
    }
}

struct verdict optimize_apart(const struct test_case *test, const char *program,
                              struct words *output)
{
    check_flags(test_case_passes(test));
    struct path path = scratch_path("output.spv");
    struct path log_path = scratch_path("log");
    unlink(path.text);
    pid_t process = program ? start_program(test, program, path.text, log_path.text)
                            : start_linked(test, path.text, log_path.text);
    int status = process_finish(process, seconds_for(test));
    size_t size = 0;
    char *bytes = status ? NULL : read_file(path.text, (size_t)1 << 30, &size);
    *output = (struct words){(uint32_t *)bytes, size / sizeof(uint32_t)};
    if (bytes)
        return (struct verdict){0};
    char *log = read_file(log_path.text, MAX_LOG_BYTES, &size);
    struct verdict verdict = failure(test, status, log ? log : "");
    free(log);
    return verdict;
}
