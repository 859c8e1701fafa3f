#include "mutator/ir/known_buffer.h"

/* clang-format off */
const uint32_t known_words[KNOWN_WORDS] = {
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
    16, 24, 31, 32, 63, 64, 100, 127, 128, 255, 256, 1000, 1024, 0x7fff, 0x8000, 0xffff,
    0x10000, 0x7fffffff, 0x80000000, 0x80000001, 0xffffffff, 0xfffffffe, 0xfffffffd, 0xfffffffc,
    0xffffff00, 0xffff0000, 0x55555555, 0xaaaaaaaa, 0x0f0f0f0f, 0x00ff00ff, 0x01010101, 0x9e3779b9,
    /* The floats 1, 2, 3, 4, 8, 10, 16, 255, 0.5, 0.25, 0.125, 0.75, 1.5, -1, -2 and -0.5. */
    0x3f800000, 0x40000000, 0x40400000, 0x40800000, 0x41000000, 0x41200000, 0x41800000, 0x437f0000,
    0x3f000000, 0x3e800000, 0x3e000000, 0x3f400000, 0x3fc00000, 0xbf800000, 0xc0000000, 0xbf000000,
};
/* clang-format on */
