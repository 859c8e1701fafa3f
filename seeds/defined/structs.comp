#version 450
// Nested structs and arrays, passed and copied whole.
// env: vulkan1.0
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { int data[64]; };

struct Pair { int key; ivec2 value; };
struct Table { Pair pairs[2]; bool swapped; };

Table order(Table table)
{
    if (table.pairs[0].key > table.pairs[1].key)
        table = Table(Pair[2](table.pairs[1], table.pairs[0]), true);
    return table;
}

void main()
{
    Pair first = Pair(data[0], ivec2(data[1], 4));
    Table table = order(Table(Pair[2](first, Pair(data[2], ivec2(-1))), false));
    data[4] = table.pairs[data[3] & 1].value.x;
    data[5] = table.swapped ? table.pairs[0].key : table.pairs[1].value.y;
}
