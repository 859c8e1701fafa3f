#version 450
// Non-semantic debug information.
// env: vulkan1.1
// glslang: -gV
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { int data[64]; };

int twice(int x) { return x + x; }

void main()
{
    int value = data[0];
    if (value > 2)
        value = twice(value);
    data[1] = value;
}
