// The address of a field or an element is a value like any other pointer.
struct Node
{
    int first;
    int second;
    int items[4];
}

[shader("compute")]
void follow(uniform Node** table, uniform Node* node, uniform int* result)
{
    result[0] = (*table)->second;
    result[1] = *(uint16_t*)&node->items[3];
    result[2] = (&node->items[1])[node->first];
    result[3] = int(uint64_t(&node->items[node->first]) - uint64_t(node));
    result[4] = &node->second == &node->first + node->first ? 1 : 0;
}
