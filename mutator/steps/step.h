/* What a step is, and the vocabulary that steps are written in. See docs/architecture.md. */
#pragma once

#include "mutator/analysis/available.h"
#include "mutator/analysis/cfg.h"
#include "mutator/analysis/cost.h"
#include "mutator/analysis/dominance.h"
#include "mutator/analysis/facts.h"
#include "mutator/ir/accesses.h"
#include "mutator/ir/constants.h"
#include "mutator/ir/decorations.h"
#include "mutator/ir/interface.h"
#include "mutator/ir/intern.h"
#include "mutator/steps/budget.h"
#include "mutator/steps/profile.h"
#include "mutator/steps/random.h"

enum level {
    LEVEL_EQUIVALENT,
    LEVEL_VALID,
    LEVEL_NEAR_VALID
};

enum effect {
    EFFECT_GROWS,      /* by the free amount of budget.h, or by what may_grow allows */
    EFFECT_KEEPS_SIZE, /* adds no word, id or fact, so it suits a module that is over budget */
    EFFECT_SHRINKS,
    EFFECT_SETTINGS, /* changes only the settings marker */
    EFFECT_BREAKS,   /* makes the module invalid, so it is the last edit of a call */
    EFFECT_COUNT,
};

enum scope {
    SCOPE_BODY,   /* the site is an instruction in a reachable block */
    SCOPE_GLOBAL, /* the site is an instruction outside blocks */
    SCOPE_MODULE, /* there is no site */
};

/* Another module to take code from. It is parsed only if a step asks for it. */
struct donor {
    const void *data;
    size_t size;
    struct module *module;
    bool is_parsed;
};

/* A step stands there as many times as its weight. */
typedef LIST(const struct listed_step *) step_choices;

struct step_context {
    struct module *module;
    const struct budget *budget;
    const struct profile *profile;
    struct donor *donor;
    const step_choices *statements; /* the steps that may write inside one another */
    uint64_t theme;                 /* not 0 in a new module, whose steps then share habits */
    const struct step *step;
    struct random random;
    struct growth granted; /* the most that may_grow has allowed this step */
    double runs;           /* the most that the code which it adds may run */
};

struct writer;

typedef bool inst_test(const struct inst *inst);

struct step {
    const char *summary;
    const char *covers; /* the spirv-fuzz transformations it stands for, separated by spaces */
    enum level level;
    enum effect effect;
    enum scope scope;
    uint32_t weight; /* among the steps of the same effect; for a statement, among statements */
    /* It makes an analysis start over, so a large module gets it less often in proportion. */
    bool is_costly;

    /* Which instructions to offer; NULL for all. It may depend only on the opcode and traits. */
    inst_test *sites;

    /* Checks, then edits. It returns false only if it has changed nothing. */
    bool (*apply)(struct step_context *cx, struct inst *site);
    /* For a statement; see writing/writer.h. */
    bool (*write)(struct writer *w);
};

struct listed_step {
    const char *family, *name;
    const struct step *step;
};

extern const struct listed_step step_list[];
extern const uint32_t step_count;

/* Asks the budget for more than the free amount, for code that runs as often as `site`. */
bool may_grow(struct step_context *cx, const struct block *site, struct growth growth);
/* The same for code that may run `repeats` times as often. */
bool may_grow_repeated(struct step_context *cx, const struct block *site, double repeats,
                       struct growth growth);

/* Lets the checker accept that much growth from the running step. */
void grant(struct step_context *cx, struct growth growth);

/* Whether there is room for growth that shrinking may fail to undo. It gets only the first part of
 * the budget, so that it cannot stall a chain. */
static inline bool may_grow_for_good(const struct step_context *cx)
{
    return 3 * budget_pressure(cx->budget, cx->module) < 1;
}

/* Whether the module has it, or the profile lets require() add it. */
static inline bool may_require(const struct step_context *cx, struct requirement requirement)
{
    return profile_allows(cx->profile, cx->module, requirement);
}

