/* Every step, as its family, its name, and the `struct step` that its file defines. A step that
 * undoes only one family's work is in that family's folder, though its own family is "shrink". */
/* clang-format off */
#include "mutator/steps/declarations/list.h"
#include "mutator/steps/hints/list.h"
#include "mutator/steps/constants/list.h"
#include "mutator/steps/values/list.h"
#include "mutator/steps/algebra/list.h"
#include "mutator/steps/composites/list.h"
#include "mutator/steps/memory/list.h"
#include "mutator/steps/control_flow/list.h"
#include "mutator/steps/loops/list.h"
#include "mutator/steps/structure/list.h"
#include "mutator/steps/functions/list.h"
#include "mutator/steps/donation/list.h"
#include "mutator/steps/lowerings/list.h"
#include "mutator/steps/shapes/list.h"
#include "mutator/steps/writing/list.h"
#include "mutator/steps/cooperation/list.h"
#include "mutator/steps/crossover/list.h"
#include "mutator/steps/shrink/list.h"
#include "mutator/steps/settings/list.h"
#include "mutator/steps/breaks/list.h"
/* clang-format on */
