/* How a target's process failed. */
#pragma once

#include <stdint.h>

/* A target that takes longer on one input hangs. */
#define TIMEOUT_SECONDS "10"
/* Starts a driver's worker's report of a fatal signal, whose frames read as a sanitizer's do. */
#define WORKER_CRASH_REPORT "ERROR: worker: "
#define STACK_OVERFLOW_REPORT "its stack overflows"

enum {
    MAX_LOG_BYTES = 1 << 24
};

struct crash {
    const char *kind; /* NULL if the log shows none */
    char signature[512];
    uint64_t stack_hash; /* of a log without symbols; 0 if the stack does not tell the cause */
};

/* Reads what libFuzzer, a sanitizer or a worker printed. */
struct crash crash_from_log(const char *log);

/* The timeout for a module of this many words: a large one is slow without hanging. */
double seconds_before_hang(double timeout, uint64_t words);
