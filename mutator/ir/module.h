/* A module in memory: one list of instructions, in the order of the binary. */
#pragma once

#include "mutator/ir/arena.h"
#include "mutator/ir/grammar.h"

enum {
    HEADER_WORDS = 5
};

#define SPIRV_VERSION(major, minor) ((uint32_t)(major) << 16 | (uint32_t)(minor) << 8)

/* One operand word, and its link in the list of its value's uses. */
struct use {
    struct inst *value; /* NULL for a literal */
    struct inst *user;
    struct use *next, **link;
};

enum inst_flag {
    INST_REMOVED = 1 << 0,
    INST_FOREIGN = 1 << 1,     /* stands for an id that no known instruction defines */
    INST_PINNED = 1 << 2,      /* has uses or operands that no list shows, so it stays as it is */
    INST_DECORATED = 1 << 3,   /* it, or a member, has a decoration */
    INST_NON_UNIFORM = 1 << 4, /* may be decorated NonUniform */
    INST_LIVESAFE = 1 << 5,    /* a fact about a function or parameter; see analysis/facts.h */
};

/* A pointer to an instruction stays good for the whole call, even after its removal. */
struct inst {
    struct inst *prev, *next;
    uint32_t *words;      /* the operand words; `lead` more come before them */
    struct use *operands; /* parallel to `words`, but may end after the last id */
    struct inst *type;    /* never NULL: without a result type, it is module->nothing */
    struct block *block;  /* NULL outside functions */
    struct use *uses;
    struct use *annotations;   /* the uses that only name or decorate it */
    struct synonyms *synonyms; /* see analysis/facts.h */
    struct inst *copy;         /* its counterpart during a clone, otherwise NULL */
    uint32_t id;               /* 0 without a result */
    uint32_t order;            /* rises through a block that is `ordered` */
    uint32_t typed_count;      /* instructions that have it as their result type */
    uint16_t op, word_count, operand_count;
    uint16_t plain_size; /* see type_is_plain */
    uint8_t lead, flags, section;
};

/* A block's place in the dominator tree; see analysis/dominance.h. */
struct dominance {
    struct block *parent; /* NULL if the block is unreachable */
    uint64_t enter, exit; /* it dominates the blocks whose `enter` lies in this range */
    uint64_t gap_end;     /* no other block's `enter` lies between `enter` and this */
};

/* The constructs around a block; a header is outside its own. See analysis/constructs.h. */
struct nest {
    struct block *header, *loop; /* the innermost construct, and the innermost loop */
    double runs;                 /* the product of the trip counts of those loops */
    uint32_t depth;
    bool in_continue;    /* in the continue construct of `loop` */
    bool under_continue; /* in that of any loop */
};

struct block {
    struct inst *label, *last;
    struct function *function;
    struct dominance dominance;
    struct nest nest;
    uint32_t size;         /* instructions, the label included */
    uint32_t mark, number; /* for traversals; see module_new_mark */
    uint32_t trips;        /* a fact: a loop header's estimated trip count, or 0 */
    bool dead;             /* a fact: the block never runs */
    bool ordered;
};

struct function {
    /* OpFunction and the parameters, as a block that dominates the entry block. */
    struct block signature;
    struct inst *end;
    struct module *module;
    double runs; /* see analysis/cost.h */
    uint32_t call_depth;
    bool has_dominance, has_constructs;
    bool opaque; /* holds words that we cannot read, so its control flow stays as it is */
    bool frozen; /* a terminator is among them, so all of it stays as it is */
};

/* What the capabilities allow. */
enum feature {
    FEATURE_KERNEL = 1 << 0, /* control flow need not be structured */
    FEATURE_INT8 = 1 << 1,
    FEATURE_INT16 = 1 << 2,
    FEATURE_FLOAT16 = 1 << 3,
    FEATURE_FLOAT_CONTROLS2 = 1 << 4,
    FEATURE_LINKAGE = 1 << 5,
    FEATURE_IMAGES = 1 << 6, /* no capability: the module declares an image or sampler type */
};

typedef LIST(struct inst *) inst_list;
typedef LIST(struct block *) block_list;

struct module {
    struct arena *arena;   /* lives as long as the module */
    struct arena *scratch; /* may be reset between steps */
    struct inst nothing;   /* closes the ring of instructions, and is the type of the untyped */
    struct inst *section_last[SECTION_COUNT];

    /* Every instruction ever placed, in blocks and elsewhere. They only grow, so that an index
     * can catch up from where it stopped. */
    inst_list body, globals;
    LIST(struct function *) functions;
    LIST(struct synonyms *) synonym_sets;

    struct {
        struct inst **slots;
        struct inst *bindings[3][2]; /* decorations that give each reserved binding number */
        uint32_t mask, count, scanned;
    } interned;

