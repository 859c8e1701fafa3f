#include "harnesses/targets/tool.h"

#include "harnesses/crash_log.h"
#include "harnesses/support/clock.h"
#include "harnesses/support/files.h"
#include "mutator/include/spvmut.h"
#include "mutator/ir/marker.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STILL_RUNNING = -1,
    RUST_PANIC = 101,
    SIGNALLED = 128,
};

const char **tool_split(const char *command)
{
    size_t most = strlen(command) + 2;
    const char **words = must(calloc(most, sizeof *words + 1));
    char *out = (char *)(words + most);
    char quote = 0;
    for (size_t count = 0; *(command += strspn(command, " \t\r\n")); out++) {
        words[count++] = out;
        for (; *command && (quote || !isspace((unsigned char)*command)); command++) {
            if (*command == '\\' && command[1] &&
                (!quote || (quote == '"' && strchr("\"\\", command[1]))))
                *out++ = *++command;
            else if (quote ? *command == quote : *command == '"' || *command == '\'')
                quote = (char)(quote ? 0 : *command);
            else
                *out++ = *command;
        }
    }
    if (!quote)
        return words;
    free(words);
    return NULL;
}

static const char *fault_of(const char *command, bool needs_output)
{
    const char **words = tool_split(command);
    const char *fault = !words                     ? "a quote is not closed"
                        : !strstr(command, "{in}") ? "write {in} where the input file goes"
                        : needs_output && !strstr(command, "{out}")
                            ? "write {out} where the output file goes"
                            : NULL;
    free(words);
    return fault;
}

bool tool_is_sound(const struct tool *tool, struct message *why)
{
    const char *first = fault_of(tool->command, tool->then);
    const char *second = tool->then ? fault_of(tool->then, true) : NULL;
    if (first || second)
        snprintf(why->text, sizeof why->text, "%s: %s", first ? "--command" : "--then",
                 first ? first : second);
    return !first && !second;
}

static char *fill_in(const char *word, const char *in, const char *out)
{
    char *filled = must(calloc(strlen(word) + 1, strlen(in) + strlen(out) + 1));
    for (char *end = filled; *word;) {
        if (read_word(&word, "{in}"))
            end = stpcpy(end, in);
        else if (read_word(&word, "{out}"))
            end = stpcpy(end, out);
        else
            *end++ = *word++;
    }
    return filled;
}

static pid_t start(char *const *argv, int log)
{
    pid_t process = fork();
    if (process >= 0)
        setpgid(process, process);
    if (process)
        return process;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    execvp(argv[0], argv);
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", argv[0], strerror(errno));
    _Exit(TOOL_NOT_STARTED);
}

/* Returns whether there was more. A full log loses its first half. */
static bool read_log(int pipe, int milliseconds, struct tool_result *result)
{
    size_t length = strlen(result->log);
    if (length + 1 == sizeof result->log) {
        memmove(result->log, result->log + length - length / 2, length / 2 + 1);
        length /= 2;
    }
    if (poll(&(struct pollfd){pipe, POLLIN}, 1, milliseconds) <= 0)
        return false;
    ssize_t size = read(pipe, result->log + length, sizeof result->log - length - 1);
    result->log[length + (size > 0 ? (size_t)size : 0)] = '\0';
    if (size <= 0)
        usleep(100); /* it is about to end */
    return size > 0;
}

static int wait_for(pid_t process, int pipe, double deadline, struct tool_result *result)
{
    siginfo_t info = {0};
    while (!info.si_pid && now() < deadline) {
        read_log(pipe, 20, result);
        waitid(P_PID, (id_t)process, &info, WEXITED | WNOHANG | WNOWAIT);
    }
    kill(-process, SIGKILL);
    while (waitpid(process, NULL, 0) < 0 && errno == EINTR)
        continue;
    while (now() < deadline && read_log(pipe, 0, result))
        continue;
    return !info.si_pid                 ? STILL_RUNNING
           : info.si_code == CLD_EXITED ? info.si_status
                                        : SIGNALLED + info.si_status;
}

