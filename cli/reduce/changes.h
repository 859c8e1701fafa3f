/* What a tool did to a reduced module, in words that leave out what is chance. */
#pragma once

#include "harnesses/targets/spirv_tools.h"

#define MOVED_CODE "moved code"
#define ONLY_PLUMBING "loads and stores"

/* As in "Div, Negate". Unless the tool keeps ids, every operation counts as changed. */
struct message describe_changes(struct words before, struct words after, bool keeps_ids);
/* Those whose results nothing uses, since the others only feed them; if there is none, all. */
struct message describe_last_operations(struct words words);
