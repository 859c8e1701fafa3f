/* Both take twice as much after a try that works, and half as much after one that does not. */
#include "cli/reduce/shrink.h"

#include "cli/reduce/cuts.h"
#include "cli/reduce/parsed.h"
#include "harnesses/support/files.h"

enum {
    MOST_AT_ONCE = 1024,
    MOST_MISSES = 24,
};

static uint32_t adapt(uint32_t amount, bool has_worked)
{
    return has_worked ? amount * (amount < MOST_AT_ONCE ? 2 : 1) : (amount + 1) / 2;
}

bool shrink_by_steps(struct reduction *r, const char *level)
{
    struct spvmut *mutator = must(spvmut_create(&(struct spvmut_options){
        .level = level, .budget = "bytes=33554432,ids=4000000,blocks=1000000"}));
    const struct words *best = &r->question.test.module;
    bool has_shrunk = false;
    uint32_t steps = 16;
    for (uint64_t seed = r->probe.questions, misses = 0;
         misses < MOST_MISSES && !probe_is_over(&r->probe); seed++) {
        struct spvmut_bytes smaller;
        bool has_worked = !spvmut_shrink(mutator, best->at, best->count * sizeof *best->at, steps,
                                         seed, &smaller) &&
                          reduction_try(r, (struct words){(uint32_t *)smaller.data,
                                                          smaller.size / sizeof *best->at});
        misses = has_worked ? 0 : misses + 1;
        steps = adapt(steps, has_worked);
        has_shrunk |= has_worked;
    }
    spvmut_destroy(mutator);
    return has_shrunk;
}

/* From the most telling down. Only a cut that lowers it is tried, so that cutting ends. */
struct measure {
    uint64_t instructions, code, words, computed_operands, magnitudes;
};

static struct measure measure(struct module *module)
{
    struct measure measure = {module->inst_count, .words = module->word_count};
    foreach_inst_in_module (inst, module) {
        measure.code += inst->block != NULL;
        measure.magnitudes += inst->op == SpvOpUnreachable || cut_makes_plain(inst);
        measure.magnitudes += cut_hint_of(inst) && *cut_hint_of(inst);
        foreach_operand (use, inst)
            measure.computed_operands += use->value->block != NULL;
        for (uint32_t i = 0; cut_lowers_literals(inst) && i < inst->word_count; i++)
            measure.magnitudes += inst->words[i];
    }
    return measure;
}

static bool is_lower(struct measure a, struct measure b)
{
    return a.instructions != b.instructions             ? a.instructions < b.instructions
           : a.code != b.code                           ? a.code < b.code
           : a.words != b.words                         ? a.words < b.words
           : a.computed_operands != b.computed_operands ? a.computed_operands < b.computed_operands
                                                        : a.magnitudes < b.magnitudes;
}

/* It goes backwards, so that an instruction's users are gone before its own turn. */
struct sweep {
    const struct cut *cut;
    uint32_t variant;
    uint32_t passed; /* instructions from the end */
    uint32_t amount;
    bool has_shrunk;
};

/* Returns false at the module's start. */
static bool sweep_on(struct reduction *r, struct parsed *parsed, struct sweep *sweep)
{
    struct module *module = parsed_load(parsed, r->question.test.module);
    if (!module)
        return false;
    struct measure before = measure(module);
    inst_list sites = {0};
    for (struct inst *inst = module->nothing.prev; inst != &module->nothing; inst = inst->prev)
        list_push(module->arena, &sites, inst);
    uint32_t at = sweep->passed;
    uint32_t made = 0;
    uint32_t end = at;
    for (; at < sites.count && made < sweep->amount; at++) {
        if (!inst_is_removed(sites.at[at]) &&
            sweep->cut->apply(module, sites.at[at], sweep->variant)) {
            made++;
            end = at + 1;
        }
    }
    if (!made)
        return false;
    bool has_worked = is_lower(measure(module), before) && reduction_try(r, parsed_emit(module));
    if (has_worked || made == 1)
        sweep->passed = end;
    for (uint32_t i = 0; has_worked && i < end; i++)
        sweep->passed -= inst_is_removed(sites.at[i]);
    sweep->amount = adapt(made, has_worked);
    sweep->has_shrunk |= has_worked;
    return true;
}

/* For what does not parse, which may well be what crashes a validator. */
static bool shrink_by_words(struct reduction *r)
{
    const struct words *best = &r->question.test.module;
    uint32_t *words = must(calloc(best->count + 1, sizeof *words));
    bool has_shrunk = false;
    uint32_t amount = 1;
    for (size_t at = HEADER_WORDS; at < best->count && !probe_is_over(&r->probe);) {
        size_t end = at;
        for (uint32_t i = 0; i < amount && end < best->count; i++)
            end += best->at[end] >> SpvWordCountShift ? best->at[end] >> SpvWordCountShift : 1;
        end = end < best->count ? end : best->count;
        memcpy(words, best->at, at * sizeof *words);
        memcpy(words + at, best->at + end, (best->count - end) * sizeof *words);
        bool has_worked = reduction_try(r, (struct words){words, best->count - (end - at)});
        at = !has_worked && amount == 1 ? end : at;
        amount = adapt(amount, has_worked);
        has_shrunk |= has_worked;
    }
    free(words);
    return has_shrunk;
}

bool shrink_by_cuts(struct reduction *r)
{
    struct parsed parsed = {0};
    bool has_shrunk = !parsed_load(&parsed, r->question.test.module) && shrink_by_words(r);
    for (const struct cut *cut = cuts; cut->apply; cut++) {
        for (uint32_t variant = 0; variant < cut->variants; variant++) {
            struct sweep sweep = {cut, variant, .amount = 1};
            while (!probe_is_over(&r->probe) && sweep_on(r, &parsed, &sweep))
                continue;
            has_shrunk |= sweep.has_shrunk;
        }
    }
    parsed_free(&parsed);
    return has_shrunk;
}
