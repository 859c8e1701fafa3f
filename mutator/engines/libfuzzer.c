/* libFuzzer's custom mutator. Link this as an object: from an archive it is silently dropped. */
#include "mutator/engines/engine.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

SPVMUT_API size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size,
                                          unsigned int seed);
SPVMUT_API size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                            size_t other_size, uint8_t *out, size_t max_size,
                                            unsigned int seed);

static struct engine engine;

/* libFuzzer saves nothing when its mutator crashes, so we keep what would reproduce that. */
static volatile struct {
    const uint8_t *data;
    size_t size, max_size;
    unsigned int seed;
    bool is_running;
} call;

static const int fatal_signals[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV};
static struct sigaction engine_actions[NSIG];

static void save_call(int signal_number, siginfo_t *info, void *context)
{
    if (call.is_running) {
        char path[96];
        snprintf(path, sizeof path, "spvmut-crash-seed%u-max%zu.spv", call.seed, call.max_size);
        int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0644);
        if (file >= 0 && write(file, call.data, call.size) >= 0)
            dprintf(STDERR_FILENO, "spirv-mutate: the mutator crashed on the input in %s\n", path);
    }
    /* The engine's handler must run without this frame, which would mislead crash grouping. A
     * fault comes again by itself, with its address; a signal that was sent must be sent again. */
    sigaction(signal_number, &engine_actions[signal_number], NULL);
    if (info->si_code <= 0)
        raise(signal_number);
}

static void start(void)
{
    engine_start(&engine);
    struct sigaction action = {.sa_sigaction = save_call, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < sizeof fatal_signals / sizeof *fatal_signals; i++)
        sigaction(fatal_signals[i], &action, &engine_actions[fatal_signals[i]]);
}

/* It takes half of libFuzzer's calls, so it is a whole mutation, with the other as its donor. */
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t max_size,
                                 unsigned int seed)
{
    if (!engine.mutator)
        start();
    call.data = data;
    call.size = size;
    call.max_size = max_size;
    call.seed = seed;
    call.is_running = true;
    struct spvmut_bytes mutant;
    bool has_mutant =
        engine_mutate(&engine, (struct spvmut_bytes){data, size},
                      (struct spvmut_bytes){other, other_size}, max_size, seed, &mutant);
    call.is_running = false;
    if (!has_mutant)
        return 0;
    memcpy(out, mutant.data, mutant.size);
    return mutant.size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed)
{
    return LLVMFuzzerCustomCrossOver(data, size, NULL, 0, data, max_size, seed);
}
