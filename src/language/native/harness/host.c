// The program that is started. All is in the library, which a submission can then be linked against.

int grade_serve(int count, char **arguments);

int main(int count, char **arguments) { return grade_serve(count, arguments); }
