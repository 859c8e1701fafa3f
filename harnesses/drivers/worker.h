/* The process that holds one driver, or the optimizer, as its parent sees it. */
#pragma once

#include "harnesses/drivers/answer.h"
#include "harnesses/drivers/configuration.h"
#include "harnesses/drivers/packet.h"

#include <sys/types.h>

enum {
    MAX_WORKERS = 32,
    WORKER_PATIENCE = 10, /* the timeouts that one may take on a busy machine */
    /* What a worker finds open. */
    WORKER_SOCKET = 3,
    WORKER_COVERAGE = 4,
    WORKER_COVERAGE_BYTES = 1 << 17,
};

struct worker {
    struct configuration configuration;
    pid_t process; /* 0 if there is none */
    int socket, log, coverage_file;
    uint8_t *coverage; /* shared with it; nonzero where a job has been */
    struct packet request, reply;
    bool is_sending, is_awaited;
    double started, seconds;    /* of the exchange: when it began, and how long it may take */
    double processor_seconds;   /* those that it had used by then */
    enum answer_status failure; /* of the last one, or ANSWER_NONE */
    int exit_status;
    uint32_t exchanges;
    size_t first_bytes; /* of memory, when it was new */
};

/* Takes over the configuration. No process starts yet. */
struct worker worker_new(struct configuration configuration);
void worker_free(struct worker *worker);

/* Starts one of our programs, with an argument or NULL, and awaits its first packet. */
void worker_start(struct worker *worker, const char *program, const char *argument);
void worker_stop(struct worker *worker);
/* Sends its request, and awaits a reply for this long, or longer if the machine is busy. */
void worker_ask(struct worker *worker, double seconds);
/* Returns when each that is awaited has a reply, or has a failure and is stopped. */
void workers_wait(struct worker *const *workers, uint32_t count);

/* What it has printed since the last call, from malloc; NULL if nothing. */
char *worker_take_log(struct worker *worker);
/* Whether it has leaked or served enough to be replaced. */
bool worker_is_worn(const struct worker *worker);
