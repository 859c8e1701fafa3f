#include "harnesses/drivers/serve.h"

#include "harnesses/drivers/worker.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>

void serve_start(void)
{
    struct stat status;
    if (fstat(WORKER_SOCKET, &status) != 0 || !S_ISSOCK(status.st_mode)) {
        fputs("spirv-mutate and fuzz-vulkan start this program; it is not run by hand.\n", stderr);
        _Exit(2);
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* A driver's own child must not keep the socket open past a crash. */
    fcntl(WORKER_SOCKET, F_SETFD, FD_CLOEXEC);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setvbuf(stdout, NULL, _IOLBF, 0);
}

static void finish(enum transfer (*transfer)(struct packet *, int), struct packet *packet)
{
    enum transfer state = TRANSFER_PENDING;
    while (state == TRANSFER_PENDING)
        state = transfer(packet, WORKER_SOCKET);
    if (state == TRANSFER_BROKEN)
        _Exit(0);
}

void serve_next(struct packet *reply, struct packet *request)
{
    fflush(stdout);
    finish(packet_send, reply);
    packet_clear(reply);
    packet_clear(request);
    finish(packet_receive, request);
}
