/* What steps know and a compiler does not. Facts about blocks are fields of the block. A fact
 * goes when its instruction does. */
#pragma once

#include "mutator/ir/binary.h"

/* Plain values of one type that are equal wherever two of them are available. The first, the
 * original, is the one that the others were made from. Removed members linger until a look. */
struct synonyms {
    inst_list members;
};

/* For two that are equal wherever both are available. If `copy` is new in this step, it must come
 * after `original`. Otherwise the fact is dropped where it might make others false. */
void facts_record_equal(struct module *module, struct inst *original, struct inst *copy);

/* For a value that changes, and has not been removed. Its synonyms still equal each other. */
void facts_forget_value(struct module *module, struct inst *value);

/* The value itself, if it has no synonyms. */
struct inst *original_of(struct inst *value);
/* Whether other values still stand for this one. It is then kept even if unused, so that
 * shrinking can get back to it. */
bool value_is_stood_for(struct inst *value);
/* Whether it is a constant boolean or a synonym of one, and if so which. */
bool known_condition(struct inst *value, bool *truth);

/* A livesafe function returns and reaches no undefined behaviour, whatever floats and whatever
 * defined integers and booleans it is given, by value or in separate variables. The fact names its
 * parameters too, since one that is added later may need a certain value. It does not say that
 * the function keeps clear of global variables: steps may move things there. */
void facts_record_livesafe(struct function *function);
bool function_is_livesafe(const struct function *function);

/* An upper estimate of the words that the facts take as a marker. */
static inline uint32_t facts_marker_words(const struct module *module)
{
    return 16 + 3 * (module->synonym_count + module->block_count);
}

/* The facts marker's text after the seal, or NULL if there is none or the seal is broken. */
const char *facts_unseal(struct binary binary);
bool facts_say_defined(const char *facts);
void facts_load(struct module *module, const struct id_table *ids, const char *facts);
/* Replaces the facts marker, leaving out the facts that would take the module past max_words.
 * Returns whether there is one now, which facts_seal must then complete. */
bool facts_store(struct module *module, uint32_t max_words);
void facts_seal(struct binary binary);
