/* What OpExpectKHR and OpAssumeTrueKHR need. */
#pragma once

#include "mutator/steps/step.h"

#define EXPECT_ASSUME                                                                              \
    ((struct requirement){SpvCapabilityExpectAssumeKHR, UINT32_MAX, "SPV_KHR_expect_assume"})
