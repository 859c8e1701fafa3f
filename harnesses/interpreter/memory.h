/* Memory that invocations share: its contents, and the accesses that tell a race. */
#pragma once

#include "harnesses/interpreter/machine.h"
#include "harnesses/interpreter/texels.h"

enum {
    SHARED_SLOT_SHIFT = 3, /* without a layout, each scalar of shared memory takes 8 bytes */
    ADDRESS_SHIFT = 32,    /* a physical address is a buffer's number, from 1, and an offset */
};

enum access_kind {
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_ATOMIC,
    ACCESS_KINDS
};

/* One access, or several that no barrier orders. */
struct access {
    uint32_t workgroup; /* from 1; 0 if there was none */
    uint16_t subgroup, invocation;
    uint32_t epoch, subgroup_epoch;
};

/* One granule. A wider scalar is repeated in each of its granules. */
struct cell {
    struct scalar scalar;
    struct access accesses[ACCESS_KINDS];
    uint32_t atomic_op; /* what atomics have done to it since it was last stored */
    uint32_t writer;    /* the word at which the instruction that last changed it starts */
    uint8_t bytes;      /* of the scalar; 0 until it is written */
};

struct region {
    const struct buffer *buffer; /* what it started with; NULL for shared memory */
    struct cell **cells;         /* NULL until they are needed, as is each */
    bool *contended;             /* for each granule, whether unordered atomics meet there */
    uint32_t size, granule_shift;
    enum sharing sharing;
    uint32_t variable; /* that it has been reached through */
    bool is_written, is_reached_twice;
};

/* Where a pointer leads. */
struct place {
    struct region *region; /* NULL for an invocation's own memory */
    uint64_t offset;
    bool coherent;
};

/* The contents, with no access. The bytes must be in range. */
struct scalar region_peek(const struct region *region, uint64_t offset, uint32_t bytes);
/* The width in bytes of the scalar that was last stored at an offset, or 0. */
uint32_t region_stored_bytes(const struct region *region, uint64_t offset);
/* See struct cell; 0 if it was never written. */
uint32_t region_writer(const struct region *region, uint64_t offset);
void region_clear(struct machine *m, struct region *region);

bool place_holds(struct place place, uint32_t bytes);
struct scalar memory_read(struct machine *m, struct place place, uint32_t bytes);
void memory_write(struct machine *m, struct place place, uint32_t bytes, struct scalar scalar);
/* Atomics with one `op` commute. OpAtomicLoad changes nothing, and OpNop commutes with nothing.
 * Returns whether the final contents depend on the order of invocations. */
bool memory_note_atomic(struct machine *m, struct place place, uint32_t bytes, uint32_t op);
/* Stores with no access. */
void memory_poke(struct machine *m, struct place place, uint32_t bytes, struct scalar scalar);
/* Whether what an atomic reads there depends on the order of invocations. */
bool memory_is_contended(struct place place);
