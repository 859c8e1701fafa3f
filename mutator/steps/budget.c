#include "mutator/steps/budget.h"

#include "mutator/analysis/cost.h"
#include "mutator/analysis/facts.h"
#include "mutator/ir/marker.h"

const struct budget default_budget = {
    .bytes = 65536,
    .ids = 16384,
    .blocks = 1024,
    .nesting = 32,
    .calls = 16,
    .cost = 50000000,
    .fuel = 1000000,
};

/* The maxima for ids and nesting are SPIR-V's universal limits. */
static const struct bound {
    const char *key;
    size_t offset;
    uint32_t most;
} bounds[] = {
    {"bytes=", offsetof(struct budget, bytes), SPVMUT_MAX_MODULE_BYTES},
    {"ids=", offsetof(struct budget, ids), 4194303},
    {"blocks=", offsetof(struct budget, blocks), UINT32_MAX},
    {"nesting=", offsetof(struct budget, nesting), 1023},
    {"calls=", offsetof(struct budget, calls), UINT32_MAX},
    {"cost=", offsetof(struct budget, cost), UINT32_MAX},
    {"fuel=", offsetof(struct budget, fuel), UINT32_MAX},
};

bool budget_parse(struct budget *budget, const char *text, struct problem *problem)
{
    while (*text) {
        const struct bound *bound = bounds;
        while (bound < bounds + COUNT_OF(bounds) && !read_word(&text, bound->key))
            bound++;
        if (bound == bounds + COUNT_OF(bounds))
            return problem_set(problem,
                               "the budget cannot have '%.40s' (it takes bytes=N, ids=N, blocks=N, "
                               "nesting=N, calls=N, cost=N and fuel=N, separated by commas)",
                               text);
        uint64_t value;
        if (!read_number(&text, bound->most, &value) || (*text && !read_word(&text, ",")))
            return problem_set(problem, "the budget's %s takes a whole number up to %u", bound->key,
                               bound->most);
        *(uint32_t *)((char *)budget + bound->offset) = (uint32_t)value;
    }
    return true;
}

static uint64_t bytes_with_facts(const struct module *module, uint32_t more_words)
{
    return ((uint64_t)module->word_count + facts_marker_words(module) + more_words) *
           sizeof(uint32_t);
}

static double larger(double a, double b)
{
    return a > b ? a : b;
}

struct problem budget_text(const struct budget *budget)
{
    struct problem text;
    problem_set(&text, "bytes=%u,ids=%u,blocks=%u,nesting=%u,calls=%u,cost=%u,fuel=%u",
                budget->bytes, budget->ids, budget->blocks, budget->nesting, budget->calls,
                budget->cost, budget->fuel);
    return text;
}

double budget_pressure(const struct budget *budget, const struct module *module)
{
    double bytes = (double)bytes_with_facts(module, FREE_WORDS) / (budget->bytes + 1.0);
    double ids = (module->bound + (double)FREE_IDS) / (budget->ids + 1.0);
    double blocks = module->block_count / (budget->blocks + 1.0);
    return larger(bytes, larger(ids, blocks));
}

bool budget_has_room(const struct budget *budget, struct module *module, struct growth growth)
{
    if (bytes_with_facts(module, FREE_WORDS + growth.words) > budget->bytes ||
        (uint64_t)module->bound + FREE_IDS + growth.ids > budget->ids ||
        (uint64_t)module->block_count + growth.blocks > budget->blocks)
        return false;
    const struct cost *cost = cost_of(module);
    return cost->instructions <= budget->cost && cost->nesting <= budget->nesting &&
           cost->call_depth <= budget->calls;
}

bool budget_has_room_at(const struct budget *budget, const struct block *site, double runs,
                        struct growth growth)
{
    double instructions = FREE_WORDS + (double)growth.words; /* each has at least a word */
    return cost_of(block_module(site))->instructions + instructions * runs <= budget->cost &&
           nest_of(site)->depth + growth.nesting <= budget->nesting &&
           site->function->call_depth + growth.calls <= budget->calls;
}
