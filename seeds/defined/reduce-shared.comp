#version 450
// A tree reduction in shared memory, with barriers.
// env: vulkan1.1
layout(local_size_x = 8) in;
layout(set = 0, binding = 0) buffer Data { uint data[64]; };
shared uint partial[8];

void main()
{
    uint id = gl_LocalInvocationID.x;
    partial[id] = data[id];
    barrier();
    for (uint stride = 4u; stride > 0u; stride >>= 1) {
        if (id < stride)
            partial[id] += partial[id + stride];
        barrier();
    }
    data[8u + id] = partial[0] - id;
}
