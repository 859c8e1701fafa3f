/* Invocations run one after another, so what depends on their order is made unknown. */
#include "harnesses/interpreter/operations/pointers.h"

/* What it does to the old value and its operand, or OpNop if it replaces the value. */
static uint32_t update_of(uint32_t op)
{
    switch (op) {
    case SpvOpAtomicIIncrement:
    case SpvOpAtomicIAdd:
        return SpvOpIAdd;
    case SpvOpAtomicIDecrement:
    case SpvOpAtomicISub:
        return SpvOpISub;
    case SpvOpAtomicSMin:
        return GLSL(SMin);
    case SpvOpAtomicUMin:
        return GLSL(UMin);
    case SpvOpAtomicSMax:
        return GLSL(SMax);
    case SpvOpAtomicUMax:
        return GLSL(UMax);
    case SpvOpAtomicAnd:
        return SpvOpBitwiseAnd;
    case SpvOpAtomicOr:
        return SpvOpBitwiseOr;
    case SpvOpAtomicXor:
        return SpvOpBitwiseXor;
    case SpvOpAtomicFAddEXT:
        return SpvOpFAdd;
    case SpvOpAtomicFMinEXT:
        return GLSL(FMin);
    case SpvOpAtomicFMaxEXT:
        return GLSL(FMax);
    default:
        return op == SpvOpAtomicLoad ? op : SpvOpNop;
    }
}

static struct scalar new_value(struct machine *m, const struct type *type, const struct scalar *old)
{
    uint32_t op = m->current->op;
    if (op == SpvOpAtomicCompareExchange) {
        struct scalar matches = combine(m, SpvOpIEqual, type, old, argument(m, 5, 1));
        return choose(m, type, &matches, argument(m, 4, 1), old);
    }
    bool is_by_one = op == SpvOpAtomicIIncrement || op == SpvOpAtomicIDecrement;
    struct scalar operand = is_by_one ? exact(1) : *argument(m, 3, 1);
    return update_of(op) ? combine(m, update_of(op), type, old, &operand) : operand;
}

static void atomic(struct machine *m, const struct instruction *ins)
{
    const struct type *pointer = argument_type(m, 0);
    const struct type *type = pointer->element;
    require(m, pointer->op == SpvOpTypePointer && !is_own_storage(pointer->storage) &&
                   (type->op == SpvOpTypeInt || type->op == SpvOpTypeFloat));
    uint32_t bytes = scalar_bytes(type);
    uint32_t update = update_of(ins->op);
    struct place place = place_of(m, pointer->storage, argument(m, 0, 1));
    if (!place.region)
        stop(m, STATUS_UNDEFINED_BEHAVIOUR, "its atomic is out of bounds");
    bool depends_on_order =
        memory_note_atomic(m, place, bytes, update == SpvOpISub ? SpvOpIAdd : update);
    struct scalar old = region_peek(place.region, place.offset, bytes);
    old.cause = old.cause ? old.cause : ins->cause;
    enter_type(m, type, &old);
    if (!m->outcome.discarded && (ins->op != SpvOpAtomicLoad || depends_on_order)) {
        struct scalar value = ins->op == SpvOpAtomicLoad ? old : new_value(m, type, &old);
        memory_poke(m, place, bytes, depends_on_order ? unknown(m, value.bits) : value);
    }
    if (ins->op != SpvOpAtomicStore)
        *result(m, 1) = m->outcome.discarded         ? undefined(m)
                        : memory_is_contended(place) ? unknown(m, old.bits)
                                                     : old;
}

const struct rule atomic_rules[] = {
    RULE(atomic, RULE_ATOMIC, SpvOpAtomicLoad, SpvOpAtomicStore, SpvOpAtomicExchange,
         SpvOpAtomicCompareExchange, SpvOpAtomicIIncrement, SpvOpAtomicIDecrement, SpvOpAtomicIAdd,
         SpvOpAtomicISub, SpvOpAtomicSMin, SpvOpAtomicUMin, SpvOpAtomicSMax, SpvOpAtomicUMax,
         SpvOpAtomicAnd, SpvOpAtomicOr, SpvOpAtomicXor, SpvOpAtomicFAddEXT, SpvOpAtomicFMinEXT,
         SpvOpAtomicFMaxEXT),
    {0},
};
