import _linked;

struct Secret {
    private int code;
    public int open; // error E30601
}
extension Secret { int reveal() { return code; } }

public Secret leak(); // error E30604
private int global; // error E30603

int use(Secret secret, Account account) {
    int sum = secret.code; // error E30600
    sum += account.balance; // error E30600
    return sum + account.id + hidden(); // error E30600
}
