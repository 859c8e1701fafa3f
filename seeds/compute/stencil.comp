#version 450
// Neighbouring counted loops over overlapping arrays.
// env: vulkan1.2
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { float data[64]; };

void main()
{
    float a[8], b[8];
    for (int i = 0; i < 8; i++)
        a[i] = data[i];
    for (int i = 0; i < 8; i++)
        b[i] = a[i] * 0.5;
    [[unroll]] for (int i = 6; i > 0; i -= 2) {
        a[i] = b[i - 1] + b[i + 1];
        data[i] = a[i];
    }
    for (int i = 0; i < 8; i++) {
        if (i < 2)
            data[16 + i] = a[i];
        if (data[32] > 0.0)
            data[24 + i] = b[i];
    }
}
