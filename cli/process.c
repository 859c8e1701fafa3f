#include "cli/process.h"

#include "cli/command.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    POLL_MICROSECONDS = 2000
};

static volatile sig_atomic_t interrupted;

static void note_interrupt(int signal_number)
{
    interrupted = 1;
}

void catch_interrupts(void)
{
    signal(SIGINT, note_interrupt);
    signal(SIGTERM, note_interrupt);
    signal(SIGHUP, note_interrupt);
}

bool was_interrupted(void)
{
    return interrupted;
}

void forget_interrupts(void)
{
    interrupted = 0;
}

pid_t process_fork(const char *log)
{
    fflush(NULL);
    int output = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    pid_t process = output < 0 ? -1 : fork();
    if (process < 0)
        refuse("cannot start a process with its log in %s (%s)", log, strerror(errno));
    setpgid(process, process); /* in both, so that it holds whichever runs first */
    if (process > 0) {
        close(output);
        return process;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    return 0;
}

pid_t process_start(const char *const *argv, const char *const *environment, const char *log)
{
    pid_t process = process_fork(log);
    if (process)
        return process;
    for (; *environment; environment++)
        putenv((char *)*environment);
    execvp(argv[0], (char *const *)argv);
    fprintf(stderr, "cannot run %s: %s\n", argv[0], strerror(errno));
    _Exit(PROCESS_NOT_STARTED);
}

/* Leaves the process unreaped, so that its id stays ours until process_end. */
static int poll_status(pid_t process)
{
    siginfo_t info = {0};
    if (waitid(P_PID, (id_t)process, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || !info.si_pid)
        return PROCESS_RUNNING;
    return info.si_code == CLD_EXITED ? info.si_status : 128 + info.si_status;
}

int process_wait(pid_t process, double deadline)
{
    while (poll_status(process) == PROCESS_RUNNING && now() < deadline && !interrupted)
        usleep(POLL_MICROSECONDS);
    return poll_status(process);
}

void process_end(pid_t process, double deadline)
{
    while (poll_status(process) == PROCESS_RUNNING && now() < deadline)
        usleep(POLL_MICROSECONDS);
    kill(-process, SIGKILL);
    waitpid(process, NULL, 0);
}

int process_finish(pid_t process, double seconds)
{
    int status = process_wait(process, now() + seconds);
    process_end(process, 0);
    return status;
}
