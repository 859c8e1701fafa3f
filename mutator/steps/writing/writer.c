#include "mutator/steps/writing/writer.h"

#include "mutator/analysis/uniformity.h"
#include "mutator/edit/blocks.h"
#include "mutator/steps/memory/workgroup.h"
#include "mutator/steps/stretch.h"
#include "mutator/steps/writing/expressions.h"
#include "mutator/steps/writing/inputs.h"
#include "mutator/steps/writing/places.h"
#include "mutator/steps/writing/results.h"

enum {
    LEAST_SHARE = 64,    /* words */
    SLACK_WORDS = 640,   /* for finishing what is begun when the share runs out */
    CLOSING_WORDS = 320, /* more of that, for each construct or function that is open */
    USUAL_SLACK_DIVISOR = 8,
    WORDS_PER_ID = 3, /* at least */
    MOST_INVOCATIONS = 256,
    MOST_STATEMENT_DEPTH = 4,
    STATEMENT_TRIES = 4,
    NEARBY = 24,
    MOST_TAKEN = 4,
};

static struct habits pick_habits(struct step_context *cx)
{
    /* Half of a generated module's steps share theirs. */
    struct random random = {random_bits(&cx->random)};
    if (cx->theme && one_in(cx, 2))
        random.state = cx->theme;
    static const uint8_t constants[] = {2, 4, 4, 6, 6, 6, 7, 8};
    static const uint8_t composites[] = {0, 0, 0, 1, 1, 2, 4, 7};
    static const uint8_t repetitions[] = {1, 2, 4, 6};
    uint64_t bits = random_bits(&random);
    return (struct habits){.operations = cx->theme ? cx->theme : random_bits(&random),
                           .kinds = pick_kinds(cx),
                           .constants = constants[bits % 8],
                           .composites = composites[bits >> 3 & 7],
                           .vectors = (uint8_t)(bits >> 6 & 7),
                           .repetitions = repetitions[bits >> 19 & 3],
                           .specializes = !(bits >> 9 & 7),
                           .relaxes = !(bits >> 12 & 15),
                           .forbids_contraction = !(bits >> 16 & 7)};
}

struct inst *writer_remember(struct writer *w, struct inst *value, struct demand known)
{
    known.is_uniform |= writer_is_alone(w);
    if (type_is_integer_or_logical(value->type))
        known.top = known.grain = 0;
    list_push(w->module->scratch, &w->values, ((struct scoped_value){value, known}));
    return value;
}

/* They tie the new code to the old. */
static void take_nearby_values(struct writer *w)
{
    struct inst *inst = w->b.after;
    for (uint32_t i = 0; inst && i < NEARBY && w->values.count < MOST_TAKEN; i++) {
        if (stretch_can_carry(inst) && inst->op != SpvOpUndef &&
            (inst->op == SpvOpPhi || one_in(w->cx, 3)))
            writer_remember(w, inst,
                            any_value(type_is_integer_or_logical(inst->type) &&
                                      value_may_decide_branch(inst, w->site->block)));
        inst = previous_available(inst);
    }
}

static bool start_at(struct writer *w, struct step_context *cx, struct inst *site)
{
    struct module *module = cx->module;
    *w = (struct writer){.cx = cx,
                         .module = module,
                         .at.repeats = 1,
                         .site = site,
                         .entry = module_only_entry_point(module),
                         .start = {module->word_count, module->bound, module->block_count}};
    return w->entry && module_is_shader(module) && !module->opaque && !site->block->dead &&
           inst_is_insertion_point(site) && interfaces_are_short(module);
}

bool writer_open_for_values(struct writer *w, struct step_context *cx, struct inst *site)
{
    if (!start_at(w, cx, site))
        return false;
    w->invocations = 1;
    w->word_limit = w->module->word_count + LEAST_SHARE;
    if (!writer_may_grow(w, 1, (struct growth){0}))
        return false;
    w->lacks_inputs = cx->profile->keeps_demands || !inputs_find(w);
    w->b = builder_before(site);
    w->habits = pick_habits(cx);
    w->habits.specializes &= !cx->profile->keeps_demands;
    take_nearby_values(w);
    return true;
}

