// The four nearest points to each query, from a tree that is walked with a stack.
// sum: 3989.8452
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

struct Stack<T, let N : int>
{
    T items[N];
    int count;

    [mutating]
    void push(T item)
    {
        items[count++] = item;
    }

    [mutating]
    T pop()
    {
        return items[--count];
    }

    property bool empty { get { return count == 0; } }
}

struct Node
{
    uint index;
    float bound;
}

struct Nearest
{
    float distances[4];

    float worst()
    {
        return distances[3];
    }

    [mutating]
    void insert(float distance)
    {
        for (int i = 0; i < 4; i++)
        {
            float kept = min(distances[i], distance);
            distance = max(distances[i], distance);
            distances[i] = kept;
        }
    }
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    float2 query = float2(id.x % 128, id.x / 128) / 128.0;
    Nearest nearest = { { 1e9, 1e9, 1e9, 1e9 } };
    Stack<Node, 16> stack = {};
    stack.push({ 1, 0.0 });
    while (!stack.empty)
    {
        let node = stack.pop();
        if (node.index >= 256 || node.bound > nearest.worst())
            continue;
        float2 point = float2(inputs[node.index * 3], inputs[node.index * node.index % 1021]);
        nearest.insert(distance(point, query));
        uint axis = firstbithigh(node.index) & 1;
        float side = query[axis] - point[axis];
        uint near = side > 0.0 ? 1 : 0;
        stack.push({ node.index * 2 + 1 - near, abs(side) });
        stack.push({ node.index * 2 + near, 0.0 });
    }
    result[id.x] = nearest.distances[0] + nearest.worst();
}
