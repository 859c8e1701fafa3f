/* For small modules that are written out as arrays of words. */
#pragma once

#include "mutator/ir/module.h"

enum {
    NAME_MAIN = 'm' | 'a' << 8 | 'i' << 16 | 'n' << 24
};

#define WORDS_OF(name, ...)                                                                        \
    (uint32_t)(1 + sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)) << SpvWordCountShift |    \
        SpvOp##name,                                                                               \
        __VA_ARGS__
#define WORD_OF(name) (1 << SpvWordCountShift | SpvOp##name)
