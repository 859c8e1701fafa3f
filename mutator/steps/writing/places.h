/* Reads and assigns the places of a writer's scope. */
#pragma once

#include "mutator/steps/writing/writer.h"

/* Offers it to later statements of the scope. It must hold such a value already. */
static inline void place_add(struct writer *w, struct place place)
{
    list_push(w->module->scratch, &w->places, place);
}

static inline bool place_is_in_memory(const struct place *place)
{
    return place->home->type->op == SpvOpTypePointer;
}

static inline struct inst *place_type(const struct place *place)
{
    return place_is_in_memory(place) ? type_pointee(place->home->type) : place->home->type;
}

/* A new Function or Private variable that holds such a value. */
struct place write_variable(struct writer *w, struct inst *type, struct demand holds);

static inline struct inst *read_place(struct writer *w, const struct place *place)
{
    return place_is_in_memory(place) ? build_load(&w->b, place->home) : place->home;
}

/* Assigns all of it. */
static inline void write_place(struct writer *w, struct place *place, struct inst *value)
{
    if (place_is_in_memory(place))
        build_store(&w->b, place->home, value);
    else
        place->home = value;
}

/* How many members a type in that place is sure to have. */
uint32_t place_length_of(const struct place *place, const struct inst *type);
/* The type of the place or of a member at any depth, which is plain. */
struct inst *pick_part_type(struct writer *w, const struct place *place);
/* A pointer to some part of that type, for a place in memory. */
struct inst *write_pointer_into(struct writer *w, struct place place, struct inst *part);
/* Reads a part of some place that meets the demand; NULL, with nothing built, if none has one. */
struct inst *read_any_place(struct writer *w, struct inst *type, struct demand demand);

/* One operation of two values of a type, such as a reduction has. It is defined for any operands:
 * integers, or floats whose result need not be sure. */
struct inst *write_combined(struct writer *w, struct inst *old, struct inst *value);
/* Gives a part of one place a new value. False if all are read-only. */
bool write_assignment(struct writer *w);
/* Observes all that it holds, or of a large one some parts. */
void observe_place(struct writer *w, struct place place);
