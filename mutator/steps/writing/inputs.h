/* Values that a compiler cannot know, from a uniform buffer that writers add. */
#pragma once

#include "mutator/steps/writing/writer.h"

/* Whether the module has that buffer, or may get it. Changes nothing. */
bool inputs_find(struct writer *w);

/* For a demand with no range or bounds. Unless it is to be uniform, it may differ by invocation. */
struct inst *write_input(struct writer *w, struct inst *type, struct demand demand);
/* LocalInvocationIndex, in a compute shader; 0 in other stages. The scope knows its range. */
struct inst *write_invocation_index(struct writer *w);
