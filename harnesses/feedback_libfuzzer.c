#include "harnesses/feedback.h"

__attribute__((section("__libfuzzer_extra_counters"),
               used)) static uint8_t counters[FEEDBACK_FEATURES + FEEDBACK_TARGET_FEATURES];

void feedback_hit(uint32_t feature)
{
    counters[feature] = 1;
}
