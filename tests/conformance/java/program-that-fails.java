import java.util.Scanner;

public class Main {
    public static void main(String[] args) {
        System.exit(3);
    }
}
