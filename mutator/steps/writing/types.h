/* The types that a writer uses. */
#pragma once

#include "mutator/steps/writing/writer.h"

/* KIND_COUNT unless it is a plain scalar. */
enum scalar_kind kind_of(const struct inst *scalar);
uint32_t kind_width(enum scalar_kind kind);
/* The kinds that the module has capabilities for, and now and then one more. */
uint16_t pick_kinds(struct step_context *cx);

/* One of `kinds` that the writer uses; KIND_COUNT if there is none. */
enum scalar_kind pick_kind(struct writer *w, uint32_t kinds);
/* For a kind that the writer uses. Adds its capability. */
struct inst *type_of_kind(struct writer *w, enum scalar_kind kind);
/* A scalar, vector or matrix. */
struct inst *type_of_shape(struct writer *w, enum scalar_kind kind, uint32_t rows,
                           uint32_t columns);

/* A scalar or a vector, of one of `kinds`. */
struct inst *pick_numeric_type(struct writer *w, uint32_t kinds);
/* Any small plain type; often one that the scope has values of. */
struct inst *pick_type(struct writer *w);
/* A plain composite with `member` somewhere in it; NULL if that would be large. */
struct inst *pick_type_holding(struct writer *w, struct inst *member);

/* Whether `part` is the type, or that of a member at any depth. */
bool type_holds(const struct inst *type, const struct inst *part);
/* The index of a member that holds `part`, which is not the type itself. */
uint32_t pick_member_holding(struct writer *w, const struct inst *type, const struct inst *part);
