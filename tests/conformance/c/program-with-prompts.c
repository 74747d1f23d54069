#include <stdio.h>

int main(void) {
    int a, b;
    printf("First: ");
    scanf("%d", &a);
    printf("Second: ");
    scanf("%d", &b);
    printf("%d\n", a + b);
}