bool writer_open(struct writer *w, struct step_context *cx, struct inst *site)
{
    struct module *module = cx->module;
    if (!start_at(w, cx, site) || cx->profile->keeps_demands)
        return false;
    w->invocations = writer_is_in_compute(w) ? workgroup_fixed_size(module) : 1;
    uint32_t share = (uint32_t)LEAST_SHARE << pick_below(cx, 4);
    w->word_limit = module->word_count + share;
    if (!w->invocations || w->invocations > MOST_INVOCATIONS ||
        !writer_may_grow(w, 1, (struct growth){0}) || !inputs_find(w) || !writer_find_results(w))
        return false;
    w->b = builder_before(site);
    w->habits = pick_habits(cx);
    take_nearby_values(w);
    return true;
}

double writer_runs(const struct writer *w)
{
    return block_runs(w->site->block) * w->at.repeats * w->invocations;
}

bool writer_may_grow(struct writer *w, double repeats, struct growth growth)
{
    const struct module *module = w->module;
    if (growth.blocks && !growth.calls &&
        (w->at.is_straight || (!w->head && !w->at.calls && !can_split_before(w->site))))
        return false;
    uint32_t open = w->at.nesting + growth.nesting + w->at.calls + growth.calls;
    uint32_t planned = growth.words + (writer_has_room(w) ? w->word_limit - module->word_count : 0);
    uint32_t slack = SLACK_WORDS + open * CLOSING_WORDS;
    /* Statements that are still open have been granted blocks that they have not started yet. */
    uint32_t started = module->block_count - w->start.blocks;
    uint32_t unstarted = w->cx->granted.blocks > started ? w->cx->granted.blocks - started : 0;
    /* The scheduler shrinks a module that has too many bytes, so those need no room for the worst
     * case, which would keep loops out of small modules. */
    struct growth more = {.words = planned + slack / USUAL_SLACK_DIVISOR,
                          .ids = growth.ids + (planned + slack) / WORDS_PER_ID,
                          .blocks = growth.blocks + unstarted + (growth.blocks && !w->head),
                          .nesting = w->at.nesting + growth.nesting,
                          .calls = w->at.calls + growth.calls};
    if (!may_grow_repeated(w->cx, w->site->block, w->at.repeats * repeats, more))
        return false;
    /* The budget counts from now, and the checker from the start of the step. */
    grant(w->cx, (struct growth){planned + slack + module->word_count - w->start.words,
                                 more.ids + module->bound - w->start.ids, more.blocks + started});
    w->word_limit += growth.words;
    return true;
}

void writer_make_room(struct writer *w, uint32_t words)
{
    writer_may_grow(w, 1, (struct growth){.words = w->at.statements ? words / 3 : words});
}

struct inst *writer_new_label(struct writer *w)
{
    return inst_create(w->module, SpvOpLabel, NULL, NO_ARGS);
}

struct block *writer_block(struct writer *w)
{
    if (!w->head && w->b.after->block == w->site->block) {
        w->head = split_before(w->site);
        inst_remove(w->module, w->head->last);
        w->b.after = w->head->last;
    }
    return w->b.after->block;
}

struct block *writer_end_block(struct writer *w, SpvOp op, struct args args)
{
    struct block *block = writer_block(w);
    build_args(&w->b, op, NULL, args);
    return block;
}

struct block *writer_start_block(struct writer *w, struct inst *label)
{
    struct block *previous = w->b.after->block;
    struct block *block = block_create(previous->function, label);
    inst_place_after(w->module, label, previous->last, block);
    w->b.after = label;
    return block;
}

void writer_close(struct writer *w)
{
    if (!w->head)
        return;
    writer_end_block(w, SpvOpBranch, ARGS(ID(w->site->block->label)));
    region_edited(w->head, w->site->block);
}

static bool write_statement(struct writer *w)
{
    const step_choices *statements = w->cx->statements;
    if (w->places.count && !one_in(w->cx, 3) && write_assignment(w))
        return true;
    if (w->at.statements < MOST_STATEMENT_DEPTH && statements->count)
        return statements->at[pick_below(w->cx, statements->count)]->step->write(w);
    return write_computation(w);
}

void write_jumping_statements(struct writer *w, uint32_t count)
{
    w->at.statements++;
    for (uint32_t misses = 0; count && misses < STATEMENT_TRIES && writer_has_room(w);) {
        bool is_written = write_statement(w);
        count -= is_written;
        misses += !is_written;
    }
    w->at.statements--;
}

void write_statements(struct writer *w, uint32_t count)
{
    struct exits exits = w->at.exits;
    w->at.exits = (struct exits){0};
    write_jumping_statements(w, count);
    w->at.exits = exits;
}

bool apply_statement(struct step_context *cx, struct inst *site)
{
    struct writer w;
    if (!writer_open(&w, cx, site) || !cx->step->write(&w))
        return false;
    writer_close(&w);
    return true;
}
