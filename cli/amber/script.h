/* What the parts of the Amber reader share. Each command is carried out as it is read. */
#pragma once

#include "cli/subject.h"

enum {
    MAX_SCRIPT_BUFFER_BYTES = 64 << 20
};

/* Rows of scalars, with padding after each column. */
struct data_type {
    uint32_t bytes, rows, columns, column_bytes;
    bool is_float, is_signed;
};

struct named_buffer {
    const char *name;
    struct data_type type;
    uint8_t *bytes;
    bool *undefined;
    uint32_t size;
};

struct shader {
    const char *name;
    const char *env; /* its TARGET_ENV, or "" */
    struct test_case test;
};

struct bound_buffer {
    struct buffer place; /* without contents */
    struct named_buffer *contents;
};

struct pipeline {
    const char *name;
    const struct shader *shader;
    struct program_options options;
    struct words optimized; /* by SHADER_OPTIMIZATION, if it has that */
    LIST(struct bound_buffer) buffers;
    uint32_t subgroup_size;
};

/* Each item starts with its name. */
typedef LIST(void *) name_list;

struct script {
    const char *path;
    const char *at;
    uint32_t line;
    struct arena arena;
    name_list shaders, buffers, pipelines;
    struct panel *driver;
    bool is_dry; /* on a first pass, so that a wrong script gets no verdict */
    bool has_stopped;
    uint64_t fuel, buffer_bytes;
    uint32_t expectations;
    int status;
    struct message reason; /* for the first expectation that did not hold */
};

/* The next word of the line, or "" at its end. */
const char *next_word(struct script *script);
/* Whether the next word is this one, which it then skips. */
bool take(struct script *script, const char *word);
void take_required(struct script *script, const char *word);
uint32_t take_number(struct script *script);
bool at_line_end(struct script *script);
void end_line(struct script *script);
/* Skips empty lines. False at the end of the script. */
bool find_word(struct script *script);
/* Whether END is next, on any line. Refuses the end of the script. */
bool take_end(struct script *script);
/* The lines up to the next that starts with END. */
const char *take_block(struct script *script);
/* The item that the next word names. */
void *take_named(struct script *script, const name_list *list, const char *kind);
/* A zeroed item, named by the next word. */
void *declare_named(struct script *script, name_list *list, size_t size);

__attribute__((format(printf, 2, 3), noreturn)) void script_refuse(const struct script *script,
                                                                   const char *pattern, ...);
__attribute__((noreturn)) void script_lacks(const struct script *script, const char *feature);
/* Keeps the first failure, or else the first inconclusive result. */
__attribute__((format(printf, 3, 4))) void script_conclude(struct script *script, int status,
                                                           const char *pattern, ...);

void script_spend(struct script *script, uint64_t fuel);

double take_real(struct script *script);
struct data_type take_data_type(struct script *script);
uint64_t take_value(struct script *script, const struct data_type *type);
/* Where the scalar with this number is. */
uint64_t value_offset(const struct data_type *type, uint64_t index);

void read_shader(struct script *script);
void read_optimization(struct script *script, struct pipeline *pipeline);
void read_buffer(struct script *script);
void read_copy(struct script *script);
void read_pipeline(struct script *script);
void read_derived_pipeline(struct script *script);
void read_run(struct script *script);
void read_expectation(struct script *script);
