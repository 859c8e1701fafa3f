#include "harnesses/drivers/worker.h"

#include "harnesses/drivers/usage.h"
#include "harnesses/support/clock.h"
#include "harnesses/support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    START_SECONDS = 60,
    EXIT_SECONDS = 2,
    POLL_MILLISECONDS = 100,
    MOST_EXCHANGES = 50000,
    LEAKED_MIB = 512,
    RUNAWAY_MIB = 4096,
    LOG_BYTES = 1 << 20,
    FIRST_FREE_FILE = 10,
};

static int checked(int result)
{
    if (result >= 0)
        return result;
    fprintf(stderr, "spirv-mutate: cannot prepare a driver's worker (%s)\n", strerror(errno));
    _Exit(2);
}

/* Away from the numbers that the worker gets them under. */
static int moved_up(int file)
{
    int moved = checked(fcntl(checked(file), F_DUPFD_CLOEXEC, FIRST_FREE_FILE));
    close(file);
    return moved;
}

struct worker worker_new(struct configuration configuration)
{
    struct worker worker = {.configuration = configuration,
                            .log = moved_up(memfd_create("log", 0)),
                            .coverage_file = moved_up(memfd_create("coverage", 0))};
    checked(fcntl(worker.log, F_SETFL, O_APPEND));
    checked(ftruncate(worker.coverage_file, WORKER_COVERAGE_BYTES));
    worker.coverage = mmap(NULL, WORKER_COVERAGE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED,
                           worker.coverage_file, 0);
    checked(worker.coverage == MAP_FAILED ? -1 : 0);
    return worker;
}

void worker_free(struct worker *worker)
{
    worker_stop(worker);
    munmap(worker->coverage, WORKER_COVERAGE_BYTES);
    close(worker->coverage_file);
    close(worker->log);
    packet_free(&worker->request);
    packet_free(&worker->reply);
    configuration_free(&worker->configuration);
}

/* Beside this program, or for a test or benchmark in the build's folder of programs. */
static char *program_path(const char *program)
{
    char *self = must(realpath("/proc/self/exe", NULL));
    const char *folder = dirname(self);
    char *beside = format("%s/%s", folder, program);
    char *built = format("%s/../bin/%s", folder, program);
    bool is_beside = access(beside, X_OK) == 0 || access(built, X_OK) != 0;
    free(is_beside ? built : beside);
    free(self);
    return is_beside ? beside : built;
}

/* In a group of its own, so that Ctrl-C does not look like its crash. */
static void spawn(struct worker *worker, const char *program, const char *argument, int socket)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, worker->log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, worker->log, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&files, socket, WORKER_SOCKET);
    posix_spawn_file_actions_adddup2(&files, worker->coverage_file, WORKER_COVERAGE);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    char *argv[] = {program_path(program), (char *)argument, NULL};
    char **environment = configuration_environment(&worker->configuration);
    int error = posix_spawn(&worker->process, argv[0], &files, &attributes, argv, environment);
    if (error) {
        fprintf(stderr, "spirv-mutate: cannot run %s: %s (build it, and keep it there)\n", argv[0],
                strerror(error));
        _Exit(2);
    }
    configuration_free_environment(environment);
    free(argv[0]);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
}

static void await(struct worker *worker, double seconds)
{
    packet_clear(&worker->reply);
    worker->is_awaited = true;
    worker->failure = ANSWER_NONE;
    worker->started = now();
    worker->seconds = seconds;
    worker->processor_seconds = usage_processor_seconds(worker->process);
}

