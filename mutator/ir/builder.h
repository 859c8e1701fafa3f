/* A cursor that adds instructions, so that an edit reads like the code that it emits. */
#pragma once

#include "mutator/ir/inst.h"

struct builder {
    struct module *module;
    struct inst *after; /* the next instruction goes after this one, and takes its place here */
};

/* Whether code may go right before it (or before its merge instruction). */
bool inst_is_insertion_point(const struct inst *inst);

/* For a terminator, this is before its merge instruction. */
struct builder builder_before(struct inst *inst);
/* For a phi's operand, this is the end of the predecessor. */
struct builder builder_before_use(const struct use *use);
struct builder builder_after(struct inst *inst);

/* The block in which the operand is read: for a phi, the predecessor. */
struct block *use_block(const struct use *use);

struct inst *build_args(struct builder *b, SpvOp op, struct inst *type, struct args args);
#define build(b, op, type, ...) build_args(b, op, type, ARGS(__VA_ARGS__))

struct inst *build_extract(struct builder *b, struct inst *composite, uint32_t index);
struct inst *build_insert(struct builder *b, struct inst *composite, uint32_t index,
                          struct inst *member);
struct inst *build_load(struct builder *b, struct inst *pointer);
void build_store(struct builder *b, struct inst *pointer, struct inst *value);
/* Goes to the start of the function, wherever the cursor is. */
struct inst *build_local_variable(struct builder *b, struct inst *pointer_type);

/* Starts a block after the one that the cursor is in, and moves into it. */
struct block *build_block(struct builder *b);
/* Adds an empty function after the one that the cursor is in, and moves to its parameters. */
struct function *build_function(struct builder *b, struct inst *function_type);

bool can_add_private_variable(const struct module *module);
struct inst *add_private_variable(struct module *module, struct inst *type);
/* A global that the entry points list, if they must. Ask can_add_private_variable first. */
struct inst *add_listed_variable(struct module *module, SpvStorageClass storage, struct inst *type);
void add_decoration(struct module *module, struct inst *target, SpvDecoration decoration);
void add_literal_decoration(struct module *module, struct inst *target, SpvDecoration decoration,
                            uint32_t literal);

/* Finds or adds the OpExtInstImport. */
struct inst *import_set(struct module *module, const char *name);
