/* By induction over the trips: two counters are taken to be equal while the proof looks at how
 * each gets its next value. */
#include "mutator/steps/loops/ranges.h"

#include "mutator/analysis/facts.h"
#include "mutator/ir/types.h"

enum {
    MOST_LOOKS = 48,
    MOST_BEFORE = 32
};

struct proof {
    const struct straight_loop *loops[2];
    inst_list before;     /* what runs before the loops, the latest first */
    inst_list assumed[2]; /* pairs of phis or variables */
    uint32_t looks;
};

/* A value that one trip hands to the next. */
struct recurrence {
    struct inst *home, *start, *next;
};

/* What a variable holds before the code from `index` on has run. The variable itself stands for
 * what it held before all of that. NULL if it is not known. */
static struct inst *held_before(inst_list before, uint32_t index, struct inst *variable)
{
    for (; index < before.count; index++) {
        const struct inst *store = before.at[index];
        if (store->op != SpvOpStore || known_access(store).place != variable)
            continue;
        if (operand(store, 0) != variable)
            return NULL;
        struct inst *value = operand(store, 1);
        uint32_t loaded = code_index(before, value);
        if (value->op != SpvOpLoad || loaded <= index || loaded == before.count ||
            known_access(value).place != operand(value, 0))
            return original_of(value);
        variable = operand(value, 0);
        index = loaded;
    }
    return variable;
}

/* Whether the value changes from trip to trip by a phi or store. If so, and `home` is NULL, then
 * `next` is the same value by another name, or NULL if the change is not understood. */
static bool find_recurrence(const struct proof *proof, const struct straight_loop *straight,
                            struct inst *value, struct recurrence *found)
{
    *found = (struct recurrence){0};
    const struct loop *loop = &straight->loop;
    if (!loop_has(loop, value->block))
        return false;
    if (value->op == SpvOpPhi) {
        *found =
            (struct recurrence){value, original_of(phi_entry_from(value, loop->preheader)->value),
                                phi_entry_from(value, loop->latch)->value};
        return true;
    }
    struct inst *variable = known_access(value).place;
    uint32_t stores = 0;
    for (uint32_t i = 0; value->op == SpvOpLoad && i < straight->code.count; i++) {
        const struct inst *store = straight->code.at[i];
        if (store->op != SpvOpStore || known_access(store).place != variable)
            continue;
        *found = (struct recurrence){0};
        if (stores++ || operand(store, 0) != variable || operand(value, 0) != variable)
            break;
        found->next = operand(store, 1);
        if (i > code_index(straight->code, value))
            *found =
                (struct recurrence){variable, held_before(proof->before, 0, variable), found->next};
    }
    return stores > 0;
}

static bool are_equal(struct proof *proof, struct inst *a, struct inst *b);

static bool recur_alike(struct proof *proof, struct recurrence a, struct recurrence b)
{
    for (uint32_t i = 0; i < proof->assumed[0].count; i++)
        if (proof->assumed[0].at[i] == a.home && proof->assumed[1].at[i] == b.home)
            return true;
    struct arena *scratch = block_module(proof->loops[0]->loop.header)->scratch;
    list_push(scratch, &proof->assumed[0], a.home);
    list_push(scratch, &proof->assumed[1], b.home);
    return a.start && a.start == b.start && a.start->op != SpvOpUndef &&
           are_equal(proof, a.next, b.next);
}

/* The same operation on floats may round another way each time. */
static bool is_exact(const struct inst *inst)
{
    return inst->op != SpvOpUndef && !(inst->flags & INST_DECORATED) &&
           (type_is_made_of(inst->type, SpvOpTypeInt) ||
            type_is_made_of(inst->type, SpvOpTypeBool) || inst_is_access_chain(inst));
}

/* Whether `a` of the first loop equals `b` of the second on every trip. */
static bool are_equal(struct proof *proof, struct inst *a, struct inst *b)
{
    if (!a || !b || ++proof->looks > MOST_LOOKS || a->type != b->type)
        return false;
    if (!loop_has(&proof->loops[0]->loop, a->block) || !loop_has(&proof->loops[1]->loop, b->block))
        return original_of(a) == original_of(b) && a->op != SpvOpUndef;
    if (!is_exact(a) || !is_exact(b))
        return false;
    struct recurrence left;
    struct recurrence right;
    bool left_recurs = find_recurrence(proof, proof->loops[0], a, &left);
    bool right_recurs = find_recurrence(proof, proof->loops[1], b, &right);
    if (left_recurs && !left.home)
        return are_equal(proof, left.next, b);
    if (right_recurs && !right.home)
        return are_equal(proof, a, right.next);
    if (left_recurs || right_recurs)
        return left_recurs && right_recurs && recur_alike(proof, left, right);

    bool equal = a->op == b->op && a->word_count == b->word_count;
    for (uint32_t i = 0; equal && i < a->word_count; i++)
        equal = i < a->operand_count && operand(a, i)
                    ? i < b->operand_count && are_equal(proof, operand(a, i), operand(b, i))
                    : a->words[i] == b->words[i];
    return equal;
}

bool loops_have_equal_ranges(const struct straight_loop *first, inst_list between,
                             const struct straight_loop *second)
{
    struct arena *scratch = block_module(first->loop.header)->scratch;
    struct proof proof = {{first, second}};
    for (uint32_t i = between.count; i--;)
        list_push(scratch, &proof.before, between.at[i]);
    struct access access;
    struct inst *inst = first->loop.preheader->last;
    for (uint32_t i = 0; i < MOST_BEFORE && inst->op != SpvOpLabel && access_of(inst, &access);
         i++, inst = inst->prev)
        list_push(scratch, &proof.before, inst);

    const struct inst *left = first->loop.test->last;
    const struct inst *right = second->loop.test->last;
    return (operand(left, 1) == first->loop.merge->label) ==
               (operand(right, 1) == second->loop.merge->label) &&
           are_equal(&proof, operand(left, 0), operand(right, 0));
}
