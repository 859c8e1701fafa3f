#include "mutator/steps/values/exact_operations.h"

enum {
    NEARBY = 24,
    MOST_LINKS = 8
};

static bool are_equal(const struct inst *a, const struct inst *b)
{
    return a == b || (a->synonyms && a->synonyms == b->synonyms);
}

static bool lists_members(const struct inst *inst)
{
    return (inst->op == SpvOpCompositeConstruct || inst->op == SpvOpConstantComposite) &&
           inst->word_count == type_member_count(inst->type);
}

/* What an extraction finds, through the constructions and insertions that made its composite. */
static struct inst *extracted_member(const struct inst *site)
{
    struct inst *value = operand(site, 0);
    uint32_t at = 1;
    for (uint32_t links = 0; at < site->word_count && links < MOST_LINKS; links++) {
        uint32_t index = site->words[at];
        struct builder b = builder_after(site->prev);
        if (value->flags & INST_DECORATED || !value_is_available(value, &b))
            return NULL;
        if (lists_members(value) && index < value->word_count) {
            value = operand(value, index);
            at++;
        } else if (value->op == SpvOpCompositeInsert && value->word_count == 3) {
            at += value->words[2] == index;
            value = operand(value, value->words[2] != index);
        } else {
            value = original_of(value);
        }
    }
    return at == site->word_count ? value : NULL;
}

/* The composite whose members a construction puts back in their places. */
static struct inst *reassembled(const struct inst *site)
{
    struct builder b = builder_after(site->prev);
    struct inst *whole = NULL;
    foreach_operand (use, site) {
        const struct inst *part =
            use->value->op == SpvOpCompositeExtract ? use->value : original_of(use->value);
        if (part->op != SpvOpCompositeExtract || part->word_count != 2 ||
            part->words[1] != use_index(use) || part->flags & INST_DECORATED ||
            !value_is_available(part, &b) || (whole && !are_equal(whole, operand(part, 0))))
            return NULL;
        whole = operand(part, 0);
    }
    return whole;
}

static bool computes_the_same(const struct inst *other, const struct inst *site)
{
    if (other->op != site->op || other->type != site->type ||
        other->word_count != site->word_count || other->flags & INST_DECORATED)
        return false;
    for (uint32_t i = 0; i < site->word_count; i++)
        if (i < site->operand_count && operand(site, i)
                ? !are_equal(operand(site, i), operand(other, i))
                : site->words[i] != other->words[i])
            return false;
    return true;
}

static struct inst *find_equal(const struct inst *site)
{
    struct inst *equal = site->op == SpvOpCompositeExtract ? extracted_member(site)
                         : lists_members(site)             ? reassembled(site)
                                                           : NULL;
    struct inst *other = site->prev;
    for (uint32_t i = 0; !equal && other && i < NEARBY; i++, other = previous_available(other))
        if (computes_the_same(other, site))
            equal = other;
    return equal;
}

/* Only a value with no synonyms joins a set. What it equals is available wherever it is, so the
 * fact then holds for the whole set. */
static bool derive_synonym(struct step_context *cx, struct inst *site)
{
    if (site->synonyms || !operation_is_repeatable(site))
        return false;
    struct inst *equal = find_equal(site);
    struct builder b = builder_after(site->prev);
    if (!equal || equal->type != site->type || !value_is_plain(equal) || equal->op == SpvOpUndef ||
        !value_is_available(equal, &b) || !use_accepts(site->uses, equal))
        return false;
    facts_record_equal(cx->module, equal, site);
    use_replace(site->uses, equal);
    return true;
}

const struct step step_derive_synonym = {
    .summary = "Finds that a result equals a member, a whole or an earlier result, and uses that.",
    .covers = "compute_data_synonym_fact_closure",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_is_pure,
    .apply = derive_synonym,
};
