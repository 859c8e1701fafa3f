/* Facts as a marker:
 * "spvmut/1 facts seal=HEX defined trips=ID:N dead=ID,ID equal=ID,ID livesafe=ID,ID". */
#include "mutator/analysis/available.h"
#include "mutator/analysis/facts.h"
#include "mutator/ir/marker.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    SEAL_DIGITS = 16,
    SEAL_END = sizeof FACTS_MARKER - 1 + SEAL_DIGITS,
    MAX_MARKER_LENGTH = 65535, /* SPIR-V's limit for a string */
    MAX_FACT_LENGTH = 32,
};

/* Tools rewrite the generator and the bound without changing anything, so those are left out. */
static void compute_seal(struct binary binary, const char *marker, char digits[SEAL_DIGITS])
{
    const char *start = (const char *)(binary.words + HEADER_WORDS);
    const char *end = (const char *)(binary.words + binary.count);
    const char *rest = marker + SEAL_END;
    uint64_t hash = XXH3_64bits_withSeed(start, (size_t)(marker - start), binary.words[1]) ^
                    XXH3_64bits(rest, (size_t)(end - rest));
    for (int i = SEAL_DIGITS; i--; hash >>= 4)
        digits[i] = "0123456789abcdef"[hash & 15];
}

const char *facts_unseal(struct binary binary)
{
    const char *marker = marker_in_binary(binary, FACTS_MARKER);
    char digits[SEAL_DIGITS];
    if (!marker || strlen(marker) < SEAL_END)
        return NULL;
    compute_seal(binary, marker, digits);
    return memcmp(digits, marker + SEAL_END - SEAL_DIGITS, SEAL_DIGITS) ? NULL : marker + SEAL_END;
}

void facts_seal(struct binary binary)
{
    char *marker = marker_in_binary(binary, FACTS_MARKER);
    compute_seal(binary, marker, marker + SEAL_END - SEAL_DIGITS);
}

bool facts_say_defined(const char *facts)
{
    return facts && read_word(&facts, " defined") && (*facts == ' ' || !*facts);
}

/* A seal proves no validity, so each fact is checked as far as steps rely on its shape. */
static struct inst *read_id(const char **text, const struct id_table *ids)
{
    uint64_t id;
    return read_number(text, UINT32_MAX, &id) ? *id_table_slot(ids, (uint32_t)id) : NULL;
}

static struct block *read_block(const char **text, const struct id_table *ids)
{
    const struct inst *label = read_id(text, ids);
    return label && label->op == SpvOpLabel ? label->block : NULL;
}

static void read_equal(struct module *module, const char **text, const struct id_table *ids)
{
    struct inst *original = read_id(text, ids);
    while (original && value_is_plain(original) && read_word(text, ",")) {
        struct inst *copy = read_id(text, ids);
        if (copy && copy->type == original->type && value_is_plain(copy) && !copy->synonyms)
            facts_record_equal(module, original, copy);
    }
}

static void read_livesafe(const char **text, const struct id_table *ids)
{
    do {
        struct inst *inst = read_id(text, ids);
        if (inst && (inst->op == SpvOpFunction || inst->op == SpvOpFunctionParameter))
            inst->flags |= INST_LIVESAFE;
    } while (read_word(text, ","));
}

void facts_load(struct module *module, const struct id_table *ids, const char *facts)
{
    module->defined = facts_say_defined(facts);
    while (facts && *facts) {
        struct block *block;
        uint64_t trips;
        if (read_word(&facts, " equal=")) {
            read_equal(module, &facts, ids);
        } else if (read_word(&facts, " livesafe=")) {
            read_livesafe(&facts, ids);
        } else if (read_word(&facts, " dead=")) {
            do
                if ((block = read_block(&facts, ids)))
                    block->dead = true;
            while (read_word(&facts, ","));
        } else if (read_word(&facts, " trips=")) {
            if ((block = read_block(&facts, ids)) && read_word(&facts, ":") &&
                read_number(&facts, UINT32_MAX, &trips))
                block->trips = (uint32_t)trips;
        } else {
            facts++;
        }
    }
}

/* Text that stops growing at `limit`, with room for one more fact beyond it. */
struct writer {
    char *at, *limit;
    bool is_full;
};

static void write_number(struct writer *w, const char *before, uint32_t number)
{
    char *at = w->at;
    while (*before)
        *at++ = *before++;
    for (uint32_t rest = number; rest >= 10; rest /= 10)
        at++;
    w->is_full |= at >= w->limit;
    if (w->is_full)
        return;
    w->at = at + 1;
    do
        *at-- = (char)('0' + number % 10);
    while (number /= 10);
}

static void write_block_facts(struct writer *w, const struct module *module)
{
    const char *dead = " dead=";
    foreach_function (function, module) {
        foreach_block (block, function) {
            if (block->trips) {
                write_number(w, " trips=", block->label->id);
                write_number(w, ":", block->trips);
                dead = " dead=";
            }
            if (block->dead) {
                write_number(w, dead, block->label->id);
                dead = ",";
            }
        }
    }
}

static void write_synonyms(struct writer *w, const inst_list *members)
{
    char *start = w->at;
    uint32_t written = 0;
    for (uint32_t i = 0; i < members->count; i++)
        if (!inst_is_removed(members->at[i]))
            write_number(w, written++ ? "," : " equal=", members->at[i]->id);
    if (written < 2)
        w->at = start;
}

static void write_livesafe(struct writer *w, const struct module *module)
{
    uint32_t written = 0;
    foreach_function (function, module)
        foreach_inst (inst, &function->signature)
            if (inst->flags & INST_LIVESAFE)
                write_number(w, written++ ? "," : " livesafe=", inst->id);
}

bool facts_store(struct module *module, uint32_t max_words)
{
    static const char start[] = FACTS_MARKER "0000000000000000 defined";
    markers_remove(module, FACTS_MARKER);
    size_t start_length = module->defined ? sizeof start - 1 : SEAL_END;
    if (module->word_count + 2 + start_length / sizeof(uint32_t) > max_words)
        return false;
    size_t room = (size_t)(max_words - module->word_count - 1) * sizeof(uint32_t) - 1;
    size_t most = (size_t)facts_marker_words(module) * sizeof(uint32_t) * 2;
    room = room < most ? room : most;
    room = room < MAX_MARKER_LENGTH ? room : MAX_MARKER_LENGTH;

    char *text = memcpy(arena_alloc(module->scratch, room + MAX_FACT_LENGTH), start, start_length);
    struct writer w = {text + start_length, text + room, false};
    write_block_facts(&w, module);
    for (uint32_t i = 0; i < module->synonym_sets.count; i++)
        write_synonyms(&w, &module->synonym_sets.at[i]->members);
    write_livesafe(&w, module);
    if (w.at == text + SEAL_END)
        return false;
    inst_add_string(module, SpvOpSourceExtension, text, (size_t)(w.at - text));
    return true;
}
