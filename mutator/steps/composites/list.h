/* This folder's part of mutator/steps/list.h. */
STEP("composites", "composite-construct", step_composite_construct)
STEP("composites", "composite-insert", step_composite_insert)
STEP("composites", "expand-vector-reduction", step_expand_vector_reduction)
STEP("composites", "make-lane-dynamic", step_make_lane_dynamic)
STEP("composites", "vector-shuffle", step_vector_shuffle)
STEP("composites", "wrap-in-vector", step_wrap_in_vector)
