#version 450
// Returns from inside a selection and a loop.
// env: vulkan1.1spv1.4
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { int data[64]; };

int find(int wanted)
{
    if (wanted < 0)
        return -2;
    for (int i = 0; i < 6; i++)
        if ((data[i] & 3) == (wanted & 3))
            return i;
    return -1;
}

void main()
{
    int first = find(data[8]);
    data[10] = first;
    if (first == 0)
        return;
    data[11] = find(data[9] & 255);
}
