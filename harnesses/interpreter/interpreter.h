/* A reference interpreter for shaders, which says "I don't know" rather than guess. See
 * docs/interpreter.md. It is safe for any words, but right only for a valid module. Whatever it
 * returns lives in the arena that it was given. */
#pragma once

#include "harnesses/interpreter/inputs.h"
#include "harnesses/interpreter/real.h"
#include "mutator/ir/known_buffer.h"
#include "mutator/ir/module.h"

enum status {
    STATUS_DEFINED,
    STATUS_UNDEFINED_BEHAVIOUR,
    STATUS_UNCERTAIN, /* devices may take different paths */
    STATUS_RACE,
    STATUS_LIMIT, /* of fuel, memory or size */
    STATUS_UNSUPPORTED,
};

struct ending {
    enum status status;
    const char *why;
    uint32_t cause;  /* the word at which the instruction starts, or 0 */
    uint32_t origin; /* likewise, where the value that it could not use came from */
};

struct specialization {
    uint32_t id, bytes;
    uint64_t bits;
};

typedef LIST(struct specialization) specialization_list;

struct program_options {
    const char *entry_point; /* NULL for any */
    uint32_t entry_index;    /* among the entry points that match, and that it can run */
    specialization_list specializations;
    const struct input_set *varied_by; /* if set, it specializes the other constants */
    bool nominal;   /* floats are IEEE's, and invocations run in one order: nothing is uncertain */
    bool on_device; /* it predicts a real pipeline, and has no stand-ins */
};

/* A module, decoded for one entry point. */
struct program {
    struct ending ending; /* unless it is STATUS_DEFINED, every run ends so */
    const char *entry_point;
    SpvExecutionModel stage;
    uint32_t entry_count; /* those that match, and that it can run */
    uint32_t workgroup_size[3];
    uint64_t shared_bytes; /* at most */
    specialization_list specializations;
    bool has_spec_ids;
    /* Its declarations were read, so it can have a pipeline. With no entry point that the
     * interpreter can run, that is for one of another stage. */
    bool is_reflected;
    uint64_t modes; /* a bit for each of the execution modes below 64 */
    uint32_t output_vertices;

    /* The rest is the interpreter's own; see program.h. */
    const uint32_t *words;
    uint32_t word_count;
    LIST(struct instruction) code;
    LIST(struct scalar) constants;
    LIST(struct variable) variables;
    uint32_t entry, register_count;
    uint32_t granule_shift; /* memory is tracked in units of the narrowest type */
    struct float_mode float_modes[3];
    const struct type *cast_pointee; /* of a pointer that it makes from an integer */
    bool nominal, on_device;
    bool tells_pixels_apart; /* by a built-in, or by asking if it is a helper */
    bool cooperates;         /* invocations wait for each other */
    bool uses_subgroups;
    bool tells_subgroups_apart; /* by an operation, a built-in or a barrier */
    bool reads_atomics;         /* the result of one is used */
    bool lays_out_workgroup;    /* its shared variables are blocks, which alias */
};

void program_load(struct program *program, struct arena *arena, const uint32_t *words, size_t count,
                  const struct program_options *options);

static inline uint64_t workgroup_invocations(const struct program *program)
{
    const uint32_t *size = program->workgroup_size;
    return (uint64_t)size[0] * size[1] * size[2];
}

enum {
    DEFAULT_SUBGROUP_SIZE = 8
};

struct launch {
    struct input_set set;
    LIST(struct buffer) buffers;
    uint32_t workgroups[3];
    uint32_t subgroup_size; /* a power of two, up to 128 */
    uint64_t fuel;          /* about one unit for each scalar computed or moved */
    uint64_t fuel_used;     /* in filling the buffers */
    /* Where the specifications have allowed both, undefined behaviour is only an undefined value;
     * and a branch on one goes one of its ways. This suits a module that is under suspicion. */
    bool lenient;
};

/* One workgroup, with the program's buffers filled from the set. If they are too large for the
 * fuel, it has none, and no fuel. */
struct launch launch_for(struct arena *arena, const struct program *program, struct input_set set,
                         uint64_t fuel);

/* Rounds the texels of storage images to their formats, as a device will hold them. */
void launch_round_texels(struct arena *arena, const struct program *program, struct launch *launch);

/* A run has it even if its launch does not, since only a mutant may need it. */
extern const struct buffer known_buffer;

/* NULL if it has none there. */
struct buffer *launch_buffer(const struct launch *launch, uint32_t set, uint32_t binding,
                             uint32_t element);

/* Buffers with the same bytes are one memory, and its results are those of the first. */
const struct buffer *launch_first_alias(const struct launch *launch, const struct buffer *buffer);

/* One variable of a vertex or fragment stage. */
struct output {
    char name[32];
    const struct type *type;
    const struct scalar *scalars;
    uint32_t count;
    uint32_t cause; /* of its variable, which a scalar has until it is written */
    bool is_as_initialized;
};

static inline bool output_is_written(const struct output *output, uint32_t scalar)
{
    return output->scalars[scalar].certainty != VALUE_UNDEFINED ||
           output->scalars[scalar].cause != output->cause;
}

struct outcome {
    struct ending ending;
    const struct program *program;
    struct region *regions; /* one for each of the launch's buffers */
    uint32_t region_count;
    LIST(struct output) outputs;
    uint64_t fuel_used;
    bool discarded;   /* the fragment was killed or demoted */
    bool is_modelled; /* it used stand-ins, such as for images; never in device mode */
};

struct outcome program_run(struct arena *arena, const struct program *program,
                           const struct launch *launch);

const char *status_name(enum status status);
/* Such as "%12 = OpSDiv". */
struct problem describe_instruction(const struct program *program, uint32_t cause);
struct problem describe_ending(const struct program *program, struct ending ending);
