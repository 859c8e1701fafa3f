#include "harnesses/oracles/validator.h"

#include "harnesses/finding.h"
#include "harnesses/support/files.h"
#include "mutator/ir/marker.h"
#include "mutator/mutator.h"

#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

bool validator_input_is_broken(struct words module, struct message *rule)
{
    const char *marker =
        marker_in_binary((struct binary){module.at, (uint32_t)module.count}, BROKEN_MARKER);
    const char *name = marker ? strstr(marker, " rule=") : NULL;
    name = name ? name + strlen(" rule=") : "";
    snprintf(rule->text, sizeof rule->text, "%.*s", (int)strcspn(name, " "), name);
    return marker;
}

struct verdict verdict_invalid_accepted(const char *rule)
{
    struct verdict verdict = {.kind = "invalid-accepted", .is_conclusive = true};
    struct spvmut_step_info step;
    for (size_t i = 0; spvmut_describe_step(i, &step); i++) {
        if (strcmp(step.name, rule) != 0)
            continue;
        snprintf(verdict.symptom.text, sizeof verdict.symptom.text, "%s", rule);
        snprintf(verdict.detail.text, sizeof verdict.detail.text,
                 "the validator accepts the work of %s: %s", rule, step.summary);
        return verdict;
    }
    return inconclusive("this release has no step '%.80s'", rule);
}

static uint64_t hash_of(struct words module)
{
    return XXH3_64bits(module.at, module.count * sizeof *module.at);
}

/* The base is marked with its environment first, since that decides which rules hold. The mutant
 * is empty if there is none. */
static struct test_case derive(struct spvmut *mutator, const struct test_case *base, uint64_t seed)
{
    struct spvmut_bytes bytes;
    if (spvmut_write_settings(mutator, base->module.at, base->module.count * sizeof(uint32_t),
                              &base->settings, &bytes) ||
        spvmut_mutate(mutator, bytes.data, bytes.size, SIZE_MAX, seed, &bytes))
        return (struct test_case){0};
    struct test_case mutant = test_case_read(bytes.data, bytes.size);
    memcpy(mutant.settings.env, base->settings.env, sizeof mutant.settings.env);
    return mutant;
}

struct validator_case derive_broken_twin(const struct test_case *input)
{
    static struct spvmut *breaker;
    if (!breaker)
        breaker = spvmut_create(&(struct spvmut_options){
            .only = "break-layout,break-types,break-dominance,break-structure,break-decorations,"
                    "break-interfaces,break-vulkan",
            .skip = spvmut_options_from_environment().skip,
            .budget = "bytes=4000000,ids=1000000,blocks=100000"});
    if (!breaker) /* every rule is skipped */
        return (struct validator_case){0};
    struct validator_case twin = {.test = derive(breaker, input, hash_of(input->module))};
    twin.rule = spvmut_applied_step(breaker, 0);
    return twin;
}

struct validator_case judge_broken_twin(const struct test_case *input)
{
    struct validator_case twin = derive_broken_twin(input);
    twin.verdict.is_conclusive = twin.test.module.count;
    if (twin.verdict.is_conclusive &&
        validate(twin.test.module, twin.test.settings.env, "", &twin.verdict.detail))
        twin.verdict = verdict_invalid_accepted(twin.rule);
    return twin;
}

/* That the validator accepts an input does not make it valid, and steps could bring its fault to
 * light. So only a module with its author's sealed promise is a base; any other gives just a seed.
 */
struct validator_case derive_valid_mutant(const struct test_case *input)
{
    static struct spvmut *mutator;
    if (!mutator)
        mutator = must(spvmut_create(&(struct spvmut_options){.steps = "24", .skip = "settings"}));
    uint64_t seed = hash_of(input->module);
    if (input->settings.defined && strstr(input->settings.env, "vulkan"))
        return (struct validator_case){.test = derive(mutator, input, seed)};
    struct spvmut_bytes bytes;
    if (spvmut_generate(mutator, SIZE_MAX, seed, &bytes))
        return (struct validator_case){0};
    struct test_case test = test_case_read(bytes.data, bytes.size);
    if (!*test.settings.env)
        snprintf(test.settings.env, sizeof test.settings.env, "vulkan1.3");
    return (struct validator_case){.test = test};
}

struct validator_case judge_valid_mutant(const struct test_case *input)
{
    struct validator_case mutant = derive_valid_mutant(input);
    struct verdict *verdict = &mutant.verdict;
    verdict->is_conclusive = mutant.test.module.count;
    if (verdict->is_conclusive &&
        !validate(mutant.test.module, mutant.test.settings.env, "", &verdict->detail)) {
        verdict->kind = "valid-refused";
        verdict->symptom = verdict->detail;
        strip_numbers(verdict->symptom.text);
    }
    return mutant;
}

static struct verdict round_trip_failed(const char *tool, const struct message *why)
{
    struct verdict verdict = {.kind = "round-trip", .is_conclusive = true};
    snprintf(verdict.detail.text, sizeof verdict.detail.text, "%s refuses it: %.400s", tool,
             why->text);
    verdict.symptom = verdict.detail;
    /* The assembler quotes the module's own text. */
    verdict.symptom.text[strcspn(verdict.symptom.text, "'\"")] = '\0';
    strip_numbers(verdict.symptom.text);
    return verdict;
}

/* The header is left out: the assembler is told the version, and makes up the rest. */
static struct verdict compare_instructions(struct words before, struct words after)
{
    struct verdict verdict = {.is_conclusive = true};
    size_t at = HEADER_WORDS;
    for (size_t length; at < before.count; at += length) {
        length = before.at[at] >> SpvWordCountShift;
        if (at + length > after.count ||
            memcmp(before.at + at, after.at + at, length * sizeof(uint32_t)) != 0)
            break;
    }
    if (at == before.count && at == after.count)
        return verdict;
    const char *op = at < before.count ? op_name(before.at[at] & SpvOpCodeMask) : "the end";
    verdict.kind = "round-trip";
    snprintf(verdict.symptom.text, sizeof verdict.symptom.text, "%s changes", op);
    snprintf(verdict.detail.text, sizeof verdict.detail.text, "%s changes, at word %zu", op, at);
    return verdict;
}

struct verdict judge_round_trip(struct words module)
{
    if (!literals_are_padded_well(module))
        return inconclusive("a literal has stray bits, which text cannot hold");
    struct message why;
    char *text = disassemble(module, &why);
    if (!text)
        return round_trip_failed("spirv-dis", &why);
    size_t line;
    struct words again = {0};
    struct verdict verdict = assemble(text, &again, &line, &why)
                                 ? compare_instructions(module, again)
                                 : round_trip_failed("spirv-as", &why);
    free(again.at);
    free(text);
    return verdict;
}
