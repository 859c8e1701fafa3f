/* Fission: one result of a loop gets a loop of its own, before the rest. Both need the counter, and
 * maybe more, so the new loop works on copies of the other variables that it writes. */
#include "mutator/steps/loops/accesses.h"
#include "mutator/steps/loops/loop_step.h"

enum part {
    FIRST = 1,
    SECOND = 2
};

struct fission {
    struct straight_loop straight;
    struct inst *result; /* a store, which stands for all to its place, or a value that escapes */
    uint8_t *parts;      /* for each instruction of the code, the loops that need it */
    inst_list copied;    /* variables */
};

static bool is_used_after(const struct loop *loop, const struct inst *inst)
{
    foreach_use (use, inst)
        if (!loop_has(loop, use->user->block))
            return true;
    return false;
}

static bool writes_to(const struct inst *inst, const struct inst *place)
{
    return inst->op == SpvOpStore && known_access(inst).place == place;
}

static bool is_result(const struct fission *f, const struct inst *inst)
{
    return inst == f->result ||
           (f->result->op == SpvOpStore && writes_to(inst, known_access(f->result).place));
}

static void need(const struct fission *f, const struct inst *inst, enum part part)
{
    inst_list code = f->straight.code;
    uint32_t index = code_index(code, inst);
    if (index == code.count || f->parts[index] & part)
        return;
    f->parts[index] |= (uint8_t)part;
    foreach_operand (use, inst)
        need(f, use->value, part);
    struct access access = known_access(inst);
    for (uint32_t i = 0; access.reads && i < code.count; i++)
        if (writes_to(code.at[i], access.place))
            need(f, code.at[i], part);
}

static bool divide(struct module *module, struct fission *f)
{
    inst_list code = f->straight.code;
    const struct loop *loop = &f->straight.loop;
    f->parts = arena_zeroed(module->scratch, uint8_t, code.count);
    need(f, operand(loop->test->last, 0), FIRST);
    need(f, operand(loop->test->last, 0), SECOND);
    for (uint32_t i = 0; i < code.count; i++)
        if (!code.at[i]->id || is_used_after(loop, code.at[i]))
            need(f, code.at[i], is_result(f, code.at[i]) ? FIRST : SECOND);

    for (uint32_t i = 0; i < code.count; i++) {
        struct inst *inst = code.at[i];
        if (is_result(f, inst) && f->parts[i] & SECOND)
            return false;
        if (is_result(f, inst) || inst->op != SpvOpStore || !(f->parts[i] & FIRST))
            continue;
        struct inst *place = known_access(inst).place;
        if (!place || !place->block || !type_pointee(place->type) ||
            !type_is_plain(type_pointee(place->type)))
            return false;
        if (code_index(f->copied, place) == f->copied.count)
            list_push(module->scratch, &f->copied, place);
    }
    return true;
}

static void distribute(struct module *module, const struct fission *f)
{
    const struct loop *loop = &f->straight.loop;
    inst_list code = f->straight.code;
    struct loop_copy copy =
        loop_copy_begin(loop, loop->blocks, loop->preheader, loop->preheader, loop->preheader);
    struct builder b = builder_before(loop->preheader->last);
    for (uint32_t i = 0; i < f->copied.count; i++) {
        struct inst *variable = f->copied.at[i];
        clone_as(&copy.cloner, variable, build_local_variable(&b, variable->type));
        copy_decorations(module, variable, variable->copy);
        build_store(&b, variable->copy, build_load(&b, variable));
    }
    struct inst **copies = arena_array(module->scratch, struct inst *, code.count);
    for (uint32_t i = 0; i < code.count; i++)
        copies[i] = code.at[i]->copy;
    loop_copy_end_as_loop(&copy, loop, loop->header->trips);
    inst_replace_uses(f->result, copies[code_index(code, f->result)]);
    for (uint32_t i = 0; i < code.count; i++) {
        if (!(f->parts[i] & FIRST))
            inst_remove(module, copies[i]);
        if (!(f->parts[i] & SECOND))
            inst_remove(module, code.at[i]);
    }
}

/* A pointer that was made before the loop would still lead to the variable, not to its copy. */
static bool reaches_copies(const struct fission *f)
{
    inst_list code = f->straight.code;
    for (uint32_t i = 0; i < code.count; i++) {
        if (code_index(f->copied, known_access(code.at[i]).place) == f->copied.count)
            continue;
        for (const struct inst *pointer = operand(code.at[i], 0); inst_is_access_chain(pointer);
             pointer = operand(pointer, 0))
            if (!loop_has(&f->straight.loop, pointer->block))
                return false;
    }
    return true;
}

static bool distribute_loop(struct step_context *cx, struct inst *site)
{
    struct fission f = {0};
    const struct loop *loop = &f.straight.loop;
    struct loop_survey survey;
    if (!straight_loop_find(site->block, &f.straight) || !loop_survey(loop, &survey))
        return false;
    inst_list results = {0};
    for (uint32_t i = 0; i < f.straight.code.count; i++) {
        struct inst *inst = f.straight.code.at[i];
        if (inst->op == SpvOpStore || (value_is_plain(inst) && is_used_after(loop, inst)))
            list_push(cx->module->scratch, &results, inst);
    }
    if (results.count < 2)
        return false;
    f.result = results.at[pick_below(cx, results.count)];
    if (!divide(cx->module, &f) || !reaches_copies(&f))
        return false;
    survey.phis += f.copied.count; /* a copied variable takes no more room than a value's phis */
    if (!may_copy_loop(cx, loop, &survey, loop->blocks, 1, 0))
        return false;

    distribute(cx->module, &f);
    region_edited(loop->preheader, loop->merge);
    return true;
}

const struct step step_distribute_loop = {
    .summary = "Moves independent work out of a loop, into a loop of its own with the same range.",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_is_loop_merge,
    .apply = distribute_loop,
};
