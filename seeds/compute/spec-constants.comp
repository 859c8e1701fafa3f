#version 450
// Specialization constants as operands, lengths and the workgroup size.
// env: vulkan1.1spv1.4
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int count = 3;
layout(constant_id = 2) const bool doubled = true;
const int limit = doubled ? count * 2 : count - 1;
const ivec2 steps = ivec2(limit >> 1, -count);
layout(set = 0, binding = 0) buffer Data { int data[64]; };

void main()
{
    int window[count + 1];
    for (int i = 0; i <= count; i++)
        window[i] = data[i] * steps.x;
    data[8] = window[limit % count] + steps.y + int(gl_WorkGroupSize.x);
}
