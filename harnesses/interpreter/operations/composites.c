/* Instructions that move scalars and compute nothing. */
#include "harnesses/interpreter/operations/rules.h"
#include "harnesses/interpreter/real_functions.h"

static void copy(struct machine *m, const struct instruction *ins)
{
    uint32_t size = ins->result.size;
    copy_scalars(result(m, size), argument(m, 0, size), size);
}

static void construct(struct machine *m, const struct instruction *ins)
{
    struct scalar *to = result(m, ins->result.size);
    uint32_t room = ins->result.size;
    for (uint32_t i = 0; i < ins->count; i++) {
        uint32_t size = ins->operands[i]->size;
        require(m, size <= room);
        copy_scalars(to, argument(m, i, size), size);
        to += size;
        room -= size;
    }
    require(m, !room);
}

/* The first scalar of the part that the literals from word `first` name. */
static uint64_t locate(struct machine *m, const struct type *type, uint32_t first, uint32_t size)
{
    uint64_t start = 0;
    for (uint32_t i = first; i < m->current->count; i++) {
        uint32_t index = m->current->words[i];
        require(m, type_is_composite(type) && index < type->count);
        start += member_first(type, index);
        type = member_type(type, index);
    }
    require(m, type->size == size);
    return start;
}

static void extract(struct machine *m, const struct instruction *ins)
{
    const struct type *type = argument_type(m, 0);
    uint32_t size = ins->result.size;
    copy_scalars(result(m, size), argument(m, 0, type->size) + locate(m, type, 1, size), size);
}

static void insert(struct machine *m, const struct instruction *ins)
{
    uint32_t size = argument_type(m, 0)->size;
    struct scalar *whole = result(m, ins->result.size);
    copy_scalars(whole, argument(m, 1, ins->result.size), ins->result.size);
    copy_scalars(whole + locate(m, ins->result.type, 2, size), argument(m, 0, size), size);
}

static void shuffle(struct machine *m, const struct instruction *ins)
{
    uint32_t sizes[] = {argument_type(m, 0)->size, argument_type(m, 1)->size};
    struct scalar *lanes = result(m, ins->count - 2);
    for (uint32_t i = 0; i + 2 < ins->count; i++) {
        uint32_t lane = ins->words[i + 2];
        require(m, lane == UINT32_MAX || lane < sizes[0] + sizes[1]);
        lanes[i] = lane == UINT32_MAX ? undefined(m)
                   : lane < sizes[0]  ? argument(m, 0, sizes[0])[lane]
                                      : argument(m, 1, sizes[1])[lane - sizes[0]];
    }
}

static void dynamic_lane(struct machine *m, const struct instruction *ins)
{
    bool inserts = ins->op == SpvOpVectorInsertDynamic;
    uint32_t size = argument_type(m, 0)->size;
    const struct scalar *vector = argument(m, 0, size);
    uint64_t lane = decide(m, argument(m, 1 + inserts, 1), "its index is in doubt");
    struct scalar *results = result(m, inserts ? size : 1);
    if (lane >= size) {
        fill_scalars(results, misbehave(m, "its index is out of range"), ins->result.size);
    } else if (inserts) {
        copy_scalars(results, vector, size);
        results[lane] = *argument(m, 1, 1);
    } else {
        *results = vector[lane];
    }
}

static void transpose(struct machine *m, const struct instruction *ins)
{
    const struct type *type = ins->result.type;
    require(m, type->op == SpvOpTypeMatrix);
    const struct scalar *from = argument(m, 0, type->size);
    uint32_t rows = type->element->count;
    for (uint32_t i = 0; i < type->size; i++)
        result(m, type->size)[i] = from[i % rows * type->count + i / rows];
}

struct scalar choose(struct machine *m, const struct type *type, const struct scalar *condition,
                     const struct scalar *a, const struct scalar *b)
{
    const struct scalar *chosen = condition->bits ? a : b;
    const struct scalar *other = condition->bits ? b : a;
    if (condition->certainty == VALUE_EXACT)
        return *chosen;
    bool are_same = type->op != SpvOpTypePointer && a->bits == b->bits &&
                    a->certainty <= VALUE_BOUNDED && b->certainty <= VALUE_BOUNDED;
    if (condition->certainty != VALUE_UNDEFINED && type_is_float(type)) {
        struct float_mode mode = float_mode_of(m, type);
        return scalar_of(&mode, real_either(&mode, real_of(&mode, chosen), real_of(&mode, other)));
    }
    /* It keeps the rest, so that a lenient run can still use a pointer. */
    struct scalar value = *chosen;
    value.certainty =
        condition->certainty == VALUE_UNDEFINED && !are_same ? VALUE_UNDEFINED : VALUE_UNKNOWN;
    value.cause = condition->cause;
    return value;
}

static void select_value(struct machine *m, const struct instruction *ins)
{
    uint32_t size = ins->result.size;
    bool is_one = argument_type(m, 0)->size == 1;
    const struct scalar *conditions = argument(m, 0, is_one ? 1 : size);
    const struct scalar *a = argument(m, 1, size);
    const struct scalar *b = argument(m, 2, size);
    for (uint32_t i = 0; i < size; i++)
        result(m, size)[i] =
            choose(m, type_at(ins->result.type, i), &conditions[is_one ? 0 : i], &a[i], &b[i]);
}

const struct rule composite_rules[] = {
    RULE(copy, 0, SpvOpCopyObject, SpvOpCopyLogical, SpvOpExpectKHR),
    RULE(construct, 0, SpvOpCompositeConstruct, SpvOpSampledImage),
    RULE(extract, 0, SpvOpCompositeExtract),
    RULE(insert, 0, SpvOpCompositeInsert),
    RULE(shuffle, 0, SpvOpVectorShuffle),
    RULE(dynamic_lane, 0, SpvOpVectorExtractDynamic, SpvOpVectorInsertDynamic),
    RULE(transpose, 0, SpvOpTranspose),
    RULE(select_value, 0, SpvOpSelect),
    {0},
};
