/* Memory for statements to work on, and ways to find a part of it. */
#pragma once

#include "mutator/steps/writing/expressions.h"
#include "mutator/steps/writing/places.h"
#include "mutator/steps/writing/results.h"

/* Asks for words that a statement needs whatever its share, and for code that runs seldom enough
 * to move aggregates. Nested statements get no larger share for it. */
bool storage_may_write(struct writer *w, uint32_t words);

/* A small plain array or struct, often nested. */
struct inst *storage_pick_aggregate(struct writer *w);
/* A Function or Private variable. The initializer may be NULL. */
struct inst *storage_new_variable(struct writer *w, struct inst *type, struct inst *initializer);
/* A variable or the invocation's own shared memory, of a plain type, and filled. */
struct place storage_new_place(struct writer *w, struct inst *type, struct demand holds);
/* Often a place of the scope with such a part; otherwise a new aggregate, which may have none. */
struct place storage_pick_place(struct writer *w, inst_test *part_test, bool must_be_writable);

/* The type of the place, or of a member at any depth, that passes the test. It may miss one, and
 * then returns NULL. Changes nothing. */
struct inst *storage_pick_part(struct writer *w, struct place place, inst_test *test);
/* `member` is the type that the index leads to. */
struct inst *storage_point_to(struct writer *w, struct inst *base, struct inst *index,
                              struct inst *member);

static inline struct inst *storage_point_to_member(struct writer *w, struct inst *base,
                                                   uint32_t index)
{
    return storage_point_to(w, base, constant_uint32(w->module, index),
                            type_member(type_pointee(base->type), index));
}

/* The same memory, or a part of it, through another pointer. */
static inline struct place storage_seen_through(struct place place, struct inst *pointer)
{
    place.home = pointer;
    return place;
}

/* Stores a new value in the whole of a place of a plain type. */
void storage_fill(struct writer *w, struct place place);

/* Whether nothing has taken the cursor from the site's block, so that analyses still hold. */
static inline bool storage_is_at_site(const struct writer *w)
{
    return !w->head && w->b.after->block == w->site->block;
}

/* Whether to use what needs it: if the module has it, and otherwise seldom, since a capability
 * rules devices out. A generated module decides once for all its steps. */
bool storage_wants(struct writer *w, struct requirement requirement);