    /* See analysis/cost.h. */
    struct cost {
        double instructions;
        uint32_t nesting, call_depth, edits_when_measured;
        bool known;
    } cost;

    uint32_t version, generator, bound, schema;
    uint32_t word_count, inst_count, id_count, block_count, synonym_count;
    uint32_t edits;        /* instructions placed or removed so far */
    uint32_t first_new_id; /* of the running step */
    uint32_t features, last_mark;
    uint32_t
        workgroup_size; /* see workgroup_fixed_size: one more than that, or 0 until it is asked */
    bool big_endian;    /* as it was read */
    bool opaque;        /* holds words that we cannot read, so ids keep their numbers */
    bool defined;       /* a fact; see spvmut_settings */
};

/* Why a module was refused, or what the checker found. */
struct problem {
    char text[240];
};

/* Always returns false, so that a check can end with it. */
__attribute__((format(printf, 2, 3), cold)) bool problem_set(struct problem *problem,
                                                             const char *format, ...);

/* A number that no block's `mark` holds yet. */
static inline uint32_t module_new_mark(struct module *module)
{
    return ++module->last_mark;
}

static inline bool module_is_shader(const struct module *module)
{
    return !(module->features & FEATURE_KERNEL);
}

static inline struct inst *operand(const struct inst *inst, uint32_t index)
{
    return inst->operands[index].value;
}

static inline uint32_t use_index(const struct use *use)
{
    return (uint32_t)(use - use->user->operands);
}

static inline uint32_t inst_length(const struct inst *inst)
{
    return (uint32_t)inst->lead + inst->word_count;
}

static inline bool inst_is_removed(const struct inst *inst)
{
    return inst->flags & INST_REMOVED;
}

/* Whether the literal string that is all of an instruction's operands starts with `prefix`. */
static inline bool inst_string_starts(const struct inst *inst, const char *prefix)
{
    size_t length = strlen(prefix);
    return inst->word_count * sizeof(uint32_t) > length && !memcmp(inst->words, prefix, length);
}

static inline bool inst_string_is(const struct inst *inst, const char *text)
{
    return inst_string_starts(inst, text) && !((const char *)inst->words)[strlen(text)];
}

static inline struct module *block_module(const struct block *block)
{
    return block->function->module;
}

static inline struct inst *function_definition(const struct function *function)
{
    return function->signature.label;
}

/* The next block of the same function, in the order of the binary. */
static inline struct block *block_next(const struct block *block)
{
    for (struct inst *inst = block->last->next; inst != block->function->end; inst = inst->next)
        if (inst->op == SpvOpLabel)
            return inst->block;
    return NULL;
}

/* NULL for a function that is only declared. */
static inline struct block *function_entry(const struct function *function)
{
    return block_next(&function->signature);
}

static inline struct inst *inst_next_in_block(const struct inst *inst)
{
    return inst == inst->block->last ? NULL : inst->next;
}

/* The block's OpSelectionMerge or OpLoopMerge, if it has one. */
static inline struct inst *block_merge(const struct block *block)
{
    struct inst *merge = block->last->prev;
    return merge->op == SpvOpSelectionMerge || merge->op == SpvOpLoopMerge ? merge : NULL;
}

static inline bool block_is_loop_header(const struct block *block)
{
    return block->last->prev->op == SpvOpLoopMerge;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare. */
#define foreach_inst_in_module(name, module)                                                       \
    for (struct inst *name = (module)->nothing.next; name != &(module)->nothing; name = name->next)

#define foreach_function(name, module)                                                             \
    for (uint32_t name##_index = 0; name##_index < (module)->functions.count; name##_index++)      \
        for (struct function *name = (module)->functions.at[name##_index];                         \
             name && !inst_is_removed(function_definition(name)); name = NULL)

#define foreach_block(name, function)                                                              \
    for (struct block *name = function_entry(function); name; name = block_next(name))

#define foreach_inst(name, in_block)                                                               \
    for (struct inst *name = (in_block)->label; name; name = inst_next_in_block(name))

/* The id operands of an instruction. */
#define foreach_operand(name, inst)                                                                \
    for (struct use *name = (inst)->operands; name < (inst)->operands + (inst)->operand_count;     \
         name++)                                                                                   \
        if (name->value)

/* The body may unlink the use that it is given, but no other of the same value. */
#define foreach_use(name, value)                                                                   \
    for (struct use *name = (value)->uses, *name##_next; name && (name##_next = name->next, true); \
         name = name##_next)

#define foreach_annotation(name, value)                                                            \
    for (struct use *name = (value)->annotations; name; name = name->next)
/* NOLINTEND(bugprone-macro-parentheses) */
