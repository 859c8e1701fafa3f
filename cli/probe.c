#include "cli/probe.h"

#include "cli/command.h"
#include "cli/process.h"
#include "cli/scratch.h"
#include "harnesses/crash_log.h"
#include "harnesses/drivers/crash_report.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    MOST_WORDS = SPVMUT_MAX_MODULE_BYTES / sizeof(uint32_t),
    POLL_MILLISECONDS = 20,
};

/* Shared memory. Since one process is a fork of the other, pointers to constants hold in both. */
struct exchange {
    struct question question;
    struct sighting sighting;
    size_t output_count;
    uint32_t module[MOST_WORDS], output[MOST_WORDS];
};

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the C++ runtime's. */
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

/* Several processes may share the scratch folder. */
static struct path own_path(const char *name)
{
    char own[64];
    snprintf(own, sizeof own, "%s-%d", name, getpid());
    return scratch_path(own);
}

__attribute__((noreturn)) static void serve(const struct probe *probe, int socket,
                                            const char *folder)
{
    struct exchange *exchange = probe->exchange;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    crash_report_install();
    for (char byte; read(socket, &byte, 1) == 1;) {
        /* A copy of its exact size, so that a sanitizer sees a read past its end. */
        struct question question = exchange->question;
        size_t size = question.test.module.count * sizeof(uint32_t);
        question.test.module.at = memcpy(must(malloc(size + !size)), exchange->module, size);
        struct words output = target_ask(&probe->target, &question, folder, &exchange->sighting);
        if (output.at && output.count <= MOST_WORDS) {
            exchange->output_count = output.count;
            memcpy(exchange->output, output.at, output.count * sizeof *output.at);
        }
        free(output.at);
        test_case_free(&question.test);
        send(socket, &byte, 1, MSG_NOSIGNAL);
    }
    _Exit(0);
}

static void start(struct probe *probe)
{
    if (!probe->exchange)
        probe->exchange = mmap(NULL, sizeof *probe->exchange, PROT_READ | PROT_WRITE,
                               MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    int ends[2];
    if (probe->exchange == MAP_FAILED || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        refuse("cannot start a process for the target (%s)", strerror(errno));
    struct path folder = own_path("files");
    probe->process = process_fork(own_path("log").text);
    close(ends[probe->process != 0]);
    if (!probe->process)
        serve(probe, ends[1], folder.text);
    probe->socket = ends[0];
    probe->is_used = false;
}

void probe_restart(struct probe *probe)
{
    if (!probe->process)
        return;
    close(probe->socket);
    process_end(probe->process, 0);
    probe->process = 0;
}

void probe_close(struct probe *probe)
{
    probe_restart(probe);
    if (!probe->exchange)
        return;
    munmap(probe->exchange, sizeof *probe->exchange);
    probe->exchange = NULL;
    remove_tree(own_path("files").text);
    unlink(own_path("log").text);
}

bool probe_is_over(const struct probe *probe)
{
    return was_interrupted() || (probe->deadline > 0 && now() >= probe->deadline);
}

static void copy_demangled(const char *log, char *out, size_t size)
{
    *out = '\0';
    for (size_t length = 0; *log && length + 1 < size; length += strlen(out + length)) {
        size_t word_length = strchr(" \n", *log) ? 1 : strcspn(log, " \n");
        char *word = format("%.*s", (int)word_length, log);
        char *name = strncmp(word, "_Z", 2) ? NULL : __cxa_demangle(word, NULL, NULL, &(int){0});
        snprintf(out + length, size - length, "%s", name ? name : word);
        log += word_length;
        free(name);
        free(word);
    }
}

/* They are those of local functions, and one fault has several such addresses. */
static void drop_unnamed_frames(char *log)
{
    for (char *line = log; (line = strstr(line, "\n    #"));) {
        char *end = line + 1 + strcspn(line + 1, "\n");
        if (memmem(line, (size_t)(end - line), " in ", strlen(" in ")))
            line = end;
        else
            memmove(line, end, strlen(end) + 1);
    }
}

/* Without a report, it was killed from outside or ended by itself, which proves nothing. */
static void read_last_words(struct sighting *sighting)
{
    size_t size;
    char *log = read_file(own_path("log").text, MAX_LOG_BYTES, &size);
    if (log)
        drop_unnamed_frames(log);
    copy_demangled(log ? log : "", sighting->log, sizeof sighting->log);
    free(log);
    struct crash crash = crash_from_log(sighting->log);
    sighting->verdict = inconclusive("%s", crash.kind ? crash.signature : "its process ended");
    sighting->verdict.kind = crash.kind;
    sighting->verdict.symptom = sighting->verdict.detail;
}

static struct sighting ask_once(struct probe *probe, const struct question *question)
{
    if (!probe->process)
        start(probe);
    struct exchange *exchange = probe->exchange;
    exchange->question = *question;
    exchange->sighting = (struct sighting){0};
    exchange->output_count = 0;
    if (question->test.module.count)
        memcpy(exchange->module, question->test.module.at,
               question->test.module.count * sizeof(uint32_t));
    char byte = 0;
    send(probe->socket, &byte, 1, MSG_NOSIGNAL);
    bool is_ready = false;
    for (double hangs_at = 0;
         !is_ready && !probe_is_over(probe) && (hangs_at == 0 || now() < hangs_at);
         hangs_at = *(volatile double *)&exchange->sighting.hangs_at)
        is_ready = poll(&(struct pollfd){probe->socket, POLLIN}, 1, POLL_MILLISECONDS) > 0;
    probe->is_used = is_ready && read(probe->socket, &byte, 1) == 1;
    if (!probe->is_used)
        probe_restart(probe);

    struct sighting sighting = exchange->sighting;
    probe->output = (struct words){exchange->output, exchange->output_count};
    if (is_ready && !probe->is_used) {
        read_last_words(&sighting);
    } else if (!is_ready) {
        sighting.verdict = probe_is_over(probe) ? inconclusive("it was stopped")
                                                : inconclusive("it ran for %.0f seconds",
                                                               question_seconds(question));
        sighting.verdict.kind = probe_is_over(probe) ? NULL : "hang";
    }
    return sighting;
}

struct sighting probe_ask(struct probe *probe, const struct question *question)
{
    probe->output = (struct words){0};
    if (probe_is_over(probe) || question->test.module.count > MOST_WORDS)
        return (struct sighting){inconclusive("it was not asked")};
    probe->questions++;
    bool was_used = probe->process && probe->is_used;
    struct sighting sighting = ask_once(probe, question);
    /* An earlier module may have damaged the process. */
    bool has_crashed = !probe->process && sighting.verdict.kind && *sighting.log;
    return was_used && has_crashed ? ask_once(probe, question) : sighting;
}
