#include "harnesses/feedback.h"

__attribute__((section("__libfuzzer_extra_counters"),
               used)) static uint8_t counters[FEEDBACK_FEATURES + FEEDBACK_TARGET_FEATURES];

/* The linker's bounds of the counters of whatever was built with coverage and linked statically. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
__attribute__((weak)) extern uint8_t __start___sancov_cntrs[], __stop___sancov_cntrs[];

void feedback_hit(uint32_t feature)
{
    counters[feature] = 1;
}

struct feedback_map feedback_map(uint32_t index)
{
    size_t size = (uintptr_t)__stop___sancov_cntrs - (uintptr_t)__start___sancov_cntrs;
    return index ? (struct feedback_map){__start___sancov_cntrs, size}
                 : (struct feedback_map){counters, sizeof counters};
}
