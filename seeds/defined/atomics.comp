#version 450
// Atomics whose order does not matter.
// env: vulkan1.0
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) buffer Totals { uint sum, bits, highest; int lowest; };
layout(set = 0, binding = 1) readonly buffer Inputs { uint inputs[]; };

void main()
{
    uint value = inputs[gl_GlobalInvocationID.x];
    atomicAdd(sum, value * 3u);
    atomicXor(bits, ~value);
    if (value > 8u)
        atomicMax(highest, value);
    atomicMin(lowest, int(value) - inputs.length());
}
