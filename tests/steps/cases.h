/* What the tests of steps share: pieces of assembly, checked mutation, and tables of cases. */
#pragma once

#include "tests/support.h"

enum {
    SEEDS = 48
};

/* Declarations. */
#define LOCAL_POINTER "%local = OpTypePointer Function %uint\n"
#define GLOBAL_POINTER "%global = OpTypePointer Private %uint\n"
#define GLOBAL GLOBAL_POINTER "%v = OpVariable %global Private\n"
#define PRIVATE_PAIR(name)                                                                         \
    "%pair = OpTypeArray %uint %2u\n%pair_ptr = OpTypePointer Private %pair\n" name                \
    " = OpVariable %pair_ptr Private\n"
#define UNARY_TYPE "%unary = OpTypeFunction %uint %uint\n"

/* Functions and constructs. Each piece of code that they take ends with its own terminator. */
#define CALLEE(body)                                                                               \
    "%f = OpFunction %void None %void_fn\n%f_entry = OpLabel\n" body "\nOpFunctionEnd"
#define UNARY(body)                                                                                \
    "%f = OpFunction %uint None %unary\n%p = OpFunctionParameter %uint\n%f_entry = OpLabel\n" body \
    "\nOpFunctionEnd"
#define SELECTION(condition, then)                                                                 \
    "OpSelectionMerge %fi None\nOpBranchConditional " condition                                    \
    " %then %fi\n%then = OpLabel\n" then "\n%fi = OpLabel\n"
#define LOOP_OF(body, latch)                                                                       \
    "OpBranch %header\n%header = OpLabel\nOpLoopMerge %end %latch None\nOpBranch %body\n"          \
    "%body = OpLabel\n" body "\n%latch = OpLabel\n" latch "\n%end = OpLabel\n"

#define BARRIER "OpControlBarrier %2u %2u %0u\n"
#define COMPUTE(size)                                                                              \
    "OpEntryPoint GLCompute %main \"main\"\nOpExecutionMode %main LocalSize " size " 1 1\n"

/* For what shader() cannot say. The module has Shader, %void, %void_fn, %uint and %main. */
struct module_text {
    uint32_t minor_version;
    const char *capabilities;
    const char *addressing; /* Logical by default */
    const char *header;     /* entry points, modes and decorations */
    const char *declarations;
    const char *body; /* main's code, after its first label; it gets a final OpReturn */
    const char *functions;
};

/* Fails the test unless the module is valid. */
struct spvmut_bytes module_from(struct module_text text);
const char *joined(const char *first, const char *second);
struct inst *first_with_op(struct module *module, SpvOp op);

/* "shrink" stands for those of its steps that keep the meaning. */
struct spvmut *mutator_for(const char *only, const char *steps);
struct spvmut *one_step(const char *only);

/* Each of these asserts that every mutant is valid and refines the module. Only `after` lets a
 * mutant need a later Vulkan than the module does. */
struct spvmut_bytes after(struct spvmut *mutator, struct spvmut_bytes module, uint64_t seed);
struct spvmut_bytes shrunk(struct spvmut_bytes module);
/* Whether there is a mutant for this seed. */
bool try_step(struct spvmut *mutator, struct spvmut_bytes module, uint64_t seed,
              struct spvmut_bytes *mutant);
/* Whether there is one for any seed. */
bool applies(struct spvmut *mutator, struct spvmut_bytes module);
void assert_declines(struct spvmut *mutator, struct spvmut_bytes module);

enum how_often {
    WITH_SOME_SEED,
    WITH_EVERY_SEED
};

/* Every seed gives a mutant, and the number of `op` changes by `change`. With SpvOpNop, no seed
 * gives one. */
void assert_changes(struct spvmut *mutator, struct spvmut_bytes module, SpvOp op, int change,
                    enum how_often how_often);

/* One step on a shader(), as for assert_changes WITH_SOME_SEED. */
struct shader_case {
    const char *name, *step;
    const char *declarations, *body, *functions;
    SpvOp op;
    int change;
};

void shader_case_holds(void **state);

/* Runs `test` with each row as its state. A row begins with its name. Returns how many failed. */
#define run_rows(rows, test) run_each_row(#rows, rows, COUNT_OF(rows), sizeof *(rows), test)
int run_each_row(const char *group, const void *rows, size_t count, size_t row_size,
                 CMUnitTestFunction test);
