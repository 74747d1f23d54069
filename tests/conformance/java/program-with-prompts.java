import java.util.Scanner;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.print("First: ");
        int first = in.nextInt();
        System.out.print("Second: ");
        System.out.println(first + in.nextInt());
    }
}