/* Never the module itself, though it may be a copy. NULL if it is no module, or a step has broken
 * it. Its facts are not loaded, and it need not be valid. */
struct module *step_donor(struct step_context *cx);

static inline uint32_t pick_below(struct step_context *cx, uint32_t count)
{
    return random_below(&cx->random, count);
}

static inline bool one_in(struct step_context *cx, uint32_t count)
{
    return pick_below(cx, count) == 0;
}

#define pick_from(cx, array) ((array)[pick_below(cx, COUNT_OF(array))])

/* An operand of `site` that accepts any equal value, and whose type passes the test, if any. */
struct use *pick_operand(struct step_context *cx, struct inst *site, inst_test *type_test);

/* A nearby available value of a plain type, or else a constant. */
struct inst *pick_value(struct step_context *cx, const struct builder *b, struct inst *type);
/* A nearby available Function variable of a plain type, or NULL. */
struct inst *pick_local_variable(struct step_context *cx, const struct builder *b);
/* An available synonym, or else the value itself. */
struct inst *pick_synonym(struct step_context *cx, const struct builder *b, struct inst *value);
/* Bits that are often an edge value of that width. */
uint64_t pick_integer(struct step_context *cx, uint32_t width);
struct inst *pick_constant(struct step_context *cx, struct inst *type);
/* A vector, matrix, array or struct with `member` at *index; NULL if that would be too large. */
struct inst *pick_composite_type(struct step_context *cx, struct inst *member, uint32_t *index);
/* Another array or struct type of the same shape. Some of its members may be twins too. */
struct inst *pick_twin_type(struct step_context *cx, const struct inst *type);
struct inst *pick_scalar_type(struct step_context *cx);
/* Builds a composite with `member` at `index`, and any values in its other places. */
struct inst *pick_composite_holding(struct step_context *cx, struct builder *b, struct inst *type,
                                    uint32_t index, struct inst *member);
/* Adds a Function or Private variable. */
struct inst *pick_new_variable(struct step_context *cx, struct builder *b, struct inst *type);
/* Moves a mask between two hints that exclude each other, and neither. Returns true. */
bool pick_other_hint(struct step_context *cx, uint32_t *mask, uint32_t one, uint32_t other);

struct known_condition {
    struct inst *value;
    bool truth;
};

/* Pick it before editing control flow: until the edit ends, dominance must not be asked. */
struct known_condition pick_known_condition(struct step_context *cx, const struct builder *b);
/* The operands of an OpBranchConditional that never goes to `untaken`. */
struct args known_branch(struct step_context *cx, struct known_condition condition,
                         struct inst *taken, struct inst *untaken);

/* Records that `synonym` equals the operand, and puts it in its place. Returns true. */
bool route_use(struct step_context *cx, struct use *use, struct inst *synonym);

/* Whether its result is used, and computing it another way gives exactly the same. */
bool can_recompute(const struct inst *inst);
/* Records that `synonym` follows and equals it, and moves the later uses there. Returns true. */
bool route_all_uses(struct step_context *cx, struct inst *inst, struct inst *synonym);

/* Site tests that several steps share, so that they share an index too. An inline function would
 * not: it has another address in each file. */
bool site_has_free_operands(const struct inst *inst);
bool site_is_phi(const struct inst *inst);
bool site_is_branch(const struct inst *inst);
bool site_is_conditional(const struct inst *inst);
bool site_is_selection_merge(const struct inst *inst);
bool site_is_function(const struct inst *inst);
bool site_is_call(const struct inst *inst);
bool site_is_store(const struct inst *inst);
bool site_is_lanewise(const struct inst *inst);
bool site_is_pure(const struct inst *inst);
bool site_is_loop_merge(const struct inst *inst);
bool site_ends_block(const struct inst *inst);
bool site_is_variable(const struct inst *inst);
bool site_is_access(const struct inst *inst);
bool site_is_access_chain(const struct inst *inst);
bool site_is_memory_write(const struct inst *inst);
bool site_is_name(const struct inst *inst);
bool site_is_plain_decoration(const struct inst *inst);
