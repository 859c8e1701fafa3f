/* State shared by the parts of the parser. */
#pragma once

#include "mutator/ir/binary.h"
#include "mutator/ir/inst.h"

/* Words of which any may be an id. */
struct opaque_words {
    const uint32_t *start, *end;
};

struct parser {
    struct module *module;
    struct problem *problem;
    struct id_table ids;
    LIST(struct opaque_words) opaque;
    struct function *function; /* the one being read */
    struct block *block;       /* the one being read, until its terminator */
    uint32_t foreign_count;    /* ids that are used, and so far not defined */
    uint32_t bad_id;           /* one that is out of bounds, if has_bad_id */
    enum section section;
    bool has_bad_id, has_unknown_opcode;
};

/* The instruction for an id. It is foreign until its definition fills it in. */
static inline struct inst *parser_inst(struct parser *p, uint32_t id)
{
    if (id == 0 || id >= p->module->bound) {
        p->has_bad_id = true;
        p->bad_id = id;
        id = 0;
    }
    struct inst **slot = id_table_slot(&p->ids, id);
    if (!*slot) {
        *slot = arena_array(p->module->arena, struct inst, 1);
        **slot = (struct inst){.id = id, .flags = INST_FOREIGN, .type = &p->module->nothing};
        p->foreign_count++;
    }
    return *slot;
}

static inline void parser_link(struct parser *p, struct inst *inst, uint32_t index)
{
    struct inst *value = parser_inst(p, inst->words[index]);
    use_link(&inst->operands[index], value, &value->uses);
}

/* Links the ids of a tail that is neither all ids nor all literals. */
bool parse_tail(struct parser *p, struct inst *inst, const struct op_shape *shape);
/* Gives an instruction its function and block. */
bool parse_in_function(struct parser *p, struct inst *inst, const struct op_shape *shape);