void worker_start(struct worker *worker, const char *program, const char *argument)
{
    int ends[2];
    checked(socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
    worker->socket = moved_up(ends[0]);
    int other_end = moved_up(ends[1]);
    checked(fcntl(worker->socket, F_SETFL, O_NONBLOCK));
    spawn(worker, program, argument, other_end);
    close(other_end);
    worker->exchanges = 0;
    worker->is_sending = false;
    await(worker, START_SECONDS);
}

/* Leaves it unreaped, so that its group's id stays ours. */
static bool has_ended(const struct worker *worker, double deadline)
{
    siginfo_t info = {0};
    while (waitid(P_PID, (id_t)worker->process, &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           !info.si_pid && now() < deadline)
        usleep(500);
    return info.si_pid;
}

/* One that is stuck in a GPU's kernel driver outlasts even SIGKILL, and is left behind. */
void worker_stop(struct worker *worker)
{
    if (!worker->process)
        return;
    kill(-worker->process, SIGKILL);
    worker->exit_status = 0;
    if (has_ended(worker, now() + EXIT_SECONDS))
        waitpid(worker->process, &worker->exit_status, 0);
    close(worker->socket);
    worker->process = 0;
    worker->is_awaited = false;
}

static bool has_grown(const struct worker *worker, size_t mebibytes)
{
    return worker->exchanges &&
           usage_resident_bytes(worker->process) > worker->first_bytes + (mebibytes << 20);
}

bool worker_is_worn(const struct worker *worker)
{
    return worker->process && (worker->exchanges > MOST_EXCHANGES || has_grown(worker, LEAKED_MIB));
}

static void fail(struct worker *worker, enum answer_status failure)
{
    worker->failure = failure;
    if (failure == ANSWER_CRASH)
        has_ended(worker, now() + EXIT_SECONDS);
    worker_stop(worker);
}

static void go_on(struct worker *worker)
{
    enum transfer transfer = worker->is_sending ? packet_send(&worker->request, worker->socket)
                                                : packet_receive(&worker->reply, worker->socket);
    if (transfer == TRANSFER_BROKEN) {
        fail(worker, ANSWER_CRASH);
    } else if (transfer == TRANSFER_WHOLE && worker->is_sending) {
        worker->is_sending = false;
    } else if (transfer == TRANSFER_WHOLE) {
        worker->is_awaited = false;
        if (!worker->exchanges++)
            worker->first_bytes = usage_resident_bytes(worker->process);
    }
}

void worker_ask(struct worker *worker, double seconds)
{
    await(worker, seconds);
    worker->is_sending = true;
    go_on(worker);
}

/* It sleeps too once it has answered, which may have been since the last poll. */
static bool has_spoken(const struct worker *worker)
{
    return poll(&(struct pollfd){worker->socket, POLLIN}, 1, 0) != 0;
}

/* One that only waits for a processor is not to blame. One that sleeps may wait for a hung GPU. */
static bool has_hung(const struct worker *worker)
{
    double waited = now() - worker->started;
    return waited > worker->seconds &&
           (waited > WORKER_PATIENCE * worker->seconds ||
            usage_processor_seconds(worker->process) - worker->processor_seconds >
                worker->seconds ||
            (!usage_is_runnable(worker->process) && !has_spoken(worker)));
}

static void watch(struct worker *worker)
{
    if (has_hung(worker))
        fail(worker, ANSWER_HANG);
    else if (now() > worker->started + POLL_MILLISECONDS / 1e3 && has_grown(worker, RUNAWAY_MIB))
        fail(worker, ANSWER_OUT_OF_MEMORY);
}

void workers_wait(struct worker *const *workers, uint32_t count)
{
    for (;;) {
        struct pollfd sockets[MAX_WORKERS];
        bool is_any_awaited = false;
        for (uint32_t i = 0; i < count; i++) {
            sockets[i] = (struct pollfd){workers[i]->is_awaited ? workers[i]->socket : -1,
                                         workers[i]->is_sending ? POLLOUT : POLLIN};
            is_any_awaited |= workers[i]->is_awaited;
        }
        if (!is_any_awaited)
            return;
        if (poll(sockets, count, POLL_MILLISECONDS) < 0)
            continue; /* an engine's timer */
        for (uint32_t i = 0; i < count; i++) {
            if (sockets[i].revents)
                go_on(workers[i]);
            else if (workers[i]->is_awaited)
                watch(workers[i]);
        }
    }
}

/* The end of a long one, which is where a crash is. */
char *worker_take_log(struct worker *worker)
{
    off_t size = lseek(worker->log, 0, SEEK_END);
    if (size <= 0)
        return NULL;
    off_t start = size > LOG_BYTES ? size - LOG_BYTES : 0;
    char *log = must(calloc((size_t)(size - start) + 1, 1));
    ssize_t length = pread(worker->log, log, (size_t)(size - start), start);
    for (ssize_t i = 0; i < length; i++)
        if (!log[i])
            log[i] = ' ';
    checked(ftruncate(worker->log, 0));
    return log;
}
