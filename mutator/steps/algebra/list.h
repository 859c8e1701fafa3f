/* This folder's part of mutator/steps/list.h. */
STEP("algebra", "apply-identity", step_apply_identity)
STEP("algebra", "carrying-arithmetic", step_carrying_arithmetic)
STEP("algebra", "expand-linear-algebra", step_expand_linear_algebra)
STEP("algebra", "narrow-integers", step_narrow_integers)
STEP("algebra", "route-through-equation", step_route_through_equation)
STEP("algebra", "split-integers", step_split_integers)
STEP("algebra", "widen-integers", step_widen_integers)
