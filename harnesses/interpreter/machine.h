/* The state of a run, and what every operation needs of it. */
#pragma once

#include "harnesses/interpreter/program.h"
#include "mutator/ir/constants.h"

enum {
    MAX_INVOCATIONS = 1024,
    MAX_MEMORY = 256 << 20,
};

enum progress {
    RUNNING,
    AT_SUBGROUP_OPERATION,
    AT_BARRIER,
    FINISHED
};

/* The memory that a barrier may or may not cover. */
enum sharing {
    SHARED_WORKGROUP,
    SHARED_BUFFER,
    SHARED_IMAGE,
    SHARINGS
};

/* A call, or a construct, that an invocation is in. */
struct frame {
    const struct instruction *call; /* NULL for a construct */
    uint32_t merge;
    uint64_t path; /* as it was on entry */
};

struct invocation {
    struct scalar *registers;
    const struct instruction *next;
    LIST(struct frame) frames;
    uint64_t path;      /* a hash of its branches, equal among invocations that are converged */
    uint32_t came_from; /* a label's id */
    uint32_t index;     /* in its workgroup */
    uint32_t call_depth;
    uint32_t subgroup_epochs[SHARINGS];
    uint32_t fenced; /* a bit for each sharing with no access since a memory barrier */
    enum progress progress;
};

/* A variable's buffers. */
struct binding {
    struct region **regions;
    uint32_t count;
};

struct machine {
    struct scalar *values[2]; /* the running invocation's registers, and the constants */
    struct invocation *self;
    const struct instruction *current;
    int64_t fuel;
    const struct program *program;
    const struct launch *launch;
    struct outcome outcome;

    struct binding *bindings; /* one for each variable */
    struct region *shared;
    uint32_t workgroup, workgroup_id[3];
    uint32_t epochs[SHARINGS]; /* the barriers that this workgroup has passed */
    bool is_parallel;
    /* These are for device mode. */
    bool may_repeat; /* a device may shade a vertex several times, at once */
    bool has_written;
    uint32_t helper;              /* which of the quad's other pixels is running, from 1 */
    uint64_t *descriptor_indices; /* for each instruction, 1 more than the index that it has used */
    bool found_contention;        /* atomics met that had been taken to be alone */

    struct arena *arena;
    size_t memory_used;
    jmp_buf escape;
};

/* Calls `work`, which ends by returning, by stop(), or by running out of memory. */
void machine_guard(struct machine *m, void (*work)(struct machine *m));
__attribute__((noreturn, cold)) void stop(struct machine *m, enum status status, const char *why);
/* For what only an invalid module does. */
__attribute__((noreturn, cold)) void stop_malformed(struct machine *m);
/* Counts towards MAX_MEMORY. */
__attribute__((returns_nonnull)) void *machine_alloc(struct machine *m, uint64_t count,
                                                     size_t size);
__attribute__((returns_nonnull)) void *machine_zeroed(struct machine *m, uint64_t count,
                                                      size_t size);

static inline void require(struct machine *m, bool is_well_formed)
{
    if (!is_well_formed)
        stop_malformed(m);
}

static inline void spend(struct machine *m, uint64_t fuel)
{
    if ((m->fuel -= (int64_t)fuel) < 0)
        stop(m, STATUS_LIMIT, "it ran out of fuel");
}

static inline void switch_to(struct machine *m, struct invocation *invocation)
{
    m->self = invocation;
    m->values[0] = invocation->registers;
}

static inline struct scalar *scalars_of(const struct machine *m, const struct value *value)
{
    return m->values[value->is_constant] + value->slot;
}

static inline const struct type *argument_type(struct machine *m, uint32_t index)
{
    require(m, index < m->current->count && m->current->operands[index]->size != UINT32_MAX);
    return m->current->operands[index]->type;
}

/* An operand of the current instruction, which must have `size` scalars. */
static inline const struct scalar *argument(struct machine *m, uint32_t index, uint32_t size)
{
    require(m, index < m->current->count && m->current->operands[index]->size == size);
    return scalars_of(m, m->current->operands[index]);
}

static inline struct scalar *result(struct machine *m, uint32_t size)
{
    require(m, m->current->result.size == size);
    return scalars_of(m, &m->current->result);
}

static inline void copy_scalars(struct scalar *to, const struct scalar *from, uint32_t count)
{
    if (count == 1)
        *to = *from;
    else
        memmove(to, from, count * sizeof *to);
}

static inline struct scalar undefined(const struct machine *m)
{
    return doubtful(VALUE_UNDEFINED, 0, m->current->cause);
}

static inline struct scalar unknown(const struct machine *m, uint64_t nominal)
{
    return doubtful(VALUE_UNKNOWN, nominal, m->current->cause);
}

/* For what counts between two runs of the interpreter, and never against a device. */
static inline void depend_on_model(struct machine *m, const char *why)
{
    if (m->program->on_device)
        stop(m, STATUS_UNCERTAIN, why);
    m->outcome.is_modelled = true;
}

void fill_scalars(struct scalar *to, struct scalar value, uint32_t count);
/* Undefined behaviour, or an undefined value if the run is lenient. */
struct scalar misbehave(struct machine *m, const char *why);
uint64_t decide_doubtful(struct machine *m, const struct scalar *scalar, const char *why);

/* The bits of a scalar that decides what happens next, such as a condition or an index. */
static inline uint64_t decide(struct machine *m, const struct scalar *scalar, const char *why)
{
    return scalar->certainty == VALUE_EXACT ? scalar->bits : decide_doubtful(m, scalar, why);
}

/* For the current instruction, and a type that is made of floats. */
struct float_mode float_mode_of(struct machine *m, const struct type *type);
/* Makes bits a scalar of a type that is no composite. */
void enter_type(struct machine *m, const struct type *type, struct scalar *scalar);
/* Takes what RelaxedPrecision may take: from all of a value, or from its members that have it. */
void relax(struct machine *m, const struct type *type, struct scalar *scalars, bool whole);
/* A float or an integer from a set, as suits a type that is no composite. */
uint64_t input_for_type(struct input_set set, struct input_place place, const struct type *type);
