a = int(input("First: "))
print("Second: ", end="")
print(a + int(input()))
