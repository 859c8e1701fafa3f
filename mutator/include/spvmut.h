/* spirv-mutate: a structure-aware mutator for SPIR-V modules.
 *
 * The library never prints or exits, and has no global state: use one mutator per thread. Inputs
 * may have either byte order and any alignment, and may be the previous call's output. */
#ifndef SPVMUT_H
#define SPVMUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SPVMUT_API __attribute__((visibility("default")))

/* Larger inputs are refused. */
#define SPVMUT_MAX_MODULE_BYTES ((size_t)32 << 20)

struct spvmut;

enum spvmut_status {
    SPVMUT_OK,
    SPVMUT_NO_MUTANT,  /* no step applies, or no mutant fits the size allowed */
    SPVMUT_BAD_MODULE, /* not a well-formed module */
    SPVMUT_BAD_SETTINGS,
    SPVMUT_NO_MEMORY,
    SPVMUT_BROKEN_STEP, /* the checker found a fault in the mutator itself */
};

/* Options are text, as in the SPVMUT_ variable of the same name. NULL or "" gives the default. */
struct spvmut_options {
    const char *level;  /* "equivalent", "valid" or "near-valid" */
    const char *steps;  /* steps per call */
    const char *only;   /* names of steps or families, separated by commas */
    const char *skip;   /* likewise */
    const char *budget; /* such as "bytes=16384,nesting=4" */
    bool check;         /* run the checker after every step, as debug builds always do */

    /* Gets the reason for every failure, and a note if a module may not grow. May be NULL. */
    void (*report)(void *user, const char *message);
    void *user;

    const char *profile; /* such as "original" or "vulkan1.1", a path, or text: docs/profiles.md */
};

/* Memory that the mutator owns until its next call that has an output. */
struct spvmut_bytes {
    const uint8_t *data;
    size_t size;
};

SPVMUT_API struct spvmut_options spvmut_options_from_environment(void);

/* Returns NULL, after a report, if an option is wrong. */
SPVMUT_API struct spvmut *spvmut_create(const struct spvmut_options *options);
SPVMUT_API void spvmut_destroy(struct spvmut *mutator);

/* Gives the next call a module to take functions from, in place of a copy of its own input. The
 * bytes must last until that call returns. If they are no module, nothing is taken. */
SPVMUT_API void spvmut_set_donor(struct spvmut *mutator, const void *data, size_t size);

/* Makes a little-endian mutant of at most max_size bytes. The same options, input and seed give
 * the same bytes. With zero steps, the output is the input. */
SPVMUT_API enum spvmut_status spvmut_mutate(struct spvmut *mutator, const void *data, size_t size,
                                            size_t max_size, uint64_t seed,
                                            struct spvmut_bytes *mutant);

/* Makes a new compute module, with the same promises. It needs a level other than equivalent. */
SPVMUT_API enum spvmut_status spvmut_generate(struct spvmut *mutator, size_t max_size,
                                              uint64_t seed, struct spvmut_bytes *module);

/* As spvmut_mutate, for an engine. Now and then, and for an input that is no module, it makes a new
 * module; where the options forbid that, such an input stands for a built-in one. At the level
 * near-valid only some calls break a rule, so that an engine's corpus gains valid modules too. */
SPVMUT_API enum spvmut_status spvmut_fuzz(struct spvmut *mutator, const void *data, size_t size,
                                          size_t max_size, uint64_t seed,
                                          struct spvmut_bytes *mutant);

/* Applies up to `steps` shrinking steps. The output is smaller than the input. */
SPVMUT_API enum spvmut_status spvmut_shrink(struct spvmut *mutator, const void *data, size_t size,
                                            uint32_t steps, uint64_t seed,
                                            struct spvmut_bytes *smaller);

/* The name of a step that the last call applied, in order; NULL past the last. */
SPVMUT_API const char *spvmut_applied_step(const struct spvmut *mutator, size_t index);

/* The last call's steps as text, which lasts until the next call. NULL if memory runs out. */
SPVMUT_API const char *spvmut_log(struct spvmut *mutator);

/* Takes the steps of such a log, under its own budget and profile. The same release, input and
 * donor give the same bytes again. A log that cannot be read is SPVMUT_BAD_SETTINGS. */
SPVMUT_API enum spvmut_status spvmut_replay(struct spvmut *mutator, const void *data, size_t size,
                                            const char *log, struct spvmut_bytes *mutant);

struct spvmut_step_info {
    const char *name, *level, *family, *summary;
    const char *covers; /* the spirv-fuzz transformations it stands for, separated by spaces */
};

/* Returns false past the last step. */
SPVMUT_API bool spvmut_describe_step(size_t index, struct spvmut_step_info *info);

/* How a harness tests a module. Settings travel in the module; "" is the harness's default. */
struct spvmut_settings {
    char env[32];    /* the target environment, as spirv-val names it */
    char opt[512];   /* spirv-opt flags, separated by commas */
    char val[256];   /* spirv-val flags, separated by commas */
    uint32_t inputs; /* the input seed */

    /* The author's promise that the module is integer, free of races and defined for all inputs.
     * It is sealed: any edit by another tool withdraws it. */
    bool defined;
};

SPVMUT_API enum spvmut_status spvmut_read_settings(struct spvmut *mutator, const void *data,
                                                   size_t size, struct spvmut_settings *settings);
SPVMUT_API enum spvmut_status spvmut_write_settings(struct spvmut *mutator, const void *data,
                                                    size_t size,
                                                    const struct spvmut_settings *settings,
                                                    struct spvmut_bytes *marked);

#ifdef __cplusplus
}
#endif
#endif
