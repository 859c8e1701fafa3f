/* AFL++'s runtime takes each feature as an edge, through SanitizerCoverage's interface. */
#include "harnesses/feedback.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void __sanitizer_cov_trace_pc_guard_init(uint32_t *start, uint32_t *stop);
void __sanitizer_cov_trace_pc_guard(uint32_t *guard);
extern uint8_t *__afl_area_ptr;
extern uint32_t __afl_map_size;
/* NOLINTEND(bugprone-reserved-identifier) */

static uint32_t guards[FEEDBACK_FEATURES + FEEDBACK_TARGET_FEATURES];

/* Before main, where the driver tells the fork server how large the map is. */
__attribute__((constructor)) static void register_guards(void)
{
    __sanitizer_cov_trace_pc_guard_init(guards, guards + sizeof guards / sizeof *guards);
}

void feedback_hit(uint32_t feature)
{
    __sanitizer_cov_trace_pc_guard(&guards[feature]);
}

struct feedback_map feedback_map(uint32_t index)
{
    /* The first counter tells AFL++ that the run took place. */
    return (struct feedback_map){__afl_area_ptr + 1, index ? 0 : __afl_map_size - 1};
}
