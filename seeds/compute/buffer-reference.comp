#version 450
// A linked list through physical pointers.
// env: vulkan1.2
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 1) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) buffer Node { Node next; int value; };
layout(push_constant) uniform Start { Node head; int length; };

void main()
{
    Node node = head;
    int sum = 0;
    for (int i = 0; i < length; i++) {
        sum += node.value;
        node = node.next;
    }
    head.value = sum;
}