/* The first line that names a place in the tool, or else the signal. */
static struct crash crash_of(const struct tool_result *result)
{
    static const char *const starts[] = {"panicked at ", "terminate called ", "runtime error: "};
    int status = result->status;
    /* Statuses such as 255 are refusals; a shell passes on a signal as 128 and its number. */
    bool is_signal = status > SIGNALLED && status <= SIGNALLED + SIGSYS;
    bool has_died = is_signal || status == RUST_PANIC;
    char *log = format("%s%s", result->log, has_died ? "\n" WORKER_CRASH_REPORT : "");
    struct crash crash = crash_from_log(log);
    for (size_t i = 0; crash.kind && !*crash.signature && i < COUNT_OF(starts); i++) {
        const char *line = strstr(log, starts[i]);
        if (line)
            snprintf(crash.signature, sizeof crash.signature, "%.*s", (int)strcspn(line, "\n"),
                     line);
    }
    if (crash.kind && !*crash.signature)
        snprintf(crash.signature, sizeof crash.signature, "%s",
                 is_signal  ? strsignal(status - SIGNALLED)
                 : has_died ? "status 101"
                            : crash.kind);
    free(log);
    return crash;
}

static struct verdict judge_ending(const char *program, double seconds,
                                   const struct tool_result *result)
{
    const char *name = strrchr(program, '/') ? strrchr(program, '/') + 1 : program;
    struct crash crash =
        result->status == STILL_RUNNING ? (struct crash){"hang"} : crash_of(result);
    int length = (int)strcspn(result->log, "\n");
    struct verdict verdict = result->status == STILL_RUNNING
                                 ? inconclusive("%s ran for %.0f seconds", name, seconds)
                             : crash.kind ? inconclusive("%s: %s", name, crash.signature)
                             : result->status == TOOL_NOT_STARTED
                                 ? inconclusive("%.*s", length, result->log)
                                 : inconclusive("%s wrote no module%s%.*s", name,
                                                length ? ": " : "", length, result->log);
    verdict.kind = crash.kind;
    snprintf(verdict.symptom.text, sizeof verdict.symptom.text, "%s", crash.signature);
    return verdict;
}

/* Returns whether it succeeded. */
static bool run_program(const char *const *words, const char *in, const char *out, double seconds,
                        struct tool_result *result)
{
    size_t count = 1;
    while (words[count])
        count++;
    char **argv = must(calloc(count + 1, sizeof *argv));
    for (size_t i = 0; i < count; i++)
        argv[i] = fill_in(words[i], in, out);
    int ends[2] = {-1, -1};
    pid_t process = pipe2(ends, O_CLOEXEC) ? -1 : start(argv, ends[1]);
    *result->log = '\0';
    if (process < 0)
        snprintf(result->log, sizeof result->log, "cannot run %s: %s", argv[0], strerror(errno));
    close(ends[1]);
    result->status =
        process < 0 ? TOOL_NOT_STARTED : wait_for(process, ends[0], now() + seconds, result);
    close(ends[0]);
    result->verdict = judge_ending(argv[0], seconds, result);
    for (size_t i = 0; i < count; i++)
        free(argv[i]);
    free(argv);
    return !result->status && !result->verdict.kind;
}

static void take_output(const struct tool *tool, const char *path, struct tool_result *result)
{
    size_t size = 0;
    uint32_t *words = (uint32_t *)read_file(path, SPVMUT_MAX_MODULE_BYTES, &size);
    if (words && size >= sizeof *words && words[0] == SpvMagicNumber) {
        result->output = (struct words){words, size / sizeof *words};
        result->verdict = (struct verdict){0};
        return;
    }
    free(words);
    if (!tool->then) {
        result->verdict = inconclusive("it wrote no SPIR-V, so only a crash would show");
        result->verdict.is_conclusive = true;
    }
}

void tool_run_words(const struct tool *tool, const char *const *words, struct words module,
                    struct tool_result *result)
{
    char *in = format("%s/in.spv", tool->folder);
    char *out = format("%s/out.spv", tool->folder);
    char *between = format("%s/between", tool->folder);
    const char **then = tool->then ? tool_split(tool->then) : NULL;
    *result = (struct tool_result){.status = TOOL_NOT_STARTED};
    remove_tree(tool->folder);
    if (!make_directories(tool->folder) ||
        !write_file(in, module.at, module.count * sizeof *module.at))
        result->verdict = inconclusive("cannot write %s (%s)", in, strerror(errno));
    else if (run_program(words, in, then ? between : out, tool->seconds, result) &&
             (!then || run_program(then, between, out, tool->seconds, result)))
        take_output(tool, out, result);
    free(then);
    free(between);
    free(out);
    free(in);
}

void tool_run(const struct tool *tool, struct words module, struct tool_result *result)
{
    const char **words = must(tool_split(tool->command));
    tool_run_words(tool, words, module, result);
    free(words);
}
