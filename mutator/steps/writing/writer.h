/* Writes new, well-defined code at one place in a module. See "Writing new code" in
 * docs/architecture.md. */
#pragma once

#include "mutator/steps/writing/demand.h"

/* What one writer tends to do. Few habits at a time make rare combinations dense. */
struct habits {
    uint64_t operations; /* hashed with an operation's number, it says whether that is in use */
    uint16_t kinds;      /* of scalars */
    uint8_t constants;   /* of 8 leaves, how many are constants */
    uint8_t composites;  /* of 8 operations, how many build composites or take them apart */
    uint8_t vectors;     /* of 8 new types, how many are no scalars */
    uint8_t repetitions; /* of 8 operations, how many are one that it has just used */
    bool specializes, relaxes, forbids_contraction;
};

struct scoped_value {
    struct inst *value;
    struct demand known;
};

/* Something that statements may read and assign. It always holds a value that meets `holds`. */
struct place {
    struct inst *home;     /* a pointer to it, or else its current value */
    struct demand holds;   /* with no range or bounds */
    uint32_t least_length; /* of any array in it whose length is no constant */
    bool is_read_only;
};

enum exit_kind {
    EXIT_BREAK,
    EXIT_CONTINUE,
    EXIT_SWITCH,
    EXIT_RETURN,
    EXIT_KINDS
};

/* Where a jump may go; see flow/join.h. */
struct exits {
    struct join *to[EXIT_KINDS];
    struct inst *result_type; /* of a return; NULL for void */
    struct demand result;
};

/* Where the cursor is, counted from the step's site. */
struct position {
    uint32_t nesting, calls;
    uint32_t statements; /* those that it is inside of */
    double repeats;
    bool may_diverge; /* invocations that reach the site together may have parted */
    bool is_straight; /* the block must not end here */
    struct exits exits;
};

struct writer {
    struct step_context *cx;
    struct module *module;
    struct builder b;
    struct position at;
    struct habits habits;
    LIST(struct scoped_value) values;
    LIST(struct place) places;

    struct inst *site;    /* the new code goes before it */
    struct inst *entry;   /* the module's only entry point */
    uint32_t invocations; /* of a workgroup; 1 in other stages */

    /* The rest is the writer's own. */
    struct block *head; /* the first part of the site's block, once that is split */
    struct growth start;
    uint32_t word_limit;
    struct inst *scalars[KIND_COUNT];
    struct inst *inputs, *invocation_index;
    bool lacks_inputs;
    LIST(struct scoped_value) offered; /* the next operation takes those that fit as operands */
    uint64_t last_integer;
    struct results {
        struct inst *variables[2]; /* the buffer; or a stage's outputs, for integers and floats */
        uint64_t used_rows;
        uint32_t open_row, open_lanes;
    } results;
    struct {
        const struct operation *at[8];
        uint32_t count;
    } recent;
};

static inline bool writer_is_in_compute(const struct writer *w)
{
    return w->entry->words[0] == SpvExecutionModelGLCompute;
}

/* Whether every value is uniform. */
static inline bool writer_is_alone(const struct writer *w)
{
    return w->invocations == 1 && writer_is_in_compute(w);
}

/* A step that writes is `STATEMENT(function)`, with a summary and a weight. The function gets a
 * writer at a site, or inside another statement. It returns false only if it changed nothing. */
#define STATEMENT(function)                                                                        \
    .level = LEVEL_VALID, .effect = EFFECT_GROWS, .apply = apply_statement, .write = (function)
bool apply_statement(struct step_context *cx, struct inst *site);

/* For a step that needs a writer otherwise. Opening changes nothing, and fails if there is no room
 * or the module's results could not be observed. Code that adds no block needs no closing. */
bool writer_open(struct writer *w, struct step_context *cx, struct inst *site);
void writer_close(struct writer *w);
/* For expressions alone, which replace a value that is observed already. It works under any
 * profile, and cannot make a value uniform. */
bool writer_open_for_values(struct writer *w, struct step_context *cx, struct inst *site);

/* Up to `count` statements: assignments to places, and those of any step in use. None jumps
 * past the code that follows them. */
void write_statements(struct writer *w, uint32_t count);
/* The same, but they may break, continue or return. */
void write_jumping_statements(struct writer *w, uint32_t count);

/* Once this is false, the step has had its share: finish with as little as will do. */
static inline bool writer_has_room(const struct writer *w)
{
    return w->module->word_count < w->word_limit;
}

/* Asks for blocks, nesting, calls, or more than about 100 words that no other function of the
 * writer adds. The code at the cursor may then run `repeats` times as often. */
bool writer_may_grow(struct writer *w, double repeats, struct growth growth);
/* Raises the step's share if it may, by less inside another statement. */
void writer_make_room(struct writer *w, uint32_t words);
/* How often all invocations together may run the code at the cursor. */
double writer_runs(const struct writer *w);

/* Closing a scope forgets the values and places that came since, and restores the position. */
struct writer_scope {
    uint32_t values, places;
    struct position at;
};

static inline struct writer_scope scope_open(const struct writer *w)
{
    return (struct writer_scope){w->values.count, w->places.count, w->at};
}

static inline void scope_close(struct writer *w, struct writer_scope scope)
{
    w->values.count = scope.values;
    w->places.count = scope.places;
    w->at = scope.at;
}

/* Offers it to later expressions of the scope. Returns it. */
struct inst *writer_remember(struct writer *w, struct inst *value, struct demand known);

/* Control flow, once writer_may_grow has allowed blocks. After writer_end_block, only
 * writer_start_block may follow. Dominance must not be asked until the writer is closed. */

/* A label that branches may name before its block is started. */
struct inst *writer_new_label(struct writer *w);
/* The block that the cursor is at the end of. Its label is what a phi names. */
struct block *writer_block(struct writer *w);
/* Builds a merge instruction or a terminator there. Returns that block. */
struct block *writer_end_block(struct writer *w, SpvOp op, struct args args);
/* Starts the label's block, after the one that the cursor is in. */
struct block *writer_start_block(struct writer *w, struct inst *label);
