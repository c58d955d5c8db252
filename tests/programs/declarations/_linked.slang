module _linked;

public interface IFilter {
    associatedtype Value : IInteger;
    static Value apply(int x);
}

public extern struct Filter : IFilter;
public extern static const int repeats;
public extern static const int offset = 5;

public int total() {
    int parts[repeats];
    for (int i = 0; i < repeats; ++i) parts[i] = Filter.apply(i).toInt();
    return parts[repeats - 1] + offset;
}

int hidden() { return 0; }
public struct Account {
    public int id;
    int balance;
}
