/* The shape of each instruction. scripts/generate_tables.py writes the tables. */
#pragma once

#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdint.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "literal strings are read in place, which needs a little-endian host"
#endif

/* The logical layout of a module, in order. */
enum section {
    SECTION_ANY, /* the instruction's position decides */
    SECTION_CAPABILITIES,
    SECTION_EXTENSIONS,
    SECTION_IMPORTS,
    SECTION_MEMORY_MODEL,
    SECTION_ENTRY_POINTS,
    SECTION_EXECUTION_MODES,
    SECTION_SOURCES,
    SECTION_NAMES,
    SECTION_PROCESSES,
    SECTION_ANNOTATIONS,
    SECTION_DECLARATIONS,
    SECTION_FUNCTIONS,
    SECTION_COUNT,
};

/* What follows the operands at fixed positions. */
enum tail {
    TAIL_OPAQUE, /* any word may be an id */
    TAIL_LITERALS,
    TAIL_IDS,
    TAIL_MEMORY_ACCESS,
    TAIL_STRING_THEN_IDS,
    TAIL_SWITCH_CASES,
    TAIL_ID_LITERAL_PAIRS,
    TAIL_NESTED_OPCODE,
    TAIL_EXTENDED,
};

enum op_flag {
    OP_HAS_TYPE = 1 << 0,
    OP_HAS_RESULT = 1 << 1,
    OP_KNOWN = 1 << 2,
    OP_ENDS_BLOCK = 1 << 3,
    OP_ANNOTATES = 1 << 4, /* names or decorates its first operand */
};

/* Operands are counted in words, from after the result type and the result. */
struct op_shape {
    uint32_t id_mask; /* which of the first `prefix` operands are ids */
    uint8_t flags, section, tail, prefix, required;
};

/* The bits of a mask operand that are known, that add a word, and whose word is an id. */
struct mask_shape {
    uint32_t known, takes_word, takes_id;
};

extern const struct op_shape op_shapes[];
extern const uint32_t op_shape_count;
extern const struct mask_shape memory_access_shape;

const char *op_name(uint32_t op);

/* An alias has a row of its own. */
extern const struct capability_name {
    const char *name;
    uint32_t capability;
} capability_names[];
extern const uint32_t capability_name_count;

/* The first version that has it with no extension, as a header word; UINT32_MAX if none does. */
uint32_t capability_core_version(uint32_t capability);

static inline const struct op_shape *op_shape(uint32_t op)
{
    static const struct op_shape unknown;
    return op < op_shape_count ? &op_shapes[op] : &unknown;
}

static inline bool op_has(uint32_t op, enum op_flag flag)
{
    return op_shape(op)->flags & flag;
}

/* The words before the first operand: the opcode, the result type and the result. */
static inline uint32_t op_lead(const struct op_shape *shape)
{
    return 1U + !!(shape->flags & OP_HAS_TYPE) + !!(shape->flags & OP_HAS_RESULT);
}
